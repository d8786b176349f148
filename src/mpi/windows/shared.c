#include "mpi/windows/shared.h"

#include <stdlib.h>

#include "mpi/buffers/region.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/objects/memory.h"

struct wish {
  int64_t size, allows_gaps;
};

static char *allocate_piece(const struct window *window, int64_t size, const struct info *info, uint32_t piece) {
  char *memory = size ? memory_allocate(size, info) : NULL;
  if (size) region_expose_mirror(window->comm->context, memory, size, piece);
  return memory;
}

static void allocate_contiguous(struct window *window, const struct wish *wishes, const struct info *info) {
  int64_t total = 0;
  for (int rank = 0; rank < window->comm->group->size; rank++)
    if (__builtin_add_overflow(total, wishes[rank].size, &total)) total = INT64_MAX;
  char *memory = allocate_piece(window, total, info, 0);
  for (int rank = 0; memory && rank < window->comm->group->size; memory += wishes[rank++].size)
    window->targets[rank].mirror = memory;
}

// Where gaps are allowed, each part is a block of its own, so that a program which counts on none is found out.
void *shared_allocate(struct window *window, struct comm *comm, int64_t size, const struct info *info) {
  struct wish own = {size, info_is_true(info, "alloc_shared_noncontig")};
  const struct wish *wishes = join_share(join_new(comm, comm->group->size), &own, sizeof own, NULL);
  window->is_mirrored = true;
  for (int rank = 0; rank < comm->group->size; rank++) window->is_contiguous |= !wishes[rank].allows_gaps;
  if (window->is_contiguous) allocate_contiguous(window, wishes, info);
  for (int rank = 0; !window->is_contiguous && rank < comm->group->size; rank++)
    window->targets[rank].mirror = allocate_piece(window, wishes[rank].size, info, (uint32_t)rank);
  return window->targets[comm->group->rank].mirror;
}

void shared_free(struct window *window) {
  region_conceal_all(window->comm->context, true);
  for (int rank = 0; rank < (window->is_contiguous ? 1 : window->comm->group->size); rank++)
    free(window->targets[rank].mirror);
}
