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

#include "ranks/worker_command.h"
#include "support/invariant.h"

enum { CACHE_LINE = 64, LOG_EXCERPT = 4096, LEAST_STACK = 8 << 20 };

struct worker {
  pid_t pid;
  bool alive, killed;
  int log; // what Valgrind and the dynamic linker print
  struct channel *channel;
  uint32_t finished;     // steps whose results were taken
  uint64_t replies_size; // of the last batch
  uint64_t places_taken; // in bytes
  uint32_t code_mappings;
  struct backoff backoff;
  words releases;
  char *failure;
};

// Ranks get the stack that they would get natively, within bounds.
static void set_stack(struct channel *channel) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_STACK, &limit);
  channel->hard_stack_limit = limit.rlim_max < LEAST_STACK ? LEAST_STACK : limit.rlim_max;
  channel->stack_size = limit.rlim_cur < LEAST_STACK  ? LEAST_STACK
                        : limit.rlim_cur > MOST_STACK ? MOST_STACK
                                                      : limit.rlim_cur & -4096;
}

static uint64_t space_limit(void) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

uint64_t worker_snapshot_room(void) {
  return space_grant(space_limit(), UINT64_MAX, SHARE_PAGES) / 2;
}

// This process maps the channels of all workers, and has the same limit as each of them.
static uint64_t area_within(uint64_t limit, int workers) {
  enum { FEW_WORKERS = 2, LEAST_AREA = 1 << 20 };
  uint64_t area = space_grant(limit, LARGEST_AREA, SHARE_CHANNEL_AREA);
  if (space_is_tight(limit) && workers > FEW_WORKERS) area = area / (uint64_t)workers * FEW_WORKERS & -LEAST_AREA;
  return area < LEAST_AREA ? LEAST_AREA : area;
}

static struct channel *open_channel(int file, const struct launch *launch) {
  uint64_t limit = space_limit(), area = area_within(limit, launch->workers);
  if (file < 0 || ftruncate(file, (off_t)CHANNEL_SIZE(area))) return NULL;
  if (launch->branches.mode == BRANCHES_KEEP && ftruncate(launch->branches.file, (off_t)BRANCHES_SIZE(limit)))
    return NULL;
  struct channel *channel = mmap(NULL, CHANNEL_SIZE(area), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
  if (channel == MAP_FAILED) return NULL;
  channel->space_limit = limit;
  channel->area = area;
  channel->heap_size = launch->heap_size;
  set_stack(channel);
  channel->redzone_size = launch->redzone_size;
  channel->profile = launch->profile;
  channel->tells_handovers = launch->tells_handovers;
  channel->self_check = launch->self_check;
  channel->branches = launch->branches.mode;
  channel->rules = launch->rules;
  return channel;
}

// In its own process group, the worker doesn't get the terminal's Ctrl-C.
static _Noreturn void become_worker(const struct worker_command *command, pid_t parent, int channel, int log,
                                    int branches) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent) _exit(EXIT_FAILURE);
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  channel = fcntl(channel, F_DUPFD, BRANCHES_DESCRIPTOR + 1);
  log = fcntl(log, F_DUPFD, BRANCHES_DESCRIPTOR + 1);
  if (branches >= 0) branches = fcntl(branches, F_DUPFD, BRANCHES_DESCRIPTOR + 1);
  for (int standard = 0; standard <= STDERR_FILENO; standard++) dup2(log, standard);
  dup2(channel, CHANNEL_DESCRIPTOR);
  if (branches >= 0) dup2(branches, BRANCHES_DESCRIPTOR);
  closefrom(BRANCHES_DESCRIPTOR + (branches >= 0));
  execve(command->arguments.items[0], command->arguments.items, command->environment.items);
  dprintf(STDERR_FILENO, "cannot run '%s': %s\n", command->arguments.items[0], strerror(errno));
  _exit(EXIT_FAILURE);
}

static bool spawn(struct worker *worker, const struct launch *launch, int channel) {
  struct worker_command command = worker_command_make(launch);
  int branches = launch->branches.mode == BRANCHES_IGNORE ? -1 : launch->branches.file;
  pid_t parent = getpid();
  worker->pid = fork();
  if (!worker->pid) become_worker(&command, parent, channel, worker->log, branches);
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

// Another worker would break it too, and nothing that this one has computed can be trusted. So the explorer ends as
// if an assertion of its own had failed.
static void heed_broken_invariant(struct broken_invariant *broken) {
  uint32_t line = broken->line;
  broken->line = 0;
  if (line) __assert_fail(broken->condition, broken->file, line, "a worker");
}

void worker_stop(struct worker *worker) {
  if (worker->alive) {
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR) continue;
  }
  if (worker->channel) heed_broken_invariant(&worker->channel->broken);
  if (worker->channel) munmap(worker->channel, CHANNEL_SIZE(worker->channel->area));
  if (worker->log >= 0) close(worker->log);
  free(worker->releases.items);
  free(worker->failure);
  free(worker);
}

pid_t worker_pid(const struct worker *worker) {
  return worker->pid;
}

static uint32_t pass_releases(struct worker *worker, uint32_t *releases, size_t room) {
  uint32_t count = 0;
  while (worker->releases.count && count < room) releases[count++] = worker->releases.items[--worker->releases.count];
  return count;
}

// Returns the reply's size, or more than `room` if it doesn't fit.
static size_t pass_reply(void *to, size_t room, const struct iovec *reply, size_t pieces) {
  size_t size = 0;
  for (size_t i = 0; i < pieces; size += reply[i++].iov_len) {
    if (reply[i].iov_len > room - size) return SIZE_MAX;
    if (reply[i].iov_len) memcpy((char *)to + size, reply[i].iov_base, reply[i].iov_len);
  }
  return size;
}

static void give(struct worker *worker, struct step_order order) {
  struct channel *channel = worker->channel;
  worker->replies_size = (order.reply_at + order.reply_size + CACHE_LINE - 1) & -CACHE_LINE;
  channel->orders[(channel->given.count + 1) % BATCH_STEPS].order = order;
  if (turn_advance(&channel->given)) syscall(SYS_futex, &channel->given.count, FUTEX_WAKE, 1);
}

static void begin(struct worker *worker, struct step_order order, const struct iovec *reply, size_t pieces) {
  struct channel *channel = worker->channel;
  assert(order.from != NO_SNAPSHOT && worker->finished == channel->given.count + 1); // the boot is a step too
  size_t size = pass_reply((char *)channel + CHANNEL_REPLY(channel->area), channel->area, reply, pieces);
  if (size > channel->area) {
    if (!worker->failure)
      worker->failure =
          alloc_format("one call receives more than %lu MB%s", channel->area >> 20, space_advice(channel->space_limit));
    return;
  }
  size_t room = (CHANNEL_REPLY(channel->area) - CHANNEL_RELEASES) / sizeof(uint32_t);
  order.releases = pass_releases(worker, (uint32_t *)((char *)channel + CHANNEL_RELEASES), room);
  order.reply_size = size;
  channel->interrupt = 0;
  give(worker, order);
}

bool worker_append(struct worker *worker, uint32_t snapshot, const struct iovec *reply, size_t pieces,
                   uint64_t most_work) {
  struct channel *channel = worker->channel;
  assert(snapshot != NO_SNAPSHOT && channel->given.count + 1 - worker->finished < BATCH_STEPS);
  uint64_t at = worker->replies_size;
  if (at > BATCH_BYTES || worker->failure) return false;
  size_t size = pass_reply((char *)channel + CHANNEL_REPLY(channel->area) + at, BATCH_BYTES - at, reply, pieces);
  if (size > BATCH_BYTES - at) return false;
  give(worker,
       (struct step_order){snapshot, .reply_at = at, .reply_size = size, .most_work = most_work, .follows = true});
  return true;
}

void worker_begin(struct worker *worker, uint32_t snapshot, const struct iovec *reply, size_t pieces) {
  worker_begin_limited(worker, snapshot, reply, pieces, 0);
}

void worker_begin_limited(struct worker *worker, uint32_t snapshot, const struct iovec *reply, size_t pieces,
                          uint64_t most_work) {
  begin(worker, (struct step_order){snapshot, .most_work = most_work}, reply, pieces);
}

void worker_begin_comparison(struct worker *worker, uint32_t snapshot, uint32_t other) {
  begin(worker, (struct step_order){snapshot, .compares = true}, &(struct iovec){&other, sizeof other}, 1);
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
  heed_broken_invariant(&worker->channel->broken);
  worker->killed = WIFSIGNALED(status);
  if (worker->killed)
    worker->failure =
        alloc_format("its worker was ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
  else
    worker->failure = first_complaint(worker);
  if (!worker->failure) worker->failure = alloc_format("its worker exited with status %d", WEXITSTATUS(status));
}

static enum worker_status await_turn(struct worker *worker, int milliseconds) {
  struct turn *turn = &worker->channel->finished;
  uint32_t count = worker->finished;
  if (worker->failure) return WORKER_FAILED;
  if (turn_has_passed(turn, count) || turn_passes_soon(turn, count, sched_yield, &worker->backoff)) return WORKER_DONE;
  struct timespec time = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
  turn_await(turn);
  syscall(SYS_futex, &turn->count, FUTEX_WAIT, count, &time);
  turn_stop_awaiting(turn);
  if (turn_has_passed(turn, count)) return WORKER_DONE;
  notice_death(worker);
  return worker->failure ? WORKER_FAILED : WORKER_BUSY;
}

static struct step_result result_of(const struct step_outcome *outcome, const uint8_t *records) {
  return (struct step_result){.hash = {outcome->hash[0], outcome->hash[1]},
                              .snapshot = outcome->snapshot,
                              .is_anonymous = outcome->is_anonymous,
                              .reads_clock = outcome->reads_clock,
                              .allocates = outcome->allocates,
                              .work = outcome->work,
                              .memory = outcome->memory,
                              .is_cut = outcome->is_cut,
                              .records = records + outcome->records_at,
                              .size = outcome->records_size};
}

enum worker_status worker_finish(struct worker *worker, int milliseconds, struct step_result *result) {
  struct channel *channel = worker->channel;
  enum worker_status status = await_turn(worker, milliseconds);
  if (status != WORKER_DONE) return status;
  const struct step_outcome *outcome = &channel->outcomes[worker->finished++ % BATCH_STEPS].outcome;
  assert(channel->given.count + 1 - worker->finished < BATCH_STEPS);
  assert(outcome->records_at <= BATCH_BYTES && outcome->records_size <= channel->area);
  *result = result_of(outcome, (uint8_t *)channel + CHANNEL_RECORDS(channel->area));
  return WORKER_DONE;
}

const struct named_place *worker_take_place(struct worker *worker) {
  if (worker->places_taken == __atomic_load_n(&worker->channel->places_size, __ATOMIC_ACQUIRE)) return NULL;
  const struct named_place *place =
      (const void *)((char *)worker->channel + CHANNEL_PLACES(worker->channel->area) + worker->places_taken);
  worker->places_taken += place->size;
  return place;
}

bool worker_has_new_code(struct worker *worker) {
  uint32_t known = worker->code_mappings;
  worker->code_mappings = counter_read(&worker->channel->code_mappings);
  return worker->code_mappings != known;
}

void worker_interrupt(struct worker *worker) {
  __atomic_store_n(&worker->channel->interrupt, 1, __ATOMIC_RELAXED);
}

void worker_settle(struct worker *worker, uint64_t key) {
  __atomic_store_n(&worker->channel->settled[key % SETTLED_KEYS], key, __ATOMIC_RELAXED);
}

void worker_release(struct worker *worker, uint32_t snapshot) {
  assert(snapshot != NO_SNAPSHOT);
  array_push(&worker->releases, snapshot);
}

const char *worker_failure(const struct worker *worker) {
  return worker->failure;
}

bool worker_was_killed(const struct worker *worker) {
  return worker->killed;
}
