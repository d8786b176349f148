// The synchronisation calls of windows: which may come when, and what each has to complete.

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/objects/info.h"
#include "mpi/requests/choice.h"
#include "mpi/requests/reply.h"
#include "mpi/windows/access.h"
#include "mpi/windows/window.h"

#define WRONG_EPOCH(...) reject(FINDING_RMA_WRONG_EPOCH, MPI_ERR_RMA_SYNC, __VA_ARGS__)

static void forbid(const char *open) {
  if (open) WRONG_EPOCH("the call is not allowed on a window while %s", open);
}

static void check_assertion(int assertion, int allowed) {
  if (assertion & ~allowed)
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ASSERT, "assert", SHOW_ASSERTION, assertion,
                 "this call takes only 0 and %s", shown(SHOW_ASSERTION, allowed).text);
}

static void begin_other_epoch(struct window *window) {
  forbid(window_describe_fenced(window));
  window->in_fence = false;
  window->epoch_stack = entry_stack();
}

// Some ranks of a window, among the temporaries.
struct peers {
  int32_t *world_ranks;
  bool *includes; // by rank in the window
  int count;
};

static struct peers no_peers(const struct window *window) {
  int size = window->comm->group->size;
  int32_t *ranks = temporary(size, sizeof *ranks + sizeof(bool));
  return (struct peers){ranks, (bool *)(ranks + size), 0};
}

static void add_peer(struct peers *peers, const struct window *window, int rank) {
  peers->world_ranks[peers->count++] = window->comm->group->ranks[rank];
  peers->includes[rank] = true;
}

static struct peers one_peer(const struct window *window, int rank) {
  struct peers peers = no_peers(window);
  add_peer(&peers, window, rank);
  return peers;
}

static struct peers peers_where(const struct window *window, bool (*holds)(const struct target *)) {
  struct peers peers = no_peers(window);
  for (int rank = 0; rank < window->comm->group->size; rank++)
    if (holds(&window->targets[rank])) add_peer(&peers, window, rank);
  return peers;
}

static bool is_locked(const struct target *target) {
  return target->locked;
}

static bool is_started(const struct target *target) {
  return target->started;
}

static bool is_fenced(const struct target *target) {
  return target->fenced;
}

static struct peers peers_of_group(const struct window *window, const struct group *group) {
  const int *places = group_inverse(window->comm->group);
  struct peers peers = no_peers(window);
  for (int i = 0; i < group->size; i++) {
    if (places[group->ranks[i]] == MPI_UNDEFINED)
      reject(FINDING_BAD_GROUP, MPI_ERR_GROUP, "rank %d is in the group, but has no part in the window",
             group->ranks[i]);
    add_peer(&peers, window, places[group->ranks[i]]);
  }
  return peers;
}

static void emit(const struct window *window, enum epoch_action action, int assertion, uint32_t slot,
                 struct peers peers) {
  uint16_t promises = (assertion & MPI_MODE_NOCHECK ? PROMISE_NO_CHECK : 0) |
                      (assertion & MPI_MODE_NOPUT ? PROMISE_NO_PUT : 0) |
                      (assertion & MPI_MODE_NOSTORE ? PROMISE_NO_STORE : 0);
  struct epoch_head head = {window->comm->context, slot, action, promises};
  if (epoch_action_locks(action)) choice_open();
  entry_record(RECORD_EPOCH, &head, sizeof head);
  guest_field(peers.world_ranks, peers.count * sizeof *peers.world_ranks);
}

static const struct request_class epoch_class = {0};

// Waits for the action, and for this rank's accesses to the peers.
static void perform(struct window *window, enum epoch_action action, int assertion, struct peers peers) {
  struct request request = {.class = &epoch_class, .progress = POSTED};
  struct request *holder = request_lend_slot(&request);
  emit(window, action, assertion, request.slot, peers);
  access_await(window, peers.includes, &request);
  request_free_holder(&holder);
  for (int rank = 0; rank < window->comm->group->size; rank++) window->targets[rank].unflushed &= !peers.includes[rank];
}

void mpi_win_fence(int assertion, struct window *window) {
  check_assertion(assertion, MPI_MODE_NOPRECEDE | MPI_MODE_NOPUT | MPI_MODE_NOSTORE | MPI_MODE_NOSUCCEED);
  forbid(window_describe_access_epoch(window));
  forbid(window_describe_exposure(window));
  bool closes = window->after_fence && !(assertion & MPI_MODE_NOPRECEDE), opens = !(assertion & MPI_MODE_NOSUCCEED);
  struct peers accessed = peers_where(window, is_fenced);
  if (accessed.count && !closes)
    reject(FINDING_RMA_FALSE_ASSERTION, MPI_ERR_RMA_SYNC,
           "MPI_MODE_NOPRECEDE is false: this rank has accesses to complete");
  if (closes && window->interleaved)
    report(FINDING_RMA_BETWEEN_FENCES,
           "accesses under a lock or MPI_Win_start lie between this fence and the last, so two epochs overlap");
  if (accessed.count) perform(window, EPOCH_FLUSH, 0, accessed);
  struct join *join = join_new(window->comm, 0);
  join->head.flags = (closes || window->is_mirrored ? JOIN_WAITS_FOR_ALL : 0) | (opens ? JOIN_OPENS_EPOCH : 0) |
                     (assertion & MPI_MODE_NOPUT ? JOIN_NO_PUT : 0) |
                     (assertion & MPI_MODE_NOSTORE ? JOIN_NO_STORE : 0) | JOIN_FENCE;
  join_add_flag(join, JOIN_TERMS, "MPI_MODE_NOPRECEDE", assertion & MPI_MODE_NOPRECEDE);
  join_add_flag(join, JOIN_TERMS, "MPI_MODE_NOSUCCEED", !opens);
  join_run(join, BLOCKING);
  for (int rank = 0; rank < window->comm->group->size; rank++) window->targets[rank].fenced = false;
  window->after_fence = window->in_fence = opens;
  window->interleaved = false;
  window->epoch_stack = entry_stack();
}

void mpi_win_post(struct group *group, int assertion, struct window *window) {
  check_assertion(assertion, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT);
  forbid(window_describe_exposure(window));
  struct peers peers = peers_of_group(window, group);
  begin_other_epoch(window);
  window->posted = true;
  emit(window, EPOCH_POST, assertion, NO_SLOT, peers);
}

void mpi_win_start(struct group *group, int assertion, struct window *window) {
  check_assertion(assertion, MPI_MODE_NOCHECK);
  forbid(window_describe_access_epoch(window));
  struct peers peers = peers_of_group(window, group);
  begin_other_epoch(window);
  perform(window, EPOCH_BEGIN, assertion, peers);
  window->started = true;
  for (int rank = 0; rank < window->comm->group->size; rank++) window->targets[rank].started = peers.includes[rank];
}

void mpi_win_complete(struct window *window) {
  if (!window->started) WRONG_EPOCH("no epoch from MPI_Win_start is open");
  perform(window, EPOCH_COMPLETE, 0, peers_where(window, is_started));
  window->started = false;
  for (int rank = 0; rank < window->comm->group->size; rank++) window->targets[rank].started = false;
}

static bool await_exposure(struct window *window, bool poll) {
  if (!window->posted) WRONG_EPOCH("no epoch from MPI_Win_post is open");
  if (!window->exposure) {
    window->exposure = request_new_hidden(&(struct request){.class = &epoch_class, .progress = POSTED});
    emit(window, EPOCH_WAIT, 0, window->exposure->slot, (struct peers){0});
  }
  if (!reply_await(&window->exposure, 1, WAIT_ALL, poll)) return false;
  request_retire(window->exposure);
  window->exposure = NULL;
  window->posted = false;
  return true;
}

void mpi_win_wait(struct window *window) {
  await_exposure(window, false);
}

void mpi_win_test(struct window *window, int *flag) {
  *flag = false;
  *flag = await_exposure(window, true);
}

static void set_locked(struct window *window, struct peers peers, bool locked) {
  window->locks += locked ? peers.count : -peers.count;
  assert(window->locks >= 0 && window->locks <= window->comm->group->size);
  for (int rank = 0; rank < window->comm->group->size; rank++)
    if (peers.includes[rank]) window->targets[rank].locked = locked;
}

static bool forbids_locks(const struct window *window, int rank) {
  return rank == window->comm->group->rank ? info_is_true(window->base.hints, "no_locks")
                                           : window->targets[rank].part.no_locks;
}

static void lock(struct window *window, enum epoch_action action, int assertion, struct peers peers) {
  check_assertion(assertion, MPI_MODE_NOCHECK);
  for (int rank = 0; rank < window->comm->group->size; rank++)
    if (peers.includes[rank] && forbids_locks(window, rank))
      reject(FINDING_RMA_FALSE_ASSERTION, MPI_ERR_RMA_SYNC, "the window was created with the hint no_locks");
  begin_other_epoch(window);
  perform(window, action, assertion, peers);
  set_locked(window, peers, true);
}

static void unlock(struct window *window, struct peers peers) {
  perform(window, EPOCH_UNLOCK, 0, peers);
  set_locked(window, peers, false);
}

void mpi_win_lock(int type, int rank, int assertion, struct window *window) {
  if (type != MPI_LOCK_SHARED && type != MPI_LOCK_EXCLUSIVE)
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_LOCKTYPE, "lock_type", SHOW_LOCK, type,
                 "it must be MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE");
  if (rank == MPI_PROC_NULL) return;
  if (window->started) forbid(window_describe_access_epoch(window));
  if (window->targets[rank].locked) WRONG_EPOCH("this rank holds a lock on rank %d already", rank);
  lock(window, type == MPI_LOCK_SHARED ? EPOCH_LOCK_SHARED : EPOCH_LOCK_EXCLUSIVE, assertion, one_peer(window, rank));
}

static struct peers locked_peer(const struct window *window, int rank) {
  if (!window->targets[rank].locked) WRONG_EPOCH("this rank holds no lock on rank %d", rank);
  return one_peer(window, rank);
}

static struct peers locked_peers(const struct window *window) {
  if (!window->locks) WRONG_EPOCH("this rank holds no lock on the window");
  return peers_where(window, is_locked);
}

void mpi_win_unlock(int rank, struct window *window) {
  if (rank == MPI_PROC_NULL) return;
  if (window->locked_all) WRONG_EPOCH("an epoch from MPI_Win_lock_all ends with MPI_Win_unlock_all");
  unlock(window, locked_peer(window, rank));
}

void mpi_win_lock_all(int assertion, struct window *window) {
  forbid(window_describe_access_epoch(window));
  lock(window, EPOCH_LOCK_SHARED, assertion, peers_of_group(window, window->comm->group));
  window->locked_all = true;
}

void mpi_win_unlock_all(struct window *window) {
  if (!window->locked_all) WRONG_EPOCH("no epoch from MPI_Win_lock_all is open");
  unlock(window, locked_peers(window));
  window->locked_all = false;
}

static void flush(struct window *window, struct peers peers) {
  bool idle = true;
  for (int rank = 0; rank < window->comm->group->size; rank++)
    idle &= !peers.includes[rank] || !window->targets[rank].unflushed;
  perform(window, EPOCH_FLUSH, 0, peers);
  if (idle) reply_make_progress();
}

void mpi_win_flush(int rank, struct window *window) {
  if (rank != MPI_PROC_NULL) flush(window, locked_peer(window, rank));
}

void mpi_win_flush_all(struct window *window) {
  flush(window, locked_peers(window));
}

void mpi_win_flush_local(int rank, struct window *window) {
  if (rank != MPI_PROC_NULL && !access_await(window, locked_peer(window, rank).includes, NULL)) reply_make_progress();
}

void mpi_win_flush_local_all(struct window *window) {
  if (!access_await(window, locked_peers(window).includes, NULL)) reply_make_progress();
}

void mpi_win_sync(struct window *window) {
  (void)window;
  reply_poll_windows();
}
