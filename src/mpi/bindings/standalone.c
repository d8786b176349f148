// The functions of guest.h for a program that runs by itself, as the only rank. The checker and the replay preload
// their own. Nothing watches the program's memory here.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mpi/bindings/entry_point.h"
#include "mpi/calls/library.h"
#include "mpi/standalone/alone.h"
#include "mpi/standalone/failure.h"
#include "mpi/standalone/mailbox.h"
#include "mpi/standalone/patience.h"
#include "protocol/functions.h"
#include "support/invariant.h"

enum { NULL_PAGE = 4096, STATUS_MASK = 0xff };

static struct record *open_record; // NULL also while one is being skipped
static struct record *reply;
static size_t taken;

static guest_exit_hook *exit_hook;
static pid_t process; // that has initialised MPI
static bool has_exited_well, has_run_destructors;

// Each process would take itself for the whole job, and the tests of all would seem to pass.
static void refuse_other_launchers(void) {
  static const char *const sizes[] = {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE"};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    const char *size = getenv(sizes[i]);
    if (size && atoi(size) > 1)
      failure_stop(FAILED_TO_START,
                   "this program has Aislinn's MPI library, but another library's mpiexec has started it (%s is %s). "
                   "To check it:\n    aislinn -p=%s %s",
                   sizes[i], size, size, program_invocation_name);
  }
}

EXPORTED struct start_reply guest_identity(void) {
  refuse_other_launchers();
  library.is_alone = true;
  if (!process) process = getpid();
  return (struct start_reply){.rank = 0, .size = 1};
}

EXPORTED const struct rules *guest_rules(void) {
  static struct rules rules;
  if (!rules.edition) rules = rules_of_edition(LATEST_EDITION);
  return &rules;
}

EXPORTED void guest_fail(const char *condition, const char *file, int line) {
  failure_stop(FAILED_BY_LIMIT, "internal error of Aislinn at %s:%d: '%s' does not hold", file, line, condition);
}

// A record is whole when the next begins, or when the rank waits.
static struct record *close_record(void) {
  struct record *record = open_record;
  open_record = NULL;
  return record ? alone_act(record) : NULL;
}

// As in any library, the code is the exit status.
static void abort_if_asked(enum record_kind kind, const struct guest_field *fields) {
  if (kind != RECORD_FINDING || ((const struct finding_head *)fields->bytes)->kind != FINDING_MPI_ABORT) return;
  const struct call *call = (const struct call *)current->call;
  int code = (int)call->values[function_value_count(call->function) - 1];
  failure_stop(code & STATUS_MASK ? code & STATUS_MASK : FAILED_BY_MISTAKE,
               "MPI_Abort: the program gives up with error code %d", code);
}

EXPORTED void guest_record(enum record_kind kind, const struct guest_field *fields, size_t count) {
  if (!alone_needs(kind)) {
    guest_site(NULL, 0);
    return;
  }
  close_record();
  abort_if_asked(kind, fields);
  open_record = record_new(kind, current ? entry_name() : NULL);
  for (size_t i = 0; i < count; i++) guest_field(fields[i].bytes, fields[i].size);
}

EXPORTED void guest_field(const void *bytes, size_t size) {
  if (open_record) record_add_field(open_record);
  guest_append(bytes, size);
}

EXPORTED void guest_append(const void *bytes, size_t size) {
  if (open_record) record_append(open_record, bytes, size);
}

EXPORTED void guest_wait(void) {
  record_free(reply);
  reply = NULL;
  reply = close_record();
  assert(reply);
  taken = 0;
}

EXPORTED void guest_take(void *into, size_t size) {
  assert(size <= reply->size - taken);
  if (into) memcpy(into, reply->bytes + taken, size);
  taken += size;
}

EXPORTED void guest_take_untracked(void *into, size_t size) {
  guest_take(into, size);
}

// Destructors come before the C library's last exit handler, or after it if the library was loaded by dlopen. A child
// of fork has no duties.
static void finish_if_last(void) {
  if (!has_exited_well || !has_run_destructors || process != getpid()) return;
  exit_hook(0, NULL);
  close_record();
  mailbox_check_empty();
}

static void note_exit(int status, void *unused) {
  (void)unused;
  has_exited_well = !status;
  finish_if_last();
}

__attribute__((destructor)) static void note_destruction(void) {
  has_run_destructors = true;
  finish_if_last();
}

EXPORTED void guest_at_exit(guest_exit_hook *hook) {
  exit_hook = hook;
  on_exit(note_exit, NULL);
}

EXPORTED void *guest_allocate(size_t size) {
  return calloc(1, size);
}

EXPORTED void guest_free(void *block) {
  free(block);
}

EXPORTED uint64_t guest_clock_read(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  patience_renew();
  return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

EXPORTED void guest_site(const void *call, size_t size) {
  close_record();
}

EXPORTED void guest_site_again(const void *call, size_t size) {
  close_record();
}

EXPORTED bool guest_check(const void *address, size_t size, bool store, struct guest_verdict *verdict) {
  if (!size || (uintptr_t)address >= NULL_PAGE) return true;
  if (verdict) *verdict = (struct guest_verdict){GUEST_UNMAPPED, .address = (uintptr_t)address};
  return false;
}

// 0 would stand for no stack.
EXPORTED uint64_t guest_stack(void) {
  return 1;
}

EXPORTED size_t guest_find_unwritten(const void *address, size_t size, size_t width) {
  return size;
}

EXPORTED bool guest_take_loss(struct guest_loss *loss) {
  return false;
}

EXPORTED bool guest_clock_was_read(void) {
  return false;
}

// clang-format off
EXPORTED void guest_sparse_fields(const void *bytes, size_t size) {}
EXPORTED void guest_stack_field(uint64_t stack) {}
EXPORTED void guest_surroundings(const struct buffer_head *head, const struct buffer_run *runs, size_t run_count) {}
EXPORTED void guest_expect_choice(void) {}

EXPORTED void guest_choose_arena(uint32_t arena) {}
EXPORTED bool guest_has_threads(void) { return false; }
EXPORTED struct guest_thread guest_thread(void) { return (struct guest_thread){0}; }
EXPORTED void guest_enter_call(enum call_manner manner) {}
EXPORTED void guest_leave_call(bool gives_way) {}
EXPORTED uint64_t guest_take_thread_start(void) { return 0; }
EXPORTED void guest_mirror(uint32_t region) {}
EXPORTED void guest_set_aside(void *bytes, size_t size) {}
EXPORTED void guest_take_back(void *into, size_t size) {}
EXPORTED void guest_own(uint32_t owner, const void *address, size_t size, bool exclusive, const char *label, uint64_t stack) {}
EXPORTED void guest_disown(uint32_t owner) {}
EXPORTED void guest_track(uint32_t region, const void *address, size_t size, uint64_t stack) {}
EXPORTED void guest_untrack(uint32_t region) {}
EXPORTED void guest_forget(void *address, size_t size) {}
EXPORTED void guest_clock_advance(uint64_t nanoseconds) {}
// clang-format on
