// Finds a variable whose location was optimised away by the call that it is an argument of. GCC loses the place of a
// parameter whose address is taken, and of a variable-length array in its last use.
#ifndef AISLINN_VARIABLES_ARGUMENTS_H
#define AISLINN_VARIABLES_ARGUMENTS_H

#include "variables/use.h"

// Returns whether the source passes just the variable's address, and the debug information tells what was passed.
bool arguments_address(const struct use *use, size_t frame, const struct local *local, uint64_t *address);

#endif
