// Makes an exception that nobody has caught a finding.
#ifndef AISLINN_PYTHON_UNCAUGHT_H
#define AISLINN_PYTHON_UNCAUGHT_H

#include "python/cpython.h"

// Prints the traceback as Python would, and ends the rank.
_Noreturn void uncaught_report(PyObject *type, PyObject *value, PyObject *traceback);

#endif
