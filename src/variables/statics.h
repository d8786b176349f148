// Judges a buffer by the static variable that holds it.
#ifndef AISLINN_VARIABLES_STATICS_H
#define AISLINN_VARIABLES_STATICS_H

#include "variables/fit.h"

// Returns whether the debug information has a static variable at an address.
bool statics_find(struct locals *locals, uint64_t address, struct variable *variable);

struct verdict statics_judge(const struct use *use);

#endif
