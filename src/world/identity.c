#include "world/identity.h"

#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "protocol/files.h"
#include "world/numbers.h"

enum { USUAL_PRIORITY = 20 };

long identity_process(void) {
  return FIRST_PROCESS_ID + host_world()->identity.rank;
}

static long parent_id(void) {
  return PARENT_PROCESS_ID;
}

// Returns the end.
static char *write_number(char *text, int number) {
  if (number >= 10) text = write_number(text, number / 10);
  *text = (char)('0' + number % 10);
  return text + 1;
}

static long get_names(uintptr_t address) {
  struct utsname *names = &STORE(struct utsname, address);
  host_ask_linux(SYS_uname, address);
  __builtin_memset(names->nodename, 0, sizeof names->nodename);
  __builtin_memcpy(names->nodename, "node", sizeof "node");
  const struct world *world = host_world();
  write_number(names->nodename + sizeof "node" - 1,
               rules_node_of(&world->rules, world->identity.rank, world->identity.size));
  host_note_names();
  return 0;
}

static long get_system(uintptr_t info) {
  struct sysinfo *system = __builtin_memset(&STORE(struct sysinfo, info), 0, sizeof *system);
  system->totalram = system->freeram = 16UL << 30;
  system->procs = system->mem_unit = 1;
  return 0;
}

// A processor for each thread of a team.
static long get_affinity(int process, size_t size, uintptr_t set) {
  (void)process;
  uint64_t processors = host_common_rules()->threads, words = (processors + 63) / 64;
  if (size < words * sizeof(uint64_t)) return -EINVAL;
  for (uint64_t i = 0; i < words; i++)
    STORE(uint64_t, set + i * sizeof(uint64_t)) = UINT64_MAX >> (64 - least(processors - 64 * i, 64));
  return (long)(words * sizeof(uint64_t));
}

static long get_priority(void) {
  return USUAL_PRIORITY;
}

static long get_processor(uintptr_t processor, uintptr_t node) {
  if (processor) STORE(unsigned, processor) = 0;
  if (node) STORE(unsigned, node) = 0;
  return 0;
}

static long change_nothing(void) {
  return 0;
}

static long get_scheduling_priority(int process, uintptr_t priority) {
  (void)process;
  STORE(int, priority) = 0;
  return 0;
}

static long ask_linux_for_least_priority(uintptr_t policy) {
  return host_ask_linux(SYS_sched_get_priority_min, policy);
}

static long ask_linux_for_most_priority(uintptr_t policy) {
  return host_ask_linux(SYS_sched_get_priority_max, policy);
}

static long lack_call(void) {
  return -ENOSYS;
}

const struct syscall_row identity_syscalls[] = {SYSCALL(getppid, parent_id),
                                                SYSCALL(getpgrp, parent_id),
                                                SYSCALL(getpgid, parent_id),
                                                SYSCALL(getsid, parent_id),
                                                SYSCALL(uname, get_names),
                                                SYSCALL(sysinfo, get_system),
                                                SYSCALL(sched_getaffinity, get_affinity),
                                                SYSCALL(sched_setaffinity, change_nothing),
                                                SYSCALL(getpriority, get_priority),
                                                SYSCALL(setpriority, change_nothing),
                                                SYSCALL(getcpu, get_processor),
                                                SYSCALL(sched_getscheduler, change_nothing),
                                                SYSCALL(sched_setscheduler, change_nothing),
                                                SYSCALL(sched_getparam, get_scheduling_priority),
                                                SYSCALL(sched_setparam, change_nothing),
                                                SYSCALL(sched_get_priority_min, ask_linux_for_least_priority),
                                                SYSCALL(sched_get_priority_max, ask_linux_for_most_priority),
                                                SYSCALL(personality, change_nothing),
                                                // As on a kernel without NUMA or counters. Callers do without these.
                                                SYSCALL(get_mempolicy, lack_call),
                                                SYSCALL(set_mempolicy, lack_call),
                                                SYSCALL(mbind, lack_call),
                                                SYSCALL(move_pages, lack_call),
                                                SYSCALL(migrate_pages, lack_call),
                                                SYSCALL(perf_event_open, lack_call),
                                                SYSCALL(membarrier, lack_call),
                                                SYSCALL(sched_getattr, lack_call),
                                                {0}};
