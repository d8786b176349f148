#include "instrument/hooks.h"

#include <pub_tool_debuginfo.h>

#include "base/bytes.h"
#include "instrument/interruptions.h"
#include "memory/access.h"
#include "memory/code.h"
#include "memory/main_program.h"
#include "memory/mapped.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/computing.h"
#include "step/step.h"
#include "step/verdicts.h"
#include "threads/spans.h"

static void leave(Addr result) {
  machine_set_result(result);
  machine_return();
}

// A store of the hooked function counts as one of its caller.
static void *store(Addr start, size_t size) {
  bool by_program = snapshots_is_private(start) && code_owner(*(const Addr *)machine_sp()) == CODE_PROGRAM;
  computing_count(size / 2);
  return by_program ? access_store_by_program(start, size) : access_store(start, size);
}

static void move(Addr to, Addr from, size_t size) {
  const void *source = access_load(from, size);
  bytes_copy(store(to, size), source, size);
  leave(to);
}

static void move_to_end(Addr to, Addr from, size_t size) {
  move(to, from, size);
  machine_set_result(to + size);
}

static void fill(Addr to, uint8_t byte, size_t size) {
  bytes_fill(store(to, size), byte, size);
  leave(to);
}

static void check_room(size_t size, size_t room) {
  if (size <= room) return;
  verdicts_finding(FINDING_MEM_INVALID_WRITE, "write of %lu bytes to an object of %lu", size, room);
  verdicts_die();
}

static void move_within(Addr to, Addr from, size_t size, size_t room) {
  check_room(size, room);
  move(to, from, size);
}

static void fill_within(Addr to, uint8_t byte, size_t size, size_t room) {
  check_room(size, room);
  fill(to, byte, size);
}

static void searches_range(Addr start, uint8_t byte, size_t size) {
  access_scan(start, size, byte, byte);
}

static void reads_bounded_string(Addr start, size_t limit) {
  access_scan(start, limit, 0, 0);
}

static void reads_string(Addr start) {
  reads_bounded_string(start, SIZE_MAX);
}

static void searches_string(Addr start, uint8_t byte) {
  access_scan(start, SIZE_MAX, 0, byte);
}

static void reads_bounded_source(Addr to, Addr from, size_t limit) {
  (void)to;
  reads_bounded_string(from, limit);
}

static void reads_source(Addr to, Addr from) {
  reads_bounded_source(to, from, SIZE_MAX);
}

// Only the bytes up to the first difference count as read.
static void compare(const char *left, const char *right, size_t limit, bool strings) {
  size_t mapped = least(mapped_length((Addr)left, limit, false), mapped_length((Addr)right, limit, false)), equal = 0;
  while (equal < mapped && left[equal] == right[equal] && (left[equal] || !strings)) equal++;
  access_load((Addr)left, least(equal + 1, limit));
  access_load((Addr)right, least(equal + 1, limit));
}

static void compares_ranges(const char *left, const char *right, size_t size) {
  compare(left, right, size, false);
}

static void compares_bounded_strings(const char *left, const char *right, size_t limit) {
  compare(left, right, limit, true);
}

static void compares_strings(const char *left, const char *right) {
  compares_bounded_strings(left, right, SIZE_MAX);
}

// How far these functions read depends on more than is worth repeating here, so only what is certain counts.
static void reads_first_letter(Addr text) {
  if (!rank_is_of_first_edition()) access_load(text, 1);
}

static void reads_first_letters(Addr left, Addr right) {
  reads_first_letter(left);
  reads_first_letter(right);
}

static void switches_stacks(void) {
  step_note_bound(BOUND_OWN_STACKS);
  rank->switches_stacks = true;
}

static void keeps_own_data(void) {
  if (contexts_running()->is_pooled) EDIT(*contexts_running()).has_own_data = true;
}

static void *const handlers[] = {
#define HOOK(name, handler) (void *)handler,
    HOOKS(HOOK)
#undef HOOK
};

static bool replaces_function(const void *handler) {
  return handler == move || handler == move_to_end || handler == fill || handler == move_within ||
         handler == fill_within;
}

static bool is_named(const char *name, const char *wanted) {
  return starts_with(name, wanted) && (!name[VG_(strlen)(wanted)] || name[VG_(strlen)(wanted)] == '@');
}

// These need not be loaded at the boot, and may be linked statically, so they are known by name.
static void add_named(IRSB *block, const char *name, Addr pc) {
  if (starts_with(name, "_gfortran_set_args")) IR_CALL(block, main_program_start, mkIRExprVec_0());
  if ((starts_with(name, "GOMP_parallel") && !is_named(name, "GOMP_parallel_end")) ||
      is_named(name, "__kmpc_fork_call"))
    IR_CALL(block, spans_enter_region, mkIRExprVec_0());
  if (is_named(name, "GOMP_barrier") || is_named(name, "GOMP_loop_end") || is_named(name, "GOMP_sections_end") ||
      is_named(name, "__kmpc_barrier"))
    IR_CALL(block, spans_enter_barrier, mkIRExprVec_0());
#define LOCK(function)                                                                                                 \
  if (is_named(name, #function)) interruptions_add_lock(block, pc);
  LOCKING_FUNCTIONS(LOCK)
#undef LOCK
}

bool hooks_add(IRSB *block, Addr pc) {
  const HChar *name;
  if (VG_(get_fnname_if_entry)(VG_(current_DiEpoch)(), pc, &name)) add_named(block, name, pc);
  size_t hook = 0;
  while (hook < HOOK_COUNT && (Addr)guest.hooks[hook] != pc) hook++;
  if (hook == HOOK_COUNT) return false;
  const int offsets[] = {REGISTER(RDI), REGISTER(RSI), REGISTER(RDX), REGISTER(RCX)};
  IRExpr **arguments = mkIRExprVec_4(NULL, NULL, NULL, NULL);
  for (size_t i = 0; i < COUNT(offsets); i++) arguments[i] = ir_let(block, IRExpr_Get(offsets[i], Ity_I64));
  ir_call(block, "hook", handlers[hook], arguments);
  if (replaces_function(handlers[hook])) ir_follow_guest(block);
  return replaces_function(handlers[hook]);
}
