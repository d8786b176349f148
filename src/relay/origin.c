#include "relay/origin.h"

#include <string.h>
#include <sys/signalfd.h>

#include "relay/failure.h"

static struct origin recorded;

// SIGUSR1 is the one that Open MPI's launcher passes on without killing the job soon after.
static void block_signals(struct origin *origin) {
  struct sigaction hangup;
  origin->ignores_hangups = !sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler == SIG_IGN;
  sigemptyset(&origin->interrupts);
  sigaddset(&origin->interrupts, SIGINT);
  sigaddset(&origin->interrupts, SIGTERM);
  sigaddset(&origin->interrupts, SIGUSR1);
  if (!origin->ignores_hangups) sigaddset(&origin->interrupts, SIGHUP);
  sigset_t blocked = origin->interrupts;
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, NULL);
}

static void record(int argc, char **argv, char **variables) {
  (void)argc, (void)argv;
  block_signals(&recorded);
  while (variables[recorded.variable_count]) recorded.variable_count++;
  recorded.variables = failure_allocate(recorded.variable_count + 2, sizeof *variables);
  memcpy(recorded.variables, variables, recorded.variable_count * sizeof *variables);
}

// This runs before the constructors of all libraries.
__attribute__((section(".preinit_array"), used)) static void (*const first)(int, char **, char **) = record;

struct origin *origin_get(void) {
  return &recorded;
}

int origin_open_signals(const struct origin *origin) {
  if (origin->ignores_hangups) signal(SIGHUP, SIG_IGN);
  signal(SIGCHLD, SIG_DFL); // an ignored one would take the child's status with it
  sigset_t wanted = origin->interrupts;
  sigaddset(&wanted, SIGCHLD);
  int descriptor = signalfd(-1, &wanted, SFD_NONBLOCK | SFD_CLOEXEC);
  if (descriptor < 0) failure_exit("cannot watch for signals");
  return descriptor;
}
