// Judges a buffer by the variable on the stack that holds it.
#ifndef AISLINN_VARIABLES_AUTOMATICS_H
#define AISLINN_VARIABLES_AUTOMATICS_H

#include "variables/fit.h"

// Returns whether the local lies in memory at a known address. A variable-length array whose length is lost has one
// element and an open end.
bool automatics_locate(const struct use *use, size_t frame, const struct local *local, struct variable *variable);

struct verdict automatics_judge(const struct use *use);

#endif
