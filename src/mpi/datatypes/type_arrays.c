// Subarrays and distributed arrays, built one dimension at a time from the one that varies fastest.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/datatypes/contents.h"

// The indices that a type takes in one dimension: runs of `length`, `step` apart, from `start` on and below `size`.
struct selection {
  int64_t size, start, length, step;
};

static struct datatype *select_from(struct datatype *old, struct selection selection) {
  int64_t extent = datatype_extent(old), whole = checked_product(selection.size, extent);
  int64_t left = selection.start < selection.size ? selection.size - selection.start : 0;
  int64_t runs = left < selection.length ? 0 : (left - selection.length) / selection.step + 1;
  int64_t rest = left - runs * selection.step;
  struct datatype *full =
      datatype_new(&(struct block){0, selection.length, old}, 1, runs, runs > 1 ? selection.step * extent : 0);
  struct block blocks[] = {{left ? selection.start * extent : 0, 1, full},
                           {rest > 0 ? whole - rest * extent : 0, rest > 0 ? rest : 0, old}};
  struct datatype *type = datatype_new(blocks, 2, 1, 0);
  object_release(full);
  datatype_set_bounds(type, 0, whole);
  return type;
}

static struct datatype *select_all(struct datatype *old, const struct selection *selections, int dimensions,
                                   int order) {
  if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN)
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "order", SHOW_NUMBER, order,
                 "it must be MPI_ORDER_C or MPI_ORDER_FORTRAN");
  struct datatype *type = object_retain(old);
  for (int i = 0; i < dimensions; i++) {
    struct datatype *outer = select_from(type, selections[order == MPI_ORDER_C ? dimensions - 1 - i : i]);
    object_release(type);
    type = outer;
  }
  return type;
}

void mpi_type_create_subarray(int dimensions, struct numbers sizes, struct numbers subsizes, struct numbers starts,
                              int order, struct datatype *old, MPI_Datatype *handle) {
  struct selection *selections = temporary(check_range(dimensions, 1, INT_MAX, "ndims"), sizeof *selections);
  for (int i = 0; i < dimensions; i++) {
    int64_t size = check_range(number_at(sizes, i), 1, INT64_MAX, "a member of array_of_sizes");
    int64_t length = check_range(number_at(subsizes, i), 0, size, "a member of array_of_subsizes");
    int64_t start = check_range(number_at(starts, i), 0, size - length, "a member of array_of_starts");
    selections[i] = (struct selection){size, start, length, size};
  }
  *handle = contents_publish(select_all(old, selections, dimensions, order), MPI_COMBINER_SUBARRAY, INTEGER(dimensions),
                             {INTEGERS, sizes, dimensions}, {INTEGERS, subsizes, dimensions},
                             {INTEGERS, starts, dimensions}, INTEGER(order), OLD_TYPE(old));
}

static int64_t run_length(int64_t size, int distribution, int argument, int processes) {
  int64_t share = (size - 1) / processes + 1;
  bool chosen = argument != MPI_DISTRIBUTE_DFLT_DARG;
  switch (distribution) {
  case MPI_DISTRIBUTE_NONE: return size;
  case MPI_DISTRIBUTE_BLOCK:
    return chosen ? check_range(argument, share, INT_MAX, "a member of array_of_dargs") : share;
  case MPI_DISTRIBUTE_CYCLIC: return chosen ? check_range(argument, 1, INT_MAX, "a member of array_of_dargs") : 1;
  default:
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "a member of array_of_distribs", SHOW_NUMBER, distribution,
                 "it must be an MPI_DISTRIBUTE_ constant");
  }
}

void mpi_type_create_darray(int size, int rank, int dimensions, struct numbers sizes, const int *distributions,
                            const int *arguments, const int *processes, int order, struct datatype *old,
                            MPI_Datatype *handle) {
  check_rank_among(rank, (int)check_range(size, 1, INT_MAX, "size"), "rank");
  struct selection *selections = temporary(check_range(dimensions, 1, INT_MAX, "ndims"), sizeof *selections);
  int64_t grid = 1;
  for (int i = dimensions - 1; i >= 0; i--) {
    int64_t global = check_range(number_at(sizes, i), 1, INT64_MAX, "a member of array_of_gsizes");
    check_range(processes[i], 1, size, "a member of array_of_psizes");
    int64_t length = run_length(global, distributions[i], arguments[i], processes[i]);
    int64_t step = checked_product(length, processes[i]);
    selections[i] = (struct selection){global, rank / grid % processes[i] * length, length, step};
    grid = checked_product(grid, processes[i]);
  }
  if (grid != size)
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "size", SHOW_NUMBER, size, "array_of_psizes makes %" PRId64, grid);
  *handle = contents_publish(select_all(old, selections, dimensions, order), MPI_COMBINER_DARRAY, INTEGER(size),
                             INTEGER(rank), INTEGER(dimensions), {INTEGERS, sizes, dimensions},
                             {INTEGERS, NUMBERS(distributions), dimensions}, {INTEGERS, NUMBERS(arguments), dimensions},
                             {INTEGERS, NUMBERS(processes), dimensions}, INTEGER(order), OLD_TYPE(old));
}
