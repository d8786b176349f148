#include "mpi/windows/window.h"

#include "mpi/buffers/region.h"
#include "mpi/calls/arguments.h"
#include "mpi/communicators/comm.h"

struct window *check_window(MPI_Win handle, const char *name) {
  struct window *window = check_handle(HANDLE_WINDOW, handle, name);
  entry_choose_subject(&window->base.object, window->comm);
  return window;
}

static bool has_fenced_access(const struct window *window) {
  for (int rank = 0; rank < window->comm->group->size; rank++)
    if (window->targets[rank].fenced) return true;
  return false;
}

const char *window_describe_access_epoch(const struct window *window) {
  if (window->locks) return "this rank holds a lock on it";
  if (window->started) return "an epoch from MPI_Win_start is open";
  return NULL;
}

const char *window_describe_fenced(const struct window *window) {
  return has_fenced_access(window) ? "accesses since the last MPI_Win_fence wait for the next" : NULL;
}

const char *window_describe_exposure(const struct window *window) {
  return window->posted ? "an epoch from MPI_Win_post is open" : NULL;
}

const char *window_describe_open(const struct window *window) {
  const char *open = window_describe_access_epoch(window);
  if (!open) open = window_describe_exposure(window);
  return open ? open : window_describe_fenced(window);
}

enum epoch_kind window_epoch_of_access(struct window *window, int rank) {
  struct target *target = &window->targets[rank];
  if (target->locked || target->started) {
    window->interleaved = window->after_fence;
    return target->locked ? EPOCH_LOCK : EPOCH_START;
  }
  if (window_describe_access_epoch(window))
    reject(FINDING_RMA_NO_EPOCH, MPI_ERR_RMA_SYNC, "target rank %d is not %s", rank,
           window->locks ? "among those that this rank has locked" : "in the group of MPI_Win_start");
  if (!window->in_fence)
    reject(FINDING_RMA_NO_EPOCH, MPI_ERR_RMA_SYNC, "no epoch is open for an access to rank %d", rank);
  target->fenced = true;
  return EPOCH_FENCE;
}

void window_abandon(struct window *window) {
  region_report_losses(false);
  const char *open = window_describe_open(window);
  if (open)
    report_remark(&(struct remark){FINDING_RMA_WRONG_EPOCH, .label = "began the epoch", .stack = window->epoch_stack},
                  "MPI ends while %s", open);
  region_conceal_all(window->comm->context, false);
}
