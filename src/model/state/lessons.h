// What the model has learnt about the program. It starts by hoping for the best: that no request is cancelled, that
// no wildcard has a late sender, that nobody contends for a lock. When a schedule shows otherwise, it notes that here,
// and the search starts again, which the step cache makes cheap. So a program pays only for what it uses.
#ifndef AISLINN_MODEL_STATE_LESSONS_H
#define AISLINN_MODEL_STATE_LESSONS_H

#include "model/state/state.h"
#include "protocol/parcel.h"

// Stored reports hold these numbers.
enum lesson_kind {
  LESSON_CANCELLED = 1,      // a request from this stack is cancelled
  LESSON_LATE_SENDER = 2,    // a message that this stack's wildcard or probe could take may come after its decision
  LESSON_READY_SENDS = 3,    // the program has some
  LESSON_CONTENDED = 4,      // this stack's lock, atomic operation or call on a file competes with another's
  LESSON_SHARED_FILE = 5,    // one rank changes a file that another uses
  LESSON_UNFILLED = 6,       // a receive from this stack may leave some of its buffer as it was (messages/aside.h)
  LESSON_FREED_SEND = 7,     // the request of a send from this stack is freed while it is active (messages/freed.h)
  LESSON_FREED_RECEIVES = 8, // the program frees those of some receives
  LESSON_FIRST_COME = 9,     // this stack's call can tell which rank is the first to create a name
  LESSON_TRIED_LOCKS = 10,   // a rank asks, without waiting, for a file's lock that another may hold
  LESSON_UNORDERED_FILE =
      11, // what a file holds, or what its size is said to be, depends on an order that isn't explored
  LESSON_SHARED_POINTER = 12, // this stack's move of a shared file pointer competes with another's
  LESSON_TOPICS = 13,         // from here, one for each enum topic; their keys are the tool's
  LESSON_WIDE = 30,           // this stack's wait for some has had too many subsets (requests/wide.h)
  LESSON_ORDER_MATTERS = 31,  // and two orders of its answers have made a difference
};

struct lessons {
  struct tuples known; // a kind, and the key of a stack or 0. Those from `adopted` on wait for the search to restart
  size_t adopted;
  uint32_t kinds; // a bit for each that was adopted
  words keys;     // by stack: its key, or 0
};

struct lessons *lessons_new(void);
void lessons_free(struct lessons *lessons);

static inline bool lessons_any(const struct cursor *cursor, enum lesson_kind kind) {
  return cursor->model->lessons->kinds >> kind & 1;
}

bool lessons_have(const struct cursor *cursor, enum lesson_kind kind, uint32_t stack);

// Whether there is such a lesson for the stack of the record.
static inline bool lessons_cover(const struct cursor *cursor, enum lesson_kind kind, uint32_t record) {
  return lessons_any(cursor, kind) && lessons_have(cursor, kind, record_stack(cursor->store, record));
}

void lessons_learn(struct cursor *cursor, enum lesson_kind kind); // about the whole program
void lessons_learn_at(struct cursor *cursor, enum lesson_kind kind, uint32_t stack);

static inline void lessons_note(struct cursor *cursor, enum lesson_kind kind, uint32_t record) {
  lessons_learn_at(cursor, kind, record_stack(cursor->store, record));
}

// Says whether the lesson is new.
bool lessons_learn_topic(struct cursor *cursor, enum topic topic, uint32_t key);

// Adds the keys of those that are adopted to the cursor's reply.
void lessons_tell(struct cursor *cursor, enum topic topic);

static inline bool lessons_are_new(const struct lessons *lessons) {
  return lessons->adopted < lessons->known.count;
}

void lessons_adopt(struct lessons *lessons);

// All that are known, for another explorer, which is then to adopt those that it lacks.
void lessons_pack(const struct lessons *lessons, struct packer *packer);
void lessons_unpack(struct lessons *lessons, struct unpacker *unpacker);

// Those that are adopted, as a stored schedule has them. Reading adopts them, and fails if they are damaged.
json_t *lessons_write(const struct lessons *lessons);
bool lessons_read(struct lessons *lessons, const json_t *stored);

#endif
