// The dependencies between groups of transitions, from which the search builds stubborn sets. For a transition that
// is enabled, a group needs whatever could disable or change it. For one that isn't, it needs some group that has to
// move before it can be. docs/semantics.md has the argument.
#ifndef AISLINN_MODEL_NEEDS_H
#define AISLINN_MODEL_NEEDS_H

#include "model/cursor.h"

// After cursor_choices: adds the groups that must go into a stubborn set with this one. With `assuming`, messages that
// are still to be sent are left out.
void needs_add(struct cursor *cursor, uint32_t group, bool assuming, struct closure *closure);

// Whether the transition's group may be closed with that assumption, which the model then watches.
bool needs_may_assume(struct cursor *cursor, const struct transition *transition);

#endif
