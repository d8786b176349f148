// A saved state is one word for each rank, which names an interned part, and one for the rest. A part holds the
// messages that its rank has sent, not those sent to it: an inbox combines many ranks, and would seldom recur.
#ifndef AISLINN_MODEL_STATE_SAVING_H
#define AISLINN_MODEL_STATE_SAVING_H

#include "model/state/state.h"

static inline size_t saving_width(const struct model *model) {
  return (size_t)model->options.size + 1;
}

// Of the word for the rest. Ids leave a bit free (support/index.h).
static inline uint32_t saving_files(uint32_t rest) {
  return rest >> 1;
}

static inline bool saving_has_halted(uint32_t rest) {
  return rest & 1;
}

void saving_save(struct cursor *cursor, uint32_t *state);

// Ranks whose part is the same are left as they are, with their events and numbers.
void saving_load(struct cursor *cursor, const uint32_t *state);

// All that a part holds, apart from any cursor. A zeroed one can be read into, any number of times.
struct part {
  uint32_t local, clock, memory;
#define DECLARE_LIST(type, name, saved) type##_list name;
  LISTS(DECLARE_LIST)
#undef DECLARE_LIST
  message_list messages; // that the rank has sent
  words destinations;    // of each
};

void saving_read_part(const struct model *model, uint32_t id, struct part *part);
void saving_free_part(struct part *part);

#endif
