// The names (support/name.h) of saved states. Two states have the same name, in one explorer or in two, if and only if
// they hold the same. So no id enters a name, nor any order that comes from ids.
#ifndef AISLINN_MODEL_NAMING_H
#define AISLINN_MODEL_NAMING_H

#include "model/model.h"
#include "support/name.h"

struct naming;

// It remembers the names of the model's parts, and leaves its cursors alone. The model must outlive it.
struct naming *naming_new(struct model *model);
void naming_free(struct naming *naming);

struct name naming_state(struct naming *naming, const uint32_t *state);

#endif
