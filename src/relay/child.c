#include "relay/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "relay/failure.h"
#include "relay/places.h"

enum { CHILD_SOCKET = 3 };
enum { SIGNALLED = 128 };

// Launchers leave many descriptors open.
static void choose_descriptors(posix_spawn_file_actions_t *actions, int socket, bool has_input) {
  if (posix_spawn_file_actions_init(actions) || posix_spawn_file_actions_adddup2(actions, socket, CHILD_SOCKET) ||
      posix_spawn_file_actions_addclosefrom_np(actions, CHILD_SOCKET + 1) ||
      (!has_input && posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)))
    failure_exit("cannot prepare its child's descriptors");
}

// The child starts with the interrupts blocked, so none comes before it is ready for them. Unless it has a terminal to
// read, it gets a session of its own: launchers kill whole groups, and too soon for a report to be written.
static void choose_signals(posix_spawnattr_t *attributes, const struct origin *origin, bool has_input) {
  sigset_t defaults;
  sigfillset(&defaults);
  if (origin->ignores_hangups) sigdelset(&defaults, SIGHUP);
  int session = has_input && isatty(STDIN_FILENO) ? 0 : POSIX_SPAWN_SETSID;
  posix_spawnattr_init(attributes);
  posix_spawnattr_setsigmask(attributes, &origin->interrupts);
  posix_spawnattr_setsigdefault(attributes, &defaults);
  posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | session);
}

static struct child start(const struct origin *origin, const char **command, bool has_input) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets)) failure_exit("cannot make a socket");
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  choose_descriptors(&actions, sockets[1], has_input);
  choose_signals(&attributes, origin, has_input);
  pid_t process;
  int error = posix_spawn(&process, command[0], &actions, &attributes, (char **)command, origin->variables);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(sockets[1]);
  if (error) fprintf(stderr, "==AN== ERROR: cannot start '%s': %s\n", command[0], strerror(error));
  return (struct child){.process = error ? 0 : process, .socket = sockets[0], .status = EXIT_COULD_NOT_RUN};
}

struct child child_start_lead(struct origin *origin, int explorers, char **arguments) {
  const char *python[] = {places_python, "-c", places_command_line};
  size_t count = 0, first = sizeof python / sizeof *python;
  while (arguments[count]) count++;
  const char **command = failure_allocate(first + count + 1, sizeof *command);
  memcpy(command, python, sizeof python);
  memcpy(command + first, arguments, count * sizeof *arguments);

  char variable[64]; // python/aislinn/relay.py reads it
  snprintf(variable, sizeof variable, "AISLINN_RELAY=%d %d %d %d", CHILD_SOCKET, explorers, getpid(), getppid());
  origin->variables[origin->variable_count] = variable;
  struct child child = start(origin, command, true);
  origin->variables[origin->variable_count] = NULL;
  free(command);
  return child;
}

struct child child_start_assistant(const struct origin *origin, int explorer, int explorers) {
  char number[16], count[16], socket[16];
  snprintf(number, sizeof number, "%d", explorer);
  snprintf(count, sizeof count, "%d", explorers);
  snprintf(socket, sizeof socket, "%d", CHILD_SOCKET);
  return start(origin, (const char *[]){places_explorer, "--assist", number, count, socket, NULL}, false);
}

static void reap(struct child *child, int options) {
  int status;
  pid_t ended = waitpid(child->process, &status, options);
  if (ended > 0) child->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
  if (ended) child->process = 0;
}

void child_look(struct child *child) {
  if (child->process) reap(child, WNOHANG);
}

void child_interrupt(const struct child *child) {
  if (child->process) kill(child->process, SIGINT);
}

void child_end(struct child *child) {
  if (!child->process) return;
  kill(child->process, SIGKILL);
  reap(child, 0);
}
