#include "explorers/lead/team.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "explorers/post/commission.h"

enum { MOST_ON_ONE_MACHINE = 256 }; // each has a socket to each

static bool outnumber_cores(uint32_t explorers) {
  cpu_set_t cores;
  return !sched_getaffinity(0, sizeof cores, &cores) && explorers > (uint32_t)CPU_COUNT(&cores);
}

// Holding an explorer back may leave its core idle. That is worth it where each has its own memory, and costs nothing
// where they take turns on the cores.
void team_init(struct team *team, struct ranks *ranks, int relay, uint32_t explorers) {
  uint32_t workers = ranks->pool.count < MOST_ON_ONE_MACHINE ? (uint32_t)ranks->pool.count : MOST_ON_ONE_MACHINE;
  *team = (struct team){ranks, relay < 0 ? workers : explorers, .relay = relay};
  team->evens_out = relay >= 0 || outnumber_cores(workers);
  if (relay >= 0) team_start(team);
}

void team_free(struct team *team) {
  if (!team->has_started) return;
  array_each(process, &team->processes) {
    if (*process) kill(*process, SIGKILL);
  }
  array_each(process, &team->processes) {
    while (*process && waitpid(*process, NULL, 0) < 0 && errno == EINTR) continue;
  }
  assistant_close(&team->own);
  links_close(&team->links);
  free(team->processes.items);
  free(team->statuses);
}

// In its own process group, the assistant doesn't get the terminal's Ctrl-C. Of the lead's descriptors it keeps only
// standard error, for the last words of a C library.
static _Noreturn void become_assistant(const strings *command, pid_t parent, const int *sockets, size_t count) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent) _exit(EXIT_FAILURE);
  setpgid(0, 0);
  int nothing = open("/dev/null", O_RDWR);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  for (size_t i = 0; i < count; i++) fcntl(sockets[i], F_SETFD, 0);
  execv(command->items[0], command->items);
  _exit(EXIT_FAILURE);
}

// Its sockets are its inbox, and then all outboxes. Returns its process, or -1.
static pid_t start_assistant(const struct team *team, uint32_t number, const int *sockets) {
  strings command = {0};
  array_push(&command, alloc_format("%s/libexec/aislinn-explore", team->ranks->pool.launch->prefix));
  array_push(&command, alloc_format("--assist"));
  array_push(&command, alloc_format("%u", number));
  array_push(&command, alloc_format("%u", team->count));
  for (uint32_t i = 0; i <= team->count; i++) array_push(&command, alloc_format("%d", sockets[i]));
  array_push(&command, NULL);
  pid_t parent = getpid(), process = fork();
  if (!process) become_assistant(&command, parent, sockets, team->count + 1);
  array_each(word, &command) free(*word);
  free(command.items);
  return process;
}

// Each explorer has one inbox, into which all write. Returns an error number, or 0.
static int start_assistants(struct team *team) {
  int *inboxes = alloc_zeroed(team->count, sizeof(int)), *sockets = alloc_zeroed(team->count + 1, sizeof(int));
  int error = 0;
  for (uint32_t i = 0; i < team->count; i++) {
    int pair[] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair)) error = errno;
    inboxes[i] = pair[0];
    sockets[1 + i] = pair[1];
  }
  array_extend(&team->processes, team->count);
  for (uint32_t i = LEAD + 1; i < team->count; i++) {
    sockets[0] = inboxes[i];
    pid_t process = error ? 0 : start_assistant(team, i, sockets);
    if (process < 0) error = errno;
    team->processes.items[i] = process < 0 ? 0 : process;
    close(inboxes[i]);
  }
  links_open(&team->links, LEAD, team->count, inboxes[LEAD], sockets + 1, team->count);
  free(inboxes);
  free(sockets);
  return error;
}

void team_start(struct team *team) {
  if (team->has_started) return;
  team->has_started = true;
  team->statuses = alloc_zeroed(team->count, sizeof *team->statuses);
  int error = team->relay < 0 ? start_assistants(team) : 0;
  if (team->relay >= 0) links_open(&team->links, LEAD, team->count, team->relay, &team->relay, 1);
  if (error) watch_stop(team->ranks->pool.watch, alloc_format("cannot start the explorers: %s", strerror(error)));
  assistant_open(&team->own, &team->links, team->ranks);
  commission_send(&team->links, team->ranks, team->relay < 0 ? 1 : team->ranks->pool.count);
  links_move(&team->links, 0);
}

void team_dismiss(struct team *team) {
  assistant_rest(&team->own);
  post_begin_stint(&team->own.post);
  for (uint32_t to = LEAD + 1; to < team->count; to++) pack_word(post_command(&team->own.post, to, COMMAND_REST), 0);
  post_flush(&team->own.post, 0);
}

void team_look_for_losses(struct team *team) {
  if (team->has_started) links_move(&team->links, 0);
  array_each(process, &team->processes) {
    if (!*process || waitpid(*process, NULL, WNOHANG) != *process) continue;
    *process = 0;
    if (team->links.lost == NOBODY) team->links.lost = (uint32_t)(process - team->processes.items);
  }
}

char *team_loss(const struct team *team) {
  if (!team->has_started || team->links.lost == NOBODY) return NULL;
  return alloc_format("explorer %u of %u was lost", team->links.lost, team->count);
}
