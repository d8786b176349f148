#include "python/habits.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "protocol/guest.h"
#include "python/builtins.h"

#define EXPORTED __attribute__((visibility("default")))
#define NEXT(function)                                                                                                 \
  ({                                                                                                                   \
    static __typeof__(function) *next;                                                                                 \
    next ? next : (next = dlsym(RTLD_NEXT, #function));                                                                \
  })

static enum { STARTING, RUNNING, READING, SLEEPING } phase; // the last two: inside a function of the module `time`
static uintptr_t interpreter_start, interpreter_end;
static struct timespec unslept; // of a sleep that a signal has interrupted

static bool is_in_interpreter(const void *caller) {
  return (uintptr_t)caller - interpreter_start < interpreter_end - interpreter_start;
}

void habits_start(uintptr_t code_start, uintptr_t code_end) {
  interpreter_start = code_start;
  interpreter_end = code_end;
}

// The compiler inlines the readings for locks all over the interpreter, so it is the script's that are told apart.
#define TIME_FUNCTIONS(FUNCTION)                                                                                       \
  FUNCTION(monotonic, READING)                                                                                         \
  FUNCTION(monotonic_ns, READING)                                                                                      \
  FUNCTION(perf_counter, READING)                                                                                      \
  FUNCTION(perf_counter_ns, READING)                                                                                   \
  FUNCTION(clock_gettime, READING)                                                                                     \
  FUNCTION(clock_gettime_ns, READING)                                                                                  \
  FUNCTION(sleep, SLEEPING)

#define SURROUND(name, during)                                                                                         \
  static builtin *plain_##name;                                                                                        \
  static PyObject *surround_##name(PyObject *module, void *first, void *second) {                                      \
    __typeof__(phase) before = phase;                                                                                  \
    phase = during;                                                                                                    \
    PyObject *result = plain_##name(module, first, second);                                                            \
    if (phase == SLEEPING) unslept = (struct timespec){0};                                                             \
    phase = before;                                                                                                    \
    return result;                                                                                                     \
  }
TIME_FUNCTIONS(SURROUND)

void habits_begin_script(void) {
#define REPLACE(name, during) plain_##name = builtins_replace("time", #name, surround_##name);
  TIME_FUNCTIONS(REPLACE)
  phase = RUNNING;
}

EXPORTED int clock_gettime(clockid_t clock, struct timespec *into) {
  bool is_habit = phase != READING && clock == CLOCK_MONOTONIC && is_in_interpreter(__builtin_return_address(0));
  if (phase != STARTING && !is_habit) return NEXT(clock_gettime)(clock, into);
  *into = (struct timespec){clock == CLOCK_REALTIME ? (time_t)guest_rules()->first_second : 0, 0};
  return 0;
}

// time.sleep has just read 0, so its deadline is a length. Without a reading, a loop that sleeps can be a cycle.
EXPORTED int clock_nanosleep(clockid_t clock, int flags, const struct timespec *until, struct timespec *rest) {
  if (!(flags & TIMER_ABSTIME) || !is_in_interpreter(__builtin_return_address(0)))
    return NEXT(clock_nanosleep)(clock, flags, until, rest);
  struct timespec length = unslept.tv_sec || unslept.tv_nsec ? unslept : *until;
  return NEXT(clock_nanosleep)(clock, 0, &length, &unslept);
}

EXPORTED time_t time(time_t *into) {
  if (phase != STARTING) return NEXT(time)(into);
  time_t start = (time_t)guest_rules()->first_second;
  if (into) *into = start;
  return start;
}

// The interpreter notes the id for debuggers. threading.get_native_id asks again.
EXPORTED long syscall(long number, ...) {
  if (phase == STARTING && number == SYS_gettid) return 1;
  long arguments[6];
  va_list list;
  va_start(list, number);
  for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++) arguments[i] = va_arg(list, long);
  va_end(list);
  return NEXT(syscall)(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
}

static bool is_in_numpy(void) {
  int lock = PyGILState_Ensure();
  PyObject *globals = PyEval_GetGlobals(), *name = globals ? PyDict_GetItemString(globals, "__name__") : NULL;
  const char *module = name ? PyUnicode_AsUTF8(name) : NULL;
  if (name && !module) PyErr_Clear();
  bool is_in = module && strcspn(module, ".") == strlen("numpy") && !strncmp(module, "numpy", strlen("numpy"));
  PyGILState_Release(lock);
  return is_in;
}

// NumPy asks while it is imported, to write the machine into a docstring and to decide on huge pages.
EXPORTED int uname(struct utsname *names) {
  if (!is_in_interpreter(__builtin_return_address(0)) || !is_in_numpy()) return NEXT(uname)(names);
  *names = (struct utsname){.sysname = "Linux", .release = "0.0", .machine = "x86_64"};
  return 0;
}
