// Remembers what a match, with all that it forces, did to the parts of its two ranks. In a program such as a master
// with workers, most edges repeat one that began in another state, and then cost a look-up.
#ifndef AISLINN_SEARCH_SHORTCUTS_H
#define AISLINN_SEARCH_SHORTCUTS_H

#include "model/cursor.h"

struct shortcut_key {
  uint32_t receiver_part, sender_part;
  struct pair pair;
  uint32_t request; // its index plus 1, so that no key is zero
};

struct shortcut {
  struct shortcut_key key;
  uint32_t receiver_part, sender_part; // afterwards
  uint32_t label, rounds;
};

// A new shortcut replaces whichever had its place. The table grows only while it pays.
struct shortcuts {
  struct shortcut *table;
  size_t mask, added, hits;
};

void shortcuts_init(struct shortcuts *shortcuts);
void shortcuts_free(struct shortcuts *shortcuts);

// The cursor must be in the state. The key is zero for a transition that can have no shortcut.
struct shortcut_key shortcuts_key(const struct shortcuts *shortcuts, const struct cursor *cursor, const uint32_t *state,
                                  const struct transition *transition);

bool shortcuts_have(const struct shortcuts *shortcuts, struct shortcut_key key);

// NULL if there is none. A hit counts towards the table's growth.
const struct shortcut *shortcuts_find(struct shortcuts *shortcuts, struct shortcut_key key);
void shortcuts_add(struct shortcuts *shortcuts, struct shortcut shortcut);

#endif
