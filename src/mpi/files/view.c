#include "mpi/files/view.h"

#include "mpi/calls/arguments.h"
#include "mpi/datatypes/type_signature.h"
#include "protocol/windows.h"

// Programs use any type of one byte as they use MPI_BYTE.
static void compare_with_etype(const struct datatype *etype, const struct buffer *data, const char *name) {
  int64_t bytes = checked_product(data->count, data->type->size);
  if (bytes % etype->size)
    reject(FINDING_ETYPE_MISMATCH, MPI_ERR_TYPE, "the %" PRId64 " bytes of %s are no multiple of the etype's %" PRId64,
           bytes, name, etype->size);
  if (etype->basic == ABI(MPI_BYTE)) return;
  struct buffer etypes = {.count = bytes / etype->size, .type = (struct datatype *)etype};
  struct term terms[2];
  struct signature_difference difference;
  enum signature_match match =
      signature_compare(type_signature(data, &terms[0]), type_signature(&etypes, &terms[1]), &difference);
  if (match == SIGNATURE_AGREES) return;
  bool is_untyped = basic_type(difference.left)->width == 1 || basic_type(difference.right)->width == 1;
  report(match == SIGNATURE_SYNONYMS ? FINDING_SYNONYMS
         : is_untyped                ? FINDING_UNTYPED_MATCH
                                     : FINDING_ETYPE_MISMATCH,
         "element %" PRIu64 " of %s is %s, but the view's etype has %s there", difference.element, name,
         shown(SHOW_HANDLE, difference.left).text, shown(SHOW_HANDLE, difference.right).text);
}

struct survey {
  const char *name;
  bool is_for_writing;
  int64_t start, last, end; // of the run before, of its last element, and of all so far
  bool falls;
};

// A type for reading may repeat an element. Libraries compare only where runs begin, and their class is MPI_ERR_IO.
static bool survey_run(void *context, struct run run) {
  struct survey *survey = context;
  int64_t first = (int64_t)run.address;
  if (first < survey->start)
    reject(FINDING_BAD_VIEW, MPI_ERR_IO,
           "the displacements of %s must not be negative or fall, but %" PRId64 " comes after %" PRId64, survey->name,
           first, survey->last);
  if (first < survey->end && survey->is_for_writing)
    reject(FINDING_BAD_VIEW, MPI_ERR_IO, "%s has byte %" PRId64 " twice, and the file is open for writing",
           survey->name, first);
  survey->falls |= first < survey->last;
  survey->start = first;
  survey->end = first + (int64_t)run.size;
  survey->last = survey->end - basic_type(run.basic)->width;
  return true;
}

static struct buffer one_of(struct datatype *type) {
  return (struct buffer){.count = 1, .type = type};
}

// Returns whether its displacements fall within blocks that overlap.
static bool check_order(struct datatype *type, const char *name, bool is_for_writing) {
  struct buffer item = one_of(type);
  struct survey survey = {name, .is_for_writing = is_for_writing};
  if (!type->ascending || type->true_lower < 0) buffer_walk_elements(&item, survey_run, &survey);
  if (survey.falls) report(FINDING_VIEW_HOLES, "blocks of %s overlap, so that its displacements fall", name);
  return survey.falls;
}

struct tiling {
  struct view *view;
  struct scale scale;
};

// It only counts while there is no room.
static bool add_run(void *context, struct run run) {
  struct tiling *tiling = context;
  struct view *view = tiling->view;
  struct view_run added = {scaled((int64_t)run.address, tiling->scale), scaled((int64_t)run.size, tiling->scale),
                           view->tile_size};
  if (view->runs) view->runs[view->run_count] = added;
  view->run_count++;
  view->tile_size += added.size;
  return true;
}

static void lay_out(struct view *view, struct scale scale) {
  struct buffer tile = one_of(view->filetype);
  buffer_walk(&tile, SIZE_MAX, add_run, &(struct tiling){view, scale});
  view->runs = allocate(view->run_count, sizeof *view->runs);
  view->run_count = view->tile_size = 0;
  buffer_walk(&tile, SIZE_MAX, add_run, &(struct tiling){view, scale});
  view->tile_extent = scaled(datatype_extent(view->filetype), scale);
}

static void check_holes(const struct view *view) {
  if (!datatype_is_run(view->etype, 2) || !view->run_count) return;
  int64_t odd = view->tile_extent % view->etype_size;
  for (size_t i = 0; i < view->run_count && !odd; i++)
    odd = (view->runs[i].offset - view->runs->offset) % view->etype_size;
  if (odd)
    report(FINDING_VIEW_HOLES, "a hole of the filetype is no multiple of the etype's %" PRId64 " bytes",
           view->etype_size);
}

struct view view_new(int64_t displacement, struct datatype *etype, struct datatype *filetype,
                     const struct datarep *datarep, bool is_for_writing) {
  check_not_negative(FINDING_BAD_VIEW, MPI_ERR_ARG, displacement, "disp");
  if (!etype->size) reject(FINDING_BAD_VIEW, MPI_ERR_TYPE, "the etype has no data");
  check_order(etype, "the etype", is_for_writing);
  bool falls = check_order(filetype, "the filetype", is_for_writing);
  struct buffer tile = one_of(filetype);
  compare_with_etype(etype, &tile, "the filetype");
  struct view view = {datarep, etype, filetype, displacement, .etype_size = datarep_size(datarep, etype)};
  view.falls = falls;
  lay_out(&view, datarep_scale(datarep, filetype));
  object_retain(etype);
  object_retain(filetype);
  check_holes(&view);
  return view;
}

void view_clear(struct view *view) {
  object_release(view->etype);
  object_release(view->filetype);
  guest_free(view->runs);
}

int64_t view_check_data(const struct view *view, const struct buffer *buffer) {
  if (view->falls) entry_undecided("reading through a view whose displacements fall isn't supported");
  compare_with_etype(view->etype, buffer, "the data");
  int64_t size = checked_product(buffer->count, datarep_size(view->datarep, buffer->type));
  if (size && !view->tile_size) reject(FINDING_BAD_VIEW, MPI_ERR_TYPE, "the view's filetype has no room for any data");
  return size;
}

// The one that holds a byte of a tile's data.
static const struct view_run *run_with(const struct view *view, int64_t data) {
  size_t low = 0;
  for (size_t end = view->run_count; end - low > 1;) {
    size_t middle = low + (end - low) / 2;
    *(view->runs[middle].before <= data ? &low : &end) = middle;
  }
  return &view->runs[low];
}

int64_t view_place_of(const struct view *view, int64_t data) {
  if (!view->tile_size) return view->displacement;
  const struct view_run *run = run_with(view, data % view->tile_size);
  int64_t tile = checked_sum(view->displacement, checked_product(data / view->tile_size, view->tile_extent));
  return checked_sum(tile, run->offset + data % view->tile_size - run->before);
}

int64_t view_etypes_before(const struct view *view, int64_t place) {
  if (!view->tile_size || view->tile_extent <= 0 || place <= view->displacement) return 0;
  int64_t tiles = (place - view->displacement) / view->tile_extent + 1;
  int64_t low = 0, high = checked_product(tiles, view->tile_size / view->etype_size);
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (view_place_of(view, middle * view->etype_size) < place)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void view_append_ranges(const struct view *view, int64_t data, int64_t size) {
  if (!size) return;
  bool is_dense = view->run_count == 1 && view->tile_size == view->tile_extent;
  struct range range = {view_place_of(view, data), 0};
  while (size) {
    const struct view_run *run = run_with(view, data % view->tile_size);
    int64_t rest = run->before + run->size - data % view->tile_size, part = is_dense || size < rest ? size : rest;
    uint64_t place = view_place_of(view, data);
    if (place != range_end(range)) {
      guest_append(&range, sizeof range);
      range = (struct range){place, 0};
    }
    range.size += part;
    data += part;
    size -= part;
  }
  guest_append(&range, sizeof range);
}
