// Invariants are stated with `assert`, which this header keeps on in every build. A failed one prints its place and
// aborts the explorer, and the command line then reports an internal error. Costly ones run only under --self-check.
#ifndef AISLINN_SUPPORT_INVARIANT_H
#define AISLINN_SUPPORT_INVARIANT_H

#undef NDEBUG
#include <assert.h>

// Follows a switch that returns for every kind. Such a switch has no default, so a new kind doesn't compile.
#define UNREACHABLE() (assert(!"unreachable"), __builtin_unreachable())

#endif
