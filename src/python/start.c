// libaislinn-python.so, which is preloaded into a Python interpreter, in a check and in its replay alike. It follows
// the interpreter through an audit hook, which no option or environment switches off, and adds no module to it.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "findings/bound_kinds.h"
#include "protocol/guest.h"
#include "python/builtins.h"
#include "python/habits.h"
#include "python/layouts.h"
#include "python/uncaught.h"

static struct python_state state;
static bool has_begun;
static builtin *plain_exit;

static void note_bound(enum bound_kind kind) {
  guest_record(RECORD_BOUND, &(struct guest_field){&(struct bound_head){kind}, sizeof(struct bound_head)}, 1);
}

// When the process does exit, the script's frames are long gone.
static PyObject *note_exit(PyObject *module, void *first, void *second) {
  state.exit_stack = guest_stack();
  return plain_exit(module, first, second);
}

// Each rank would write the same cached modules, and -E and -I ignore the variable that forbids it.
static void begin_script(void) {
  has_begun = true;
  habits_begin_script();
  PySys_SetObject("dont_write_bytecode", PyBool_FromLong(true));
  plain_exit = builtins_replace("sys", "exit", note_exit);
  const struct python_layout *layout = &Py_Version ? layouts_find(Py_Version) : NULL;
  if (!layout) {
    note_bound(BOUND_PYTHON_VERSION);
    return;
  }
  state.layout = *layout;
  state.thread = (uintptr_t)PyThreadState_Get();
}

// While a frame is running, it is only a library that prints an exception, and goes on.
static int on_event(const char *event, PyObject *arguments, void *data) {
  (void)data;
  if (!has_begun && !strncmp(event, "cpython.run_", strlen("cpython.run_"))) begin_script();
  if (!strcmp(event, "sys.excepthook") && !PyEval_GetGlobals())
    uncaught_report(PyTuple_GetItem(arguments, 1), PyTuple_GetItem(arguments, 2), PyTuple_GetItem(arguments, 3));
  return 0;
}

__attribute__((constructor)) static void start(void) {
  struct dl_find_object interpreter;
  if (_dl_find_object(PySys_AddAuditHook, &interpreter)) guest_fail("the interpreter is loaded", __FILE__, __LINE__);
  state = (struct python_state){(uintptr_t)interpreter.dlfo_map_start, (uintptr_t)interpreter.dlfo_map_end,
                                .code_type = (uintptr_t)&PyCode_Type};
  guest_python(&state);
  note_bound(BOUND_PYTHON);
  const char *seed = getenv("PYTHONHASHSEED");
  if (seed && strcmp(seed, "random") != 0) note_bound(BOUND_PYTHON_HASHES);
  habits_start(state.start, state.end);
  PySys_AddAuditHook(on_event, NULL);
}
