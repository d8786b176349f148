// Where each version of CPython keeps its frames.
#ifndef AISLINN_PYTHON_LAYOUTS_H
#define AISLINN_PYTHON_LAYOUTS_H

#include "protocol/python.h"

// For a value of Py_Version. NULL if it is unknown.
const struct python_layout *layouts_find(unsigned long version);

#endif
