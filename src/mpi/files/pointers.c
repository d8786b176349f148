#include "mpi/files/pointers.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/communicators/comm.h"

void pointers_set_shared(struct file *file, int64_t position) {
  file->shared.name = comm_next_context(file->comm);
  file->shared.start = position;
}

static int64_t advance(const struct file *file, int64_t etypes, enum io_flag flags) {
  struct io_head head = file_head(file, IO_ADVANCE, etypes);
  head.context = file->shared.name;
  head.flags = flags;
  return checked_sum(file->shared.start, file_ask(head, NULL));
}

int64_t pointers_advance_shared(struct file *file, int64_t etypes) {
  return advance(file, etypes, 0);
}

// The ranks have to wait for each other here, but the standard gives them no order from that.
int64_t pointers_advance_in_order(struct file *file, struct join *join, int64_t etypes) {
  join_withhold_order(join);
  const int64_t *all = join_share(join, &etypes, sizeof etypes, NULL);
  int64_t before = 0, total = 0;
  for (int rank = 0; rank < file->comm->group->size; rank++) {
    if (rank == file->comm->group->rank) before = total;
    total = checked_sum(total, all[rank]);
  }
  join = file_join(file);
  join_withhold_order(join);
  return checked_sum(file_spread(join, file_is_leader(file) ? advance(file, total, IO_FOR_ALL) : 0), before);
}

static int64_t end_of(const struct file *file) {
  return view_etypes_before(&file->view, file_measure(file));
}

static void check_whence(int whence) {
  if (whence != MPI_SEEK_SET && whence != MPI_SEEK_CUR && whence != MPI_SEEK_END)
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "whence", SHOW_NUMBER, whence,
                 "it must be MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END");
}

static int64_t checked_position(int64_t origin, int64_t offset) {
  if (checked_sum(origin, offset) >= 0) return origin + offset;
  reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "offset", SHOW_NUMBER, offset, "that leads before the view's start");
}

void mpi_file_seek(struct file *file, int64_t offset, int whence) {
  file_require(file, NEEDS_SEEKING);
  check_whence(whence);
  int64_t origin = whence == MPI_SEEK_END ? end_of(file) : whence == MPI_SEEK_CUR ? file->position : 0;
  file->position = checked_position(origin, offset);
}

void mpi_file_seek_shared(struct file *file, int64_t offset, int whence) {
  file_require(file, NEEDS_SEEKING);
  check_whence(whence);
  struct join *join = file_join(file);
  join_add_number(join, "offset", offset);
  join_add_term(join, JOIN_TERMS, "whence", shown(SHOW_WHENCE, whence).text);
  if (whence == MPI_SEEK_END) join->head.flags = JOIN_WAITS_FOR_ALL; // so that the size has all earlier writes
  int64_t origin = whence == MPI_SEEK_CUR ? pointers_advance_in_order(file, join, 0) : 0;
  if (whence != MPI_SEEK_CUR) join_run(join, BLOCKING);
  if (whence == MPI_SEEK_END) origin = file_spread(file_join(file), file_is_leader(file) ? end_of(file) : 0);
  pointers_set_shared(file, checked_position(origin, offset));
}

void mpi_file_get_position(struct file *file, struct numbers offset) {
  file_require(file, NEEDS_SEEKING);
  number_set(offset, 0, file->position);
}

void mpi_file_get_position_shared(struct file *file, struct numbers offset) {
  file_require(file, NEEDS_SEEKING);
  number_set(offset, 0, pointers_advance_shared(file, 0));
}

void mpi_file_get_byte_offset(struct file *file, int64_t offset, struct numbers place) {
  number_set(place, 0, view_place_of(&file->view, checked_product(checked_position(0, offset), file->view.etype_size)));
}
