// What the model has learnt about the program. It starts by hoping for the best: that no request is cancelled, that
// no wildcard has a late sender, that nobody contends for a lock. When a schedule shows otherwise, it notes that here,
// and the search starts again, which the step cache makes cheap. So a program pays only for what it uses.
#ifndef AISLINN_MODEL_LESSONS_H
#define AISLINN_MODEL_LESSONS_H

#include "model/state.h"

// Stored reports hold these numbers.
enum lesson_kind {
  LESSON_CANCELLED = 1,   // a request from this stack is cancelled
  LESSON_LATE_SENDER = 2, // a message that this stack's wildcard or probe could take may come after its decision
  LESSON_READY_SENDS = 3, // the program has some
  LESSON_CONTENDED = 4,   // this stack's lock or atomic operation competes with another's
  LESSON_FILE = 5,        // see files.h
  LESSON_UNFILLED = 6,    // a receive from this stack may leave some of its buffer as it was (former.h)
};

struct lesson {
  uint32_t kind, rank;
  uint64_t key, size;
};

struct lessons {
  struct tuples known; // those from `adopted` on take effect when the search starts again
  size_t adopted;
  uint32_t kinds; // a bit for each that was adopted
  words keys;     // by stack: its key, or 0
};

struct lessons *lessons_new(void);
void lessons_free(struct lessons *lessons);

static inline bool lessons_any(const struct model *model, enum lesson_kind kind) {
  return model->lessons->kinds >> kind & 1;
}

bool lessons_have(const struct model *model, struct lesson lesson);
void lessons_learn(struct model *model, struct lesson lesson);

struct lesson lesson_of_stack(struct model *model, enum lesson_kind kind, uint32_t stack);

static inline bool lessons_cover(struct model *model, enum lesson_kind kind, uint32_t record) {
  return lessons_any(model, kind) &&
         lessons_have(model, lesson_of_stack(model, kind, record_stack(model->store, record)));
}

static inline void lessons_note(struct model *model, enum lesson_kind kind, uint32_t record) {
  lessons_learn(model, lesson_of_stack(model, kind, record_stack(model->store, record)));
}

#endif
