// Nodes and names are numbered as an explorer comes to them, so a rank must not see those numbers: its local state
// would mean something else in another explorer. It gets an alias, which is a part of the thing's name
// (support/name.h). Only if that is taken does it depend on what came before.
#ifndef AISLINN_FILES_ALIASES_H
#define AISLINN_FILES_ALIASES_H

#include "support/name.h"
#include "support/tuples.h"

struct aliases {
  struct tuples given;
  words owners;   // of each that was given
  words by_owner; // 0 if it has none
};

void aliases_init(struct aliases *aliases);
void aliases_free(struct aliases *aliases);

// An alias is never 0.
uint32_t aliases_give(struct aliases *aliases, uint32_t owner, struct name name);

// 0 if nothing has it.
uint32_t aliases_owner(const struct aliases *aliases, uint32_t alias);

#endif
