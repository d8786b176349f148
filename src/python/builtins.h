// Puts other code behind a built-in function of Python. All references to it follow, and a script sees no difference.
#ifndef AISLINN_PYTHON_BUILTINS_H
#define AISLINN_PYTHON_BUILTINS_H

#include "python/cpython.h"

// Returns the code that it had. A function that the start-up has removed or replaced stays as it is.
builtin *builtins_replace(const char *module, const char *name, builtin *code);

#endif
