#include "model/files/file_locks.h"

#include <errno.h>

#include "files/answer.h"
#include "model/files/file_races.h"
#include "model/order/nearby.h"
#include "model/order/open_uses.h"
#include "model/order/order.h"
#include "model/order/use_names.h"
#include "model/state/lessons.h"

static struct file_request request_of(const struct cursor *cursor, int rank) {
  const struct file_request *request = record_head(cursor->store, view(cursor, rank)->call);
  assert(request->operation == FILE_LOCK);
  return *request;
}

static bool unlocks(struct file_request request) {
  return !(request.flags & (FILE_LOCK_SHARED | FILE_LOCK_EXCLUSIVE));
}

// Its window is the owner. It fetches if it doesn't wait, since its rank then learns whether the lock was free.
static uint32_t use_of_call(struct cursor *cursor, int rank) {
  struct file_request request = request_of(cursor, rank);
  struct use use = use_by(cursor, rank, view(cursor, rank)->call);
  use.window = request.mode;
  use.object = files_aliased_node(cursor->model->files, request.node);
  use.space = SPACE_LOCK;
  use.mode = request.flags & FILE_LOCK_SHARED ? USE_SHARED_LOCK : USE_EXCLUSIVE_LOCK;
  use.fetches = !(request.flags & FILE_LOCK_WAITS);
  return uses_intern(cursor, use, (struct range_list){&(struct range){request.offset, request.size}, 1});
}

static bool excludes(const struct cursor *cursor, const struct use *wanted, const struct use *other) {
  return (wanted->origin != other->origin || wanted->window != other->window) &&
         (wanted->mode == USE_EXCLUSIVE_LOCK || other->mode == USE_EXCLUSIVE_LOCK) &&
         uses_overlap(cursor, wanted, other, NULL);
}

static bool comes_before(const struct cursor *cursor, uint32_t lock, uint32_t other) {
  int holder = use_of(cursor, lock)->origin, others_holder = use_of(cursor, other)->origin;
  return holder != others_holder ? holder < others_holder : use_names_compare(cursor->model, lock, other) < 0;
}

// The first lock in the way, or 0.
static uint32_t find_obstacles(struct cursor *cursor, uint32_t wanted, words *holders) {
  uint32_t first = 0;
  struct word_list nearby = nearby_find(cursor, use_of(cursor, wanted), 0, false);
  for (size_t i = 0; i < nearby.count; i++) {
    const struct use *other = use_of(cursor, nearby.items[i]);
    if (!excludes(cursor, use_of(cursor, wanted), other) ||
        !open_uses_find(cursor, other->origin, nearby.items[i], UNTIL_UNLOCK))
      continue;
    if (holders) array_push(holders, other->origin);
    if (!first || comes_before(cursor, nearby.items[i], first)) first = nearby.items[i];
  }
  return first;
}

bool file_locks_must_wait(struct cursor *cursor, int rank, words *holders) {
  struct file_request request = request_of(cursor, rank);
  return !unlocks(request) && request.flags & FILE_LOCK_WAITS &&
         find_obstacles(cursor, use_of_call(cursor, rank), holders);
}

// What a try gives depends on when the lock is released, too.
bool file_locks_is_choice(const struct cursor *cursor, int rank) {
  return lessons_any(cursor, LESSON_TRIED_LOCKS) || lessons_cover(cursor, LESSON_CONTENDED, view(cursor, rank)->call);
}

static bool is_released_by(const struct cursor *cursor, struct file_request request, uint32_t call,
                           const struct open_use *open) {
  const struct use *held = use_of(cursor, open->use);
  if (open->until != UNTIL_UNLOCK || request.flags & FILE_LOCK_EVERYTHING) return open->until == UNTIL_UNLOCK;
  return (held->window == request.mode || (!held->window && request.flags & FILE_LOCK_OF_PROCESS)) &&
         uses_overlap(cursor, held, use_of(cursor, call), NULL);
}

// A new lock of the owner takes the place of its old ones in that range.
static void release(struct cursor *cursor, int rank, uint32_t call) {
  struct file_request request = request_of(cursor, rank);
  words released = {0};
  array_each(open, &view(cursor, rank)->open_uses) {
    if (is_released_by(cursor, request, call, open)) array_push(&released, open->use);
  }
  use_names_sort(cursor->model, &released);
  array_each(use, &released) {
    open_uses_remove(cursor, rank, *use, UNTIL_UNLOCK);
    open_uses_pass(cursor, rank, (struct traced_use){.use = *use});
    open_uses_add(cursor, rank, (struct open_use){*use, .clock = view(cursor, rank)->clock, rank, UNTIL_FORGOTTEN});
    uint32_t rest = request.flags & FILE_LOCK_EVERYTHING ? 0 : uses_without(cursor, *use, call);
    if (rest) open_uses_add(cursor, rank, (struct open_use){rest, .peer = rank, UNTIL_UNLOCK});
  }
  if (released.count) wake_all(cursor);
  free(released.items);
}

static void note_rivals(struct cursor *cursor, int rank, uint32_t use) {
  conflict_list conflicts = conflicts_find(cursor, (struct traced_use){.use = use}, view(cursor, rank)->clock);
  array_each(conflict, &conflicts) {
    const struct use *other = use_of(cursor, conflict->earlier.use);
    if (other->origin == rank) continue;
    file_races_contend(cursor, conflict);
    if (other->fetches || use_of(cursor, use)->fetches) lessons_learn(cursor, LESSON_TRIED_LOCKS);
  }
  free(conflicts.items);
}

static void learn_from_unlocks(struct cursor *cursor, int rank, uint32_t use) {
  struct word_list nearby = nearby_find(cursor, use_of(cursor, use), 0, false);
  for (size_t i = 0; i < nearby.count; i++) {
    const struct use *other = use_of(cursor, nearby.items[i]);
    const struct open_use *unlock = open_uses_find(cursor, other->origin, nearby.items[i], UNTIL_FORGOTTEN);
    if (unlock && excludes(cursor, use_of(cursor, use), other)) order_learn(cursor, rank, unlock->clock);
  }
}

static struct file_reply describe(const struct use *obstacle) {
  return (struct file_reply){obstacle->mode == USE_SHARED_LOCK ? FILE_LOCK_SHARED : FILE_LOCK_EXCLUSIVE,
                             obstacle->first, obstacle->origin, .size = obstacle->end - obstacle->first};
}

struct file_reply file_locks_answer(struct cursor *cursor, int rank) {
  struct file_request request = request_of(cursor, rank);
  uint32_t use = use_of_call(cursor, rank);
  cursor->features |= HAS_FILE_USES;
  if (unlocks(request)) {
    release(cursor, rank, use);
    return (struct file_reply){0};
  }
  note_rivals(cursor, rank, use);
  uint32_t obstacle = find_obstacles(cursor, use, NULL);
  if (obstacle || request.flags & FILE_LOCK_TESTS) {
    assert(!(request.flags & FILE_LOCK_WAITS));
    open_uses_pass(cursor, rank, (struct traced_use){.use = use});
    if (!(request.flags & FILE_LOCK_TESTS)) return (struct file_reply){.result = -EAGAIN};
    return obstacle ? describe(use_of(cursor, obstacle)) : (struct file_reply){0};
  }
  release(cursor, rank, use);
  learn_from_unlocks(cursor, rank, use);
  open_uses_add(cursor, rank, (struct open_use){use, .peer = rank, UNTIL_UNLOCK});
  return (struct file_reply){0};
}

void file_locks_collect(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++)
    state_remove_if(cursor, rank, open_uses, open, open->until == UNTIL_FORGOTTEN && !open->clock);
}
