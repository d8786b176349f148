// How data lies in a file: as in memory, as external32, or as the program's own functions have it.
#ifndef AISLINN_MPI_DATAREP_H
#define AISLINN_MPI_DATAREP_H

#include "mpi/buffers/buffer.h"

struct datarep;

const struct datarep *datarep_native(void);
const struct datarep *check_datarep(const char *name);
const char *datarep_name(const struct datarep *datarep);
bool datarep_converts(const struct datarep *datarep);

// Of one item in the file.
int64_t datarep_size(const struct datarep *datarep, const struct datatype *type);

// What a datatype's displacements in memory are multiplied by, in the file.
struct scale {
  int64_t in_file, in_memory;
};

struct scale datarep_scale(const struct datarep *datarep, const struct datatype *type);

static inline int64_t scaled(int64_t bytes, struct scale scale) {
  return bytes / scale.in_memory * scale.in_file;
}

// These return an error code. The second converts the whole elements among so many bytes, and sets the bytes of the
// buffer that it has filled.
int datarep_write(const struct datarep *datarep, const struct buffer *buffer, void *bytes);
int datarep_read(const struct datarep *datarep, const struct buffer *buffer, void *bytes, int64_t size,
                 int64_t *filled);

// What Fortran's MPI_CONVERSION_FN_NULL gives as its ierror.
enum { NO_CONVERSION = INT_MIN };

#endif
