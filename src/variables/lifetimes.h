// Judges whether a variable on the stack has lived as long as the operation that used it. The tool sees a frame end,
// but neither a block nor a function that was inlined.
#ifndef AISLINN_VARIABLES_LIFETIMES_H
#define AISLINN_VARIABLES_LIFETIMES_H

#include "variables/use.h"

// The operation or the window began at the stack `begun`.
struct verdict lifetimes_judge(const struct use *use, const uint64_t *begun, size_t begun_depth);

#endif
