#include "python/builtins.h"

#include <stddef.h>

builtin *builtins_replace(const char *module, const char *name, builtin *code) {
  PyObject *imported = PyImport_ImportModule(module);
  PyCFunctionObject *function = imported ? (PyCFunctionObject *)PyObject_GetAttrString(imported, name) : NULL;
  PyErr_Clear();
  if (!function || function->ob_type != &PyCFunction_Type) return NULL;
  builtin *plain = function->m_ml->ml_meth;
  function->m_ml->ml_meth = code;
  return plain;
}
