// Fortran's storage association: a buffer may run on into the next member of its common block, or into a variable
// that is equivalenced with its own.
#ifndef AISLINN_VARIABLES_ASSOCIATIONS_H
#define AISLINN_VARIABLES_ASSOCIATIONS_H

#include "variables/fit.h"

// Of the variables that hold the anchor, static or on the stack, the one that suits best. Returns whether there is one.
bool associations_holder(const struct use *use, struct variable *holder);

// Takes a verdict on a buffer outside the heap, and gives the one that holds with these rules.
struct verdict associations_review(const struct use *use, struct verdict verdict);

#endif
