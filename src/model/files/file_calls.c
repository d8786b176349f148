#include "model/files/file_calls.h"

#include "model/files/file_locks.h"
#include "model/files/file_uses.h"
#include "model/state/lessons.h"

static bool is_lock(const struct cursor *cursor, int rank) {
  assert(view(cursor, rank)->call_kind == CALL_FILE);
  return ((const struct file_request *)record_head(cursor->store, view(cursor, rank)->call))->operation == FILE_LOCK;
}

bool file_calls_must_wait(struct cursor *cursor, int rank, words *holders) {
  return is_lock(cursor, rank) && file_locks_must_wait(cursor, rank, holders);
}

// Once the name is there, it no longer matters who else comes to create it.
static bool is_choice(struct cursor *cursor, int rank) {
  uint32_t call = view(cursor, rank)->call;
  if (is_lock(cursor, rank)) return file_locks_is_choice(cursor, rank);
  return lessons_cover(cursor, LESSON_CONTENDED, call) ||
         (lessons_cover(cursor, LESSON_FIRST_COME, call) && file_uses_finds_name_free(cursor, rank, call));
}

bool file_calls_is_forced(struct cursor *cursor, int rank) {
  return !is_choice(cursor, rank) && !file_calls_must_wait(cursor, rank, NULL);
}

void file_calls_answer(struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  struct effect call = {rank, state->call, .event = state->event};
  if (cursor->observer.trace && is_choice(cursor, rank))
    file_uses_narrate(cursor, call, is_lock(cursor, rank) ? "call on a file's lock" : "call on a file");
  if (is_lock(cursor, rank)) {
    struct file_reply reply = file_locks_answer(cursor, rank);
    reply_add(&cursor->reply, &reply, sizeof reply);
    return;
  }
  const struct file_answer *answer = file_uses_perform(cursor, call, state->clock, NULL);
  reply_add(&cursor->reply, &answer->reply, sizeof answer->reply);
  reply_add_field(&cursor->reply, intern_add(&cursor->store->fields, answer->data.items, answer->data.count),
                  answer->data.count);
}
