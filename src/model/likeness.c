#include "model/likeness.h"

#include "model/state/lessons.h"

static void add_bytes(words *likeness, const void *bytes, size_t size) {
  array_reserve(likeness, likeness->count + size / sizeof(uint32_t));
  memcpy(likeness->items + likeness->count, bytes, size);
  likeness->count += size / sizeof(uint32_t);
}

#define ADD_WITHOUT_CLOCKS(likeness, type, list)                                                                       \
  do {                                                                                                                 \
    array_push(likeness, (uint32_t)(list)->count);                                                                     \
    array_each(entry, list) {                                                                                          \
      struct type copy = *entry;                                                                                       \
      copy.clock = 0;                                                                                                  \
      add_bytes(likeness, &copy, offsetof(struct type, event));                                                        \
    }                                                                                                                  \
  } while (0)

// Whether a receive counts as late depends on when another rank has taken a message, and only limits the reduction.
static void add_requests(const request_list *requests, words *likeness) {
  array_push(likeness, (uint32_t)requests->count);
  array_each(request, requests) {
    struct request copy = *request;
    copy.clock = 0;
    if (!copy.complete) copy.is_late = 0;
    add_bytes(likeness, &copy, offsetof(struct request, event));
  }
}

static bool awaits_patch(const struct rank_state *state) {
  array_each(write, &state->remote_writes) {
    if (write->undelivered) return true;
  }
  return false;
}

static void add_rank(const struct rank_state *state, words *likeness) {
  array_push(likeness, awaits_patch(state) ? BOOT_LOCAL : state->local);
  array_push(likeness, state->call);
  array_push(likeness, state->memory);
  array_each(thread, &state->threads) array_push(likeness, thread->call);
  add_requests(&state->requests, likeness);
  ADD_WITHOUT_CLOCKS(likeness, message, &state->inbox);
  ADD_WITHOUT_CLOCKS(likeness, join, &state->joins);
  ADD_WITHOUT_CLOCKS(likeness, access, &state->accesses);
  ADD_WITHOUT_CLOCKS(likeness, epoch, &state->epochs);
  ADD_WITHOUT_CLOCKS(likeness, file_access, &state->file_accesses);
}

void likeness_of(const struct cursor *cursor, words *likeness) {
  likeness->count = 0;
  if (lessons_any(cursor, LESSON_UNORDERED_FILE)) return; // which a bound says
  array_push(likeness, cursor->files);
  // A freed wildcard, or a freed receive that is being cancelled, is reported at whichever call comes after its end.
  if (cursor->features & HAS_FREED_RECEIVES) return;
  for (int rank = 0; rank < cursor->size; rank++) add_rank(view(cursor, rank), likeness);
}
