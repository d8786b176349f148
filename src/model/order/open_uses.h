// The uses of windows and files that a rank doesn't know to be over, and what it learns when they are.
#ifndef AISLINN_MODEL_ORDER_OPEN_USES_H
#define AISLINN_MODEL_ORDER_OPEN_USES_H

#include "model/order/conflicts.h"

void open_uses_add(struct cursor *cursor, int rank, struct open_use open);

// NULL if the rank doesn't have the use open until then. The second says whether it had.
const struct open_use *open_uses_find(const struct cursor *cursor, int rank, uint32_t use, enum open_until until);
bool open_uses_remove(struct cursor *cursor, int rank, uint32_t use, enum open_until until);

// The rank learns that the use is over. The caller takes it out of the list.
void open_uses_close(struct cursor *cursor, int rank, const struct open_use *open);

// The same for several, in an order that doesn't depend on ids. Frees the items.
typedef ARRAY(struct open_use) open_use_batch;
void open_uses_close_all(struct cursor *cursor, int rank, open_use_batch *batch);

// Closes and removes those of the rank for which the condition holds.
// NOLINTBEGIN(bugprone-macro-parentheses): `open` is declared here
#define open_uses_close_if(cursor, owner, open, condition)                                                             \
  do {                                                                                                                 \
    open_use_batch batch = {0};                                                                                        \
    array_each(open, &view(cursor, owner)->open_uses) {                                                                \
      if (condition) array_push(&batch, *open);                                                                        \
    }                                                                                                                  \
    state_remove_if(cursor, owner, open_uses, open, condition);                                                        \
    open_uses_close_all(cursor, owner, &batch);                                                                        \
  } while (0)
// NOLINTEND(bugprone-macro-parentheses)

// A use that is over at once.
void open_uses_pass(struct cursor *cursor, int rank, struct traced_use use);

// The rank has seen the effect of a use.
void open_uses_observe(struct cursor *cursor, int rank, uint32_t use, uint32_t observer);

// What a fact or an open use has as the observer of a write that this use reads.
uint32_t open_uses_observer(struct cursor *cursor, uint32_t write, uint32_t reader);

// Closes and removes the open ones of these uses that end with the record of an access.
void open_uses_end_with(struct cursor *cursor, int rank, struct word_list uses, uint32_t access);

// The use writes again, so whoever observed its earlier write knows nothing of this one.
void open_uses_forget_observations(struct cursor *cursor, uint32_t use);

// Drops repeated facts, and the observations of uses that are gone.
void open_uses_collect(struct cursor *cursor);

#endif
