#include "ranks/worker_command.h"

#include "protocol/threads.h"

#include <unistd.h>

static const char *const valgrind_options[] = {"--tool=aislinn",  "--command-line-only=yes", "--quiet",
                                               "--vgdb=no",       "--sigill-diagnostics=no", "--read-inline-info=no",
                                               "--max-threads=2", "--sanity-level=0",        NULL};

// Lazy binding would keep equal states apart. A finding has its own backtrace. Hwloc would complain about Valgrind, and
// ask the processor only in the replay. The threads of numerical libraries call no MPI, and would only cost time.
static const char *const fixed_variables[] = {
    "LD_BIND_NOW=1",         "OPENBLAS_NUM_THREADS=1",     "MKL_NUM_THREADS=1",
    "HWLOC_COMPONENTS=-x86", "GFORTRAN_ERROR_BACKTRACE=0", NULL};

// OpenMP's threads are to sleep at once when they wait, and teams to have the size that is asked for. The C
// library would keep the stacks of threads that have ended, in an order that keeps states apart.
static const char *const team_variables[] = {
    "OMP_WAIT_POLICY=passive", "GOMP_SPINCOUNT=0",
    "KMP_BLOCKTIME=0",         "KMP_LOCK_KIND=futex",
    "OMP_DYNAMIC=false",       "GLIBC_TUNABLES=glibc.pthread.stack_cache_size=0",
    "OMP_PROC_BIND=false",     NULL};

// These are set otherwise, or would change what Valgrind does.
static const char *const dropped_variables[] = {"LD_PRELOAD=",      "LD_LIBRARY_PATH=",  "VALGRIND_LAUNCHER=",
                                                "VALGRIND_LIB=",    "VALGRIND_OPTS=",    "DEBUGINFOD_URLS=",
                                                "OMP_NUM_THREADS=", "OMP_THREAD_LIMIT=", NULL};

static void add_all(strings *list, const char *const *texts) {
  for (; *texts; texts++) array_push(list, alloc_format("%s", *texts));
}

static bool is_among(const char *variable, const char *const *variables) {
  for (; *variables; variables++)
    if (!strncmp(variable, *variables, strcspn(*variables, "=") + 1)) return true;
  return false;
}

static char *put_first(const char *name, const char *first, const char *suffix) {
  const char *others = getenv(name);
  bool some = others && *others;
  return alloc_format("%s=%s%s%s%s", name, first, suffix, some ? ":" : "", some ? others : "");
}

void worker_command_add_fixed(const struct rules *rules, strings *environment) {
  add_all(environment, fixed_variables);
  array_push(environment, alloc_format("OMP_NUM_THREADS=%d", (int)rules->threads));
  array_push(environment, alloc_format("OMP_THREAD_LIMIT=%d", rules->edition >= THREADED_EDITION ? MOST_THREADS : 1));
  add_all(environment, team_variables);
}

struct worker_command worker_command_make(const struct launch *launch) {
  strings arguments = {0}, environment = {0};
  array_push(&arguments, alloc_format("%s/libexec/aislinn-amd64-linux", launch->prefix));
  add_all(&arguments, valgrind_options);
  array_push(&arguments, alloc_format("--main-stacksize=%lu", MOST_STACK));
  array_push(&arguments, alloc_format("%s", launch->executable));
  add_all(&arguments, (const char *const *)launch->arguments);
  array_push(&arguments, NULL);

  for (char **variable = environ; *variable; variable++)
    if (!is_among(*variable, fixed_variables) && !is_among(*variable, team_variables) &&
        !is_among(*variable, dropped_variables))
      array_push(&environment, alloc_format("%s", *variable));
  worker_command_add_fixed(&launch->rules, &environment);
  // The library is named without its folder, since LD_PRELOAD can't hold a space.
  array_push(&environment,
             put_first("LD_PRELOAD", "libaislinn-guest.so", launch->is_python ? ":libaislinn-python.so" : ""));
  array_push(&environment, put_first("LD_LIBRARY_PATH", launch->prefix, "/lib"));
  array_push(&environment, alloc_format("VALGRIND_LAUNCHER=%s", arguments.items[0]));
  array_push(&environment, alloc_format("VALGRIND_LIB=/"));
  array_push(&environment, NULL);
  return (struct worker_command){arguments, environment};
}

static void free_all(strings *list) {
  array_each(text, list) free(*text);
  free(list->items);
}

void worker_command_free(struct worker_command *command) {
  free_all(&command->arguments);
  free_all(&command->environment);
}
