// The functions of protocol/guest.h. Records go nowhere, apart from the text of findings, and nothing is watched.
#include "protocol/guest.h"

#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#include "protocol/python.h"
#include "replay/heap.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "replay/turns.h"
#include "world/clocks.h"
#include "world/fill.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { MESSAGE_FIELD = 1, NULL_PAGE = 4096 };

static struct {
  enum record_kind kind;
  size_t fields;
} record;
static bool has_new_call;
static char *message;
static size_t message_size;
static guest_exit_hook *exit_hook;

struct start_reply guest_identity(void) {
  return host_world()->identity;
}

const struct rules *guest_rules(void) {
  return &host_world()->rules;
}

static void run_exit_hook(int status, void *unused) {
  if (!status) exit_hook(0, "");
}

// The library's constructor calls this, before the C library registers the destructors, which therefore run earlier.
void guest_at_exit(guest_exit_hook *hook) {
  exit_hook = hook;
  on_exit(run_exit_hook, NULL);
}

void guest_fail(const char *condition, const char *file, int line) {
  replay_say("ERROR", "internal error: %s:%d: assertion `%s' failed", file, line, condition);
  abort();
}

void guest_append(const void *bytes, size_t size) {
  bool is_message = record.kind == RECORD_FINDING && record.fields == MESSAGE_FIELD + 1;
  if (!is_message || !size) return;
  message = __libc_realloc(message, message_size + size);
  if (!message) replay_fail("keep the message of a finding");
  memcpy(message + message_size, bytes, size);
  message_size += size;
}

void guest_field(const void *bytes, size_t size) {
  if (message_size) replay_say("INFO", "%.*s", (int)message_size, message);
  message_size = 0;
  record.fields++;
  guest_append(bytes, size);
}

void guest_record(enum record_kind kind, const struct guest_field *fields, size_t count) {
  record.kind = kind;
  record.fields = 0;
  for (size_t i = 0; i < count; i++) guest_field(fields[i].bytes, fields[i].size);
  if (kind == RECORD_BUFFER || kind == RECORD_BOUND || !has_new_call) return;
  has_new_call = false;
  if (kind != RECORD_SITE) aislinn_replay_call();
}

void guest_site(const void *call, size_t size) {
  has_new_call = size > 0;
}

void guest_site_again(const void *call, size_t size) {
  guest_site(call, size);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *name) {
  *(uint64_t *)name = scramble(*(uint64_t *)name + _Unwind_GetIP(frame));
  return _URC_NO_REASON;
}

// Never 0, which stands for no stack.
uint64_t guest_stack(void) {
  uint64_t name = 0;
  _Unwind_Backtrace(add_frame, &name);
  return name | 1UL << 63;
}

void guest_wait(void) {
  if (record.kind == RECORD_UNDECIDED) replay_stop("this call can't be checked");
  enum record_kind kind = record.kind; // other threads will make records meanwhile
  host_world()->still_readings = 0;
  bool erred = kind == RECORD_DEAD || kind == RECORD_PAUSE;
  if ((erred || turns_pass(TURN_CALL)) && recording_advance(kind)) return;
  replay_stop(erred ? "it has made an error" : "the schedule ends while it is in this MPI call");
}

void guest_take(void *into, size_t size) {
  const void *bytes = recording_take(size);
  if (into) memcpy(into, bytes, size);
}

void guest_take_untracked(void *into, size_t size) {
  guest_take(into, size);
}

void guest_take_back(void *into, size_t size) {
  (void)into;
  guest_take(NULL, size);
}

void *guest_allocate(size_t size) {
  return __libc_calloc(1, size);
}

void guest_free(void *block) {
  __libc_free(block);
}

bool guest_check(const void *address, size_t size, bool store, struct guest_verdict *verdict) {
  if (!size || (uintptr_t)address >= NULL_PAGE) return true;
  if (verdict) *verdict = (struct guest_verdict){GUEST_UNMAPPED, .address = (uintptr_t)address};
  return false;
}

bool guest_take_loss(struct guest_loss *loss) {
  return false;
}

size_t guest_find_unwritten(const void *address, size_t size, size_t width) {
  return size;
}

void guest_forget(void *address, size_t size) {
  memset(address, fill_byte(), size);
}

uint64_t guest_clock_read(void) {
  return clocks_read();
}

void guest_clock_advance(uint64_t nanoseconds) {
  clocks_advance(nanoseconds);
}

bool guest_clock_was_read(void) {
  return clocks_were_read();
}

uint64_t guest_python_stack(const struct python_place *places, size_t count) {
  return guest_stack();
}

void guest_python(const struct python_state *state) {}
void guest_stack_field(uint64_t stack) {}
void guest_sparse_fields(const void *bytes, size_t size) {}
void guest_expect_choice(void) {}

void guest_choose_arena(uint32_t arena) {
  (void)arena;
}
void guest_surroundings(const struct buffer_head *head, const struct buffer_run *runs, size_t run_count) {}
void guest_set_aside(void *bytes, size_t size) {}
void guest_own(uint32_t owner, const void *address, size_t size, bool exclusive, const char *label, uint64_t stack) {}
void guest_disown(uint32_t owner) {}
