// A view: the bytes of a file that a rank sees. Its data is counted in bytes of the file, from its beginning.
#ifndef AISLINN_MPI_VIEW_H
#define AISLINN_MPI_VIEW_H

#include "mpi/files/datarep.h"

struct view_run {
  int64_t offset, size; // within a tile
  int64_t before;       // the data of the earlier runs
};

// Holds references to its types.
struct view {
  const struct datarep *datarep;
  struct datatype *etype, *filetype;
  int64_t displacement;
  int64_t etype_size, tile_size, tile_extent; // in the file
  struct view_run *runs;
  size_t run_count;
  bool falls; // its displacements do, as libraries let them for reading
};

// Rejects the call if the view is illegal.
struct view view_new(int64_t displacement, struct datatype *etype, struct datatype *filetype,
                     const struct datarep *datarep, bool is_for_writing);
void view_clear(struct view *view);

// Reports data that doesn't consist of etypes. Returns its size in the file.
int64_t view_check_data(const struct view *view, const struct buffer *buffer);

// The place in the file of a byte of the data.
int64_t view_place_of(const struct view *view, int64_t data);

// How many etypes begin before a place in the file.
int64_t view_etypes_before(const struct view *view, int64_t place);

// Adds a struct range for each stretch of the file that holds so much data, to the last field of the last record.
void view_append_ranges(const struct view *view, int64_t data, int64_t size);

#endif
