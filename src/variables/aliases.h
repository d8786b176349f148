// Fortran's other names for a buffer: the call's actual argument, and the dummy arguments that have handed it on. A
// program may pass a work array as one of another type, so a buffer has the wrong type only if it suits none of them.
// Their extents aren't held against it, since `a(1)` is an old way to write `a(*)`.
#ifndef AISLINN_VARIABLES_ALIASES_H
#define AISLINN_VARIABLES_ALIASES_H

#include "variables/use.h"

// Whether an alias has a type that suits the buffer.
bool aliases_excuse(const struct use *use);

// Takes the verdict that nothing is known of a buffer, and gives the one that its actual argument leads to.
struct verdict aliases_review(const struct use *use, struct verdict unknown);

// Adds to a finding's message how the call's source writes the buffer, if that isn't by the variable's name.
void aliases_mention(const struct use *use, struct verdict *finding);

#endif
