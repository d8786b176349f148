#include "linux/process.h"

#include <linux/prctl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <pub_tool_debuginfo.h>

#include "base/bytes.h"
#include "linux/descriptors.h"
#include "linux/fortran.h"
#include "linux/locks.h"
#include "linux/mapped_files.h"
#include "linux/proc.h"
#include "memory/access.h"
#include "memory/code.h"
#include "memory/leaks.h"
#include "rank/frames.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/touches.h"
#include "step/verdicts.h"
#include "world/identity.h"

static long end(int32_t status) {
  touches_report();
  stacks_add_site(NULL, 0);
  output_record(RECORD_EXIT);
  output_field(&status, sizeof status);
  step_end_rank();
  return ELSEWHERE;
}

long process_finish(void) {
  leaks_report();
  return end(0);
}

static long fail(uint8_t status, struct fortran_end cause) {
  if (cause.cause == FORTRAN_ERROR_STOP)
    verdicts_finding(FINDING_ERROR_STOP, "the rank executes %s", *cause.words ? cause.words : "ERROR STOP");
  else if (cause.cause == FORTRAN_RUNTIME_ERROR)
    verdicts_finding(FINDING_RUNTIME_ERROR, "%s", cause.words);
  else
    verdicts_finding(FINDING_EXIT_CODE, "the rank exits with status %d%s%s", status, *cause.words ? ": " : "",
                     cause.words);
  verdicts_detail("exitcode", status);
  verdicts_end();
  return end(status);
}

// The hook can't read the tool's memory, so its text is on the stack.
static long call_exit_hook(struct fortran_end cause) {
  uint64_t stop = cause.cause == FORTRAN_STOP ? stacks_remember() : 0;
  size_t size = VG_(strlen)(cause.words) + 1;
  Addr words = machine_sp() - RED_ZONE - size;
  bytes_copy(access_store(words, size), cause.words, size);
  Addr sp = machine_call((Addr)guest.finish, words, rank->exit_hook, stop, words);
  STORE(Addr, sp) = 0;
  frames_lowest = least(frames_lowest, sp);
  rank->exit_hook = 0;
  return ELSEWHERE;
}

long process_exit(uint8_t status) {
  if (mapped_files_end() || locks_end()) return ELSEWHERE;
  struct fortran_end cause = fortran_end();
  if (status || cause.cause == FORTRAN_ERROR_STOP) return fail(status, cause);
  return rank->exit_hook ? call_exit_hook(cause) : process_finish();
}

static long ask_linux(void) {
  return base_syscall(machine_syscall_number(), 0, 0, 0, 0, 0, 0);
}

static long get_three_ids(Addr real, Addr effective, Addr saved) {
  return base_syscall(machine_syscall_number(), (Addr)&STORE(uid_t, real), (Addr)&STORE(uid_t, effective),
                      (Addr)&STORE(uid_t, saved), 0, 0, 0);
}

static long get_groups(int room, Addr groups) {
  long count = base_syscall(SYS_getgroups, 0, 0, 0, 0, 0, 0);
  if (!room || count <= 0) return count;
  if (room < count) return -EINVAL;
  return base_syscall(SYS_getgroups, count, (Addr)access_store(groups, count * sizeof(gid_t)), 0, 0, 0, 0);
}

static struct rlimit limit_of(int resource) {
  if (resource == RLIMIT_STACK) return (struct rlimit){rank->stack_limit, rank->hard_stack_limit};
  rlim_t limit = resource == RLIMIT_NOFILE ? MOST_DESCRIPTORS : RLIM_INFINITY;
  return (struct rlimit){limit, limit};
}

// Others than that of the stack are accepted, and have no effect.
static long set_limit(int resource, struct rlimit limit) {
  if (limit.rlim_cur > limit.rlim_max) return -EINVAL;
  if (resource == RLIMIT_STACK && limit.rlim_max > rank->hard_stack_limit) return -EPERM;
  bool lowers = limit.rlim_cur < (resource == RLIMIT_STACK ? frames_size() : limit_of(resource).rlim_cur);
  if (lowers && resource != RLIMIT_CORE) step_note_bound(BOUND_RESOURCE_LIMIT);
  if (resource != RLIMIT_STACK) return 0;
  rank->stack_limit = limit.rlim_cur;
  rank->hard_stack_limit = limit.rlim_max;
  frames_allow(most(limit.rlim_cur, frames_size()));
  return 0;
}

static long exchange_limit(int process, int resource, Addr new, Addr old) {
  (void)process;
  struct rlimit before = limit_of(resource);
  long result = new && !rank_is_of_first_edition() ? set_limit(resource, LOAD(struct rlimit, new)) : 0;
  if (old && !result) STORE(struct rlimit, old) = before;
  return result;
}

long process_start(void) {
  verdicts_undecided("starts another process (fork, exec, system or popen): leave that part out for the check");
}

static long replace_program(void) {
  verdicts_undecided("calls exec, and so starts another process in its place: if it is a wrapper, check the MPI "
                     "program that it starts");
}

// The C library's vfork holds its return address in the register of the first argument, where Valgrind doesn't look.
static long start_process_in_place(Addr return_address) {
  machine_set_pc(return_address - 1);
  return process_start();
}

// The C library looks for local services, such as a cache of user names, and does without them. So does getaddrinfo
// without the sockets by which it sorts addresses. Those for asking a name server don't block.
static long open_socket(int family, int type) {
  bool is_dispensable = family == AF_UNIX || (!(type & SOCK_NONBLOCK) && stacks_are_within("getaddrinfo"));
  if (is_dispensable && code_owner(stacks_caller()) == CODE_C_LIBRARY) return -EAFNOSUPPORT;
  verdicts_undecided("opens a socket, and only MPI's communication is modelled: leave that part out for the check");
}

static long open_pipe(void) {
  verdicts_undecided("opens a pipe, as popen does to start another process: leave that part out for the check");
}

static long lack_call(void) {
  return -ENOSYS;
}

// Callers do without the other options.
static long control_process(int option, Addr name) {
  if (option != PR_GET_NAME || rank_is_of_first_edition()) return -ENOSYS;
  VG_(strncpy)(access_store(name, PROC_NAME_SIZE), proc_name(), PROC_NAME_SIZE);
  return 0;
}

static long lack_attributes(void) {
  return -EOPNOTSUPP;
}

static long lack_children(void) {
  return -ECHILD;
}

const struct syscall_row process_syscalls[] = {SYSCALL(exit_group, process_exit),
                                               SYSCALL(getpid, identity_process),

                                               SYSCALL(getuid, ask_linux),
                                               SYSCALL(geteuid, ask_linux),
                                               SYSCALL(getgid, ask_linux),
                                               SYSCALL(getegid, ask_linux),
                                               SYSCALL(getresuid, get_three_ids),
                                               SYSCALL(getresgid, get_three_ids),
                                               SYSCALL(getgroups, get_groups),
                                               SYSCALL(prctl, control_process),
                                               SYSCALL(prlimit64, exchange_limit),

                                               SYSCALL(fork, process_start),
                                               SYSCALL(vfork, start_process_in_place),
                                               SYSCALL(execve, replace_program),
                                               SYSCALL(socket, open_socket),
                                               SYSCALL(socketpair, open_socket),
                                               SYSCALL(pipe, open_pipe),
                                               SYSCALL(pipe2, open_pipe),
                                               SYSCALL(wait4, lack_children),
                                               // Callers do without these.
                                               SYSCALL(clone3, lack_call),
                                               SYSCALL(rseq, lack_call),
                                               SYSCALL(statx, lack_call),
                                               SYSCALL(faccessat2, lack_call),
                                               SYSCALL(arch_prctl, lack_call),
                                               SYSCALL(capget, lack_call),
                                               SYSCALL(pkey_alloc, lack_call),
                                               SYSCALL(getxattr, lack_attributes),
                                               SYSCALL(lgetxattr, lack_attributes),
                                               SYSCALL(fgetxattr, lack_attributes),
                                               SYSCALL(listxattr, lack_attributes),
                                               SYSCALL(llistxattr, lack_attributes),
                                               SYSCALL(flistxattr, lack_attributes),
                                               {0}};
