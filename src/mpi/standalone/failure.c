#include "mpi/standalone/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TEXT_SIZE = 2048 };
enum severity { WARNING, ERROR };

static const struct {
  enum severity severity;
  const char *key, *name, *hint;
} kinds[FINDING_KINDS] = {
#define FINDING(id, key, class, severity, name, hint) [FINDING_##id] = {severity, key, name, hint},
#include "findings/kinds.def"
#undef FINDING
};

static int first_status;

bool failure_is_error(enum finding_kind kind) {
  return kinds[kind].severity == ERROR;
}

// Exit handlers run, since Fortran's and C++'s output is flushed by them. One that calls MPI may fail in its turn, and
// that says nothing new.
static void begin(void) {
  fflush(NULL);
  if (first_status) _exit(first_status);
}

static noreturn void end(int status) {
  first_status = status;
  exit(status);
}

#define PRINT_REST(text, format)                                                                                       \
  char text[TEXT_SIZE];                                                                                                \
  va_list arguments;                                                                                                   \
  va_start(arguments, format);                                                                                         \
  vsnprintf(text, sizeof text, format, arguments);                                                                     \
  va_end(arguments)

void failure_mistake(enum finding_kind kind, const char *format, ...) {
  PRINT_REST(text, format);
  begin();
  dprintf(STDERR_FILENO,
          "%s: error: %s [%s]\n  %s\n  %s\n"
          "  The program ran by itself, as the only rank. To see the place, or to have more ranks, check it:\n"
          "      aislinn -p=1 %s\n",
          program_invocation_short_name, kinds[kind].name, kinds[kind].key, text, kinds[kind].hint,
          program_invocation_name);
  end(FAILED_BY_MISTAKE);
}

void failure_stop(int status, const char *format, ...) {
  PRINT_REST(text, format);
  begin();
  dprintf(STDERR_FILENO, "%s: error: %s\n", program_invocation_short_name, text);
  end(status);
}

void *failure_unless_allocated(void *block) {
  if (!block) failure_stop(FAILED_BY_LIMIT, "the MPI library ran out of memory");
  return block;
}
