// Compares a row of src/python/layouts.c with the headers of the CPython that it is built against.
#define Py_BUILD_CORE
#include <Python.h>
#include <internal/pycore_frame.h>
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe.h>
#endif

#include "python/layouts.h"

#if PY_MINOR_VERSION < 13
#define THREAD offsetof(PyThreadState, cframe), offsetof(_PyCFrame, current_frame)
#else
#define THREAD 0, offsetof(PyThreadState, current_frame)
#define f_code f_executable
#define prev_instr instr_ptr
#endif

#define FRAME(member) offsetof(_PyInterpreterFrame, member)
#define CODE(member) offsetof(PyCodeObject, member)

int main(void) {
  const uint16_t real[] = {THREAD,
                           FRAME(f_code),
                           FRAME(previous),
                           FRAME(prev_instr),
                           CODE(co_firstlineno),
                           CODE(co_filename),
                           CODE(co_qualname),
                           CODE(co_linetable),
                           CODE(co_code_adaptive),
                           sizeof(PyASCIIObject),
                           sizeof(PyCompactUnicodeObject)};
  _Static_assert(sizeof real == sizeof(struct python_layout), "each member is compared");
  for (size_t i = 0; i < sizeof real / sizeof *real; i++) printf("%d, ", real[i]);
  const struct python_layout *ours = layouts_find(PY_VERSION_HEX);
  return !ours || memcmp(ours, real, sizeof real);
}
