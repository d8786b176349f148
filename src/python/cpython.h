// What this room uses of CPython, which the process has loaded. All of it is alike in all recent versions, so the
// library is built without Python's headers and serves any of them.
#ifndef AISLINN_PYTHON_CPYTHON_H
#define AISLINN_PYTHON_CPYTHON_H

#include <sys/types.h>

typedef struct PyObject PyObject;

// Whatever its convention, a built-in function without keywords has at most two words after its module.
typedef PyObject *builtin(PyObject *module, void *first, void *second);

// The first members of these two.
typedef struct {
  const char *ml_name;
  builtin *ml_meth;
} PyMethodDef;

typedef struct {
  ssize_t ob_refcnt;
  PyObject *ob_type;
  PyMethodDef *m_ml;
} PyCFunctionObject;

extern __attribute__((weak)) const unsigned long Py_Version; // since 3.11
extern PyObject PyCode_Type, PyCFunction_Type;

int PySys_AddAuditHook(int (*hook)(const char *event, PyObject *arguments, void *data), void *data);
PyObject *PyImport_ImportModule(const char *name);
int PySys_SetObject(const char *name, PyObject *value);
void *PyThreadState_Get(void);
PyObject *PyEval_GetGlobals(void);
int PyGILState_Ensure(void);
void PyGILState_Release(int state);
void PyErr_Clear(void);
void PyErr_Display(PyObject *type, PyObject *value, PyObject *traceback);

PyObject *PyBool_FromLong(long value);
long PyLong_AsLong(PyObject *number);
PyObject *PyTuple_GetItem(PyObject *tuple, ssize_t index);
PyObject *PyDict_GetItemString(PyObject *dictionary, const char *key);
const char *PyUnicode_AsUTF8(PyObject *text);
char *PyBytes_AsString(PyObject *bytes);
PyObject *PyUnicode_AsEncodedString(PyObject *text, const char *encoding, const char *errors);
PyObject *PyObject_Str(PyObject *object);
PyObject *PyObject_GetAttrString(PyObject *object, const char *name);

#endif
