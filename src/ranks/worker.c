// Starts the Valgrind tool as a process of its own, and takes turns with it on the channel.
#include "ranks/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "protocol/channel.h"
#include "ranks/worker_command.h"

enum { LOG_EXCERPT = 4096, LEAST_STACK = 8 << 20, MOST_STACK = 1 << 30 };

struct worker {
  pid_t pid;
  bool alive, killed;
  int log; // what Valgrind and the dynamic linker print
  struct channel *channel;
  uint32_t finished; // steps whose results were taken
  words releases;
  char *failure;
};

// Ranks get the stack that they would get natively, within bounds.
static uint64_t stack_size(void) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_STACK, &limit);
  return limit.rlim_cur < LEAST_STACK ? LEAST_STACK : limit.rlim_cur > MOST_STACK ? MOST_STACK : limit.rlim_cur & -4096;
}

static struct channel *open_channel(int file, const struct launch *launch) {
  if (file < 0 || ftruncate(file, CHANNEL_SIZE)) return NULL;
  struct channel *channel = mmap(NULL, CHANNEL_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
  if (channel == MAP_FAILED) return NULL;
  *channel = (struct channel){.heap_size = launch->heap_size,
                              .stack_size = stack_size(),
                              .redzone_size = launch->redzone_size,
                              .profile = launch->profile,
                              .self_check = launch->self_check};
  return channel;
}

// In its own process group, the worker doesn't get the terminal's Ctrl-C.
static _Noreturn void become_worker(const struct worker_command *command, pid_t parent, int channel, int log) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent) _exit(EXIT_FAILURE);
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  channel = fcntl(channel, F_DUPFD, CHANNEL_DESCRIPTOR + 1);
  log = fcntl(log, F_DUPFD, CHANNEL_DESCRIPTOR + 1);
  for (int standard = 0; standard <= STDERR_FILENO; standard++) dup2(log, standard);
  dup2(channel, CHANNEL_DESCRIPTOR);
  closefrom(CHANNEL_DESCRIPTOR + 1);
  execve(command->arguments.items[0], command->arguments.items, command->environment.items);
  dprintf(STDERR_FILENO, "cannot run '%s': %s\n", command->arguments.items[0], strerror(errno));
  _exit(EXIT_FAILURE);
}

static bool spawn(struct worker *worker, const struct launch *launch, int channel) {
  struct worker_command command = worker_command_make(launch, worker->channel->stack_size);
  pid_t parent = getpid();
  worker->pid = fork();
  if (!worker->pid) become_worker(&command, parent, channel, worker->log);
  worker_command_free(&command);
  worker->alive = worker->pid > 0;
  return worker->alive;
}

struct worker *worker_start(const struct launch *launch, char **error) {
  struct worker *worker = alloc_zeroed(1, sizeof *worker);
  worker->log = memfd_create("aislinn-log", MFD_CLOEXEC);
  int channel = memfd_create("aislinn-channel", MFD_CLOEXEC);
  worker->channel = open_channel(channel, launch);
  if (worker->log < 0 || !worker->channel || !spawn(worker, launch, channel)) {
    *error = alloc_format("cannot start a worker: %s%s", strerror(errno),
                          errno == ENOMEM || errno == EFBIG ? " (see ulimit -v and -f)" : "");
    worker_stop(worker);
    worker = NULL;
  }
  if (channel >= 0) close(channel);
  return worker;
}

void worker_stop(struct worker *worker) {
  if (worker->alive) {
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR) continue;
  }
  if (worker->channel) munmap(worker->channel, CHANNEL_SIZE);
  if (worker->log >= 0) close(worker->log);
  free(worker->releases.items);
  free(worker->failure);
  free(worker);
}

pid_t worker_pid(const struct worker *worker) {
  return worker->pid;
}

static void pass_releases(struct worker *worker) {
  size_t room = (CHANNEL_REPLY - CHANNEL_RELEASES) / sizeof(uint32_t), count = 0;
  uint32_t *releases = (uint32_t *)((char *)worker->channel + CHANNEL_RELEASES);
  while (worker->releases.count && count < room) releases[count++] = worker->releases.items[--worker->releases.count];
  worker->channel->releases = (uint32_t)count;
}

void worker_begin(struct worker *worker, uint32_t snapshot, const struct iovec *reply, size_t pieces) {
  struct channel *channel = worker->channel;
  size_t size = 0;
  for (size_t i = 0; i < pieces; size += reply[i++].iov_len) {
    if (reply[i].iov_len > CHANNEL_AREA - size) {
      if (!worker->failure) worker->failure = alloc_format("one call receives more than %lu GB", CHANNEL_AREA >> 30);
      return;
    }
    if (reply[i].iov_len) memcpy((char *)channel + CHANNEL_REPLY + size, reply[i].iov_base, reply[i].iov_len);
  }
  pass_releases(worker);
  channel->from = snapshot;
  channel->reply_size = size;
  channel->interrupt = 0;
  if (turn_advance(&channel->begun)) syscall(SYS_futex, &channel->begun.count, FUTEX_WAKE, 1);
}

// The log's first line with some text, without the process id that Valgrind puts before it.
static char *first_complaint(const struct worker *worker) {
  char log[LOG_EXCERPT] = {0}, *rest;
  if (pread(worker->log, log, sizeof log - 1, 0) < 0) return NULL;
  for (char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    if (strspn(line, "=-") == 2) line += strspn(line, "=-0123456789");
    line += strspn(line, " ");
    if (*line) return alloc_format("%s", line);
  }
  return NULL;
}

static void notice_death(struct worker *worker) {
  int status;
  if (waitpid(worker->pid, &status, WNOHANG) != worker->pid) return;
  worker->alive = false;
  worker->killed = WIFSIGNALED(status);
  if (worker->killed)
    worker->failure =
        alloc_format("its worker was ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
  else
    worker->failure = first_complaint(worker);
  if (!worker->failure) worker->failure = alloc_format("its worker exited with status %d", WEXITSTATUS(status));
}

static bool await_turn(struct turn *turn, uint32_t count, int milliseconds) {
  if (!milliseconds) return turn_has_passed(turn, count);
  if (turn_passes_soon(turn, count, sched_yield)) return true;
  struct timespec time = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
  turn_set_awaited(turn, true);
  syscall(SYS_futex, &turn->count, FUTEX_WAIT, count, &time);
  turn_set_awaited(turn, false);
  return turn_has_passed(turn, count);
}

enum worker_status worker_finish(struct worker *worker, int milliseconds, struct step_result *result) {
  struct channel *channel = worker->channel;
  if (worker->failure) return WORKER_FAILED;
  if (!await_turn(&channel->finished, worker->finished, milliseconds)) {
    notice_death(worker);
    return worker->failure ? WORKER_FAILED : WORKER_BUSY;
  }
  worker->finished++;
  *result = (struct step_result){.hash = {channel->hash[0], channel->hash[1]},
                                 .snapshot = channel->snapshot,
                                 .work = channel->work,
                                 .memory = channel->memory,
                                 .records = (const uint8_t *)channel + CHANNEL_RECORDS,
                                 .size = channel->records_size};
  return WORKER_DONE;
}

void worker_interrupt(struct worker *worker) {
  __atomic_store_n(&worker->channel->interrupt, 1, __ATOMIC_RELAXED);
}

void worker_release(struct worker *worker, uint32_t snapshot) {
  array_push(&worker->releases, snapshot);
}

const char *worker_failure(const struct worker *worker) {
  return worker->failure;
}

bool worker_was_killed(const struct worker *worker) {
  return worker->killed;
}
