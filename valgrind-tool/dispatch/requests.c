#include "dispatch/requests.h"

#include "linux/descriptors.h"
#include "linux/faults.h"
#include "linux/process.h"
#include "linux/signals.h"
#include "memory/access.h"
#include "memory/blocks.h"
#include "memory/claims.h"
#include "memory/mapped.h"
#include "memory/surroundings.h"
#include "rank/contexts.h"
#include "rank/frames.h"
#include "rank/shadow.h"
#include "rank/tracked.h"
#include "snapshot/snapshots.h"
#include "step/output.h"
#include "step/sparse.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/touches.h"
#include "step/verdicts.h"
#include "threads/atomics.h"
#include "threads/scheduler.h"
#include "threads/spins.h"
#include "threads/study.h"
#include "world/clocks.h"
#include "world/fill.h"

static size_t last_record; // its offset in the output
static enum record_kind last_kind;
static bool retranslates;

static long on_aislinn_boot(const struct guest_places *places) {
  static bool has_started;
  if (!rank->repeats_syscall) {
    frames_boot();
    descriptors_boot();
    rank_boot(places, frames_top());
    access_boot();
    output_record(RECORD_START);
    step_suspend_in_syscall();
    return ELSEWHERE;
  }
  struct offer offer = {*(const struct start_reply *)step_reply(sizeof offer.identity), channel->rules};
  if (step_reply_left()) offer.rules = *(const struct rules *)step_reply(sizeof offer.rules);
  rank_start(&offer);
  // The rest of the reply is the rank's own, and so is its sequence of branches.
  if (step_reply_left() || channel->branches != BRANCHES_IGNORE) host_world();
  if (fill_byte() != channel->rules.fill) frames_refill();
  if (!has_started) retranslates = true;
  has_started = true;
  return 0;
}

static long on_guest_identity(void) {
  struct start_reply identity = host_world()->identity;
  return (long)((uint64_t)identity.size << 32 | (uint32_t)identity.rank);
}

static long on_guest_at_exit(Addr hook) {
  rank->exit_hook = hook;
  return 0;
}

static long note_emitted(Addr start, size_t size) {
  if (!rank->regions) return 0;
  touches_note(start, size, false);
  touches_precede(last_record);
  return 0;
}

static long on_guest_append(const void *bytes, size_t size) {
  output_append(bytes, size);
  return note_emitted((Addr)bytes, size);
}

static long on_guest_sparse_fields(Addr start, size_t size) {
  sparse_add_fields(start, size);
  return note_emitted(start, size);
}

static long on_guest_field(const void *bytes, size_t size) {
  output_field(NULL, 0);
  return on_guest_append(bytes, size);
}

static long on_guest_record(enum record_kind kind, const struct guest_field *fields, size_t count) {
  touches_report();
  last_record = output_size();
  output_record(last_kind = kind);
  for (size_t i = 0; i < count; i++) on_guest_field(fields[i].bytes, fields[i].size);
  return 0;
}

static long on_guest_site(const void *call, size_t size) {
  touches_report();
  stacks_add_site(call, size);
  if (size) claims_ask_exposed();
  return 0;
}

static long on_guest_site_again(const void *call, size_t size) {
  touches_report();
  stacks_add_site(call, size);
  output_field("", 1);
  claims_ask_exposed();
  return 0;
}

static long on_guest_stack_field(uint64_t stack) {
  stacks_add_field(stack);
  return 0;
}

static long on_guest_surroundings(const struct buffer_head *head, const struct buffer_run *runs, size_t run_count) {
  surroundings_add(head, runs, run_count);
  return 0;
}

static long on_guest_expect_choice(void) {
  blocks_empty_quarantine();
  rank->arena = 0;
  return 0;
}

static long on_guest_choose_arena(uint32_t arena) {
  rank->arena = arena;
  return 0;
}

static long on_guest_wait(void) {
  touches_precede(last_record);
  touches_report();
  if (last_kind == RECORD_EXIT || last_kind == RECORD_DEAD || last_kind == RECORD_UNDECIDED) {
    step_end_rank();
    return ELSEWHERE;
  }
  if (clocks_timer_left()) step_note_bound(BOUND_WAITING_TIMER);
  rank->known.still_readings = 0;
  if (channel->self_check) {
    blocks_verify();
    claims_verify();
  }
  machine_return();
  if (rank->threads)
    scheduler_wait(last_kind != RECORD_PAUSE);
  else
    step_suspend();
  return ELSEWHERE;
}

static long on_guest_thread(void) {
  return (long)((uint64_t)contexts_company() << 32 | rank->running);
}

static long on_guest_enter_call(enum call_manner manner) {
  machine_return();
  scheduler_enter_call(manner);
  return ELSEWHERE;
}

static long on_guest_leave_call(bool gives_way) {
  machine_return();
  scheduler_leave_call(gives_way);
  return ELSEWHERE;
}

static long on_guest_take_thread_start(void) {
  uint64_t stack = rank->thread_start;
  rank->thread_start = 0;
  return (long)stack;
}

// The library has checked the range before, but the program may have unmapped it since.
static void *writable(Addr start, size_t size) {
  if (mapped_length(start, size, true) < size) access_report(start, size, true);
  return snapshots_edit((void *)start, size);
}

static long on_guest_take_untracked(Addr into, size_t size) {
  const void *bytes = step_reply(size);
  if (into) bytes_copy(writable(into, size), bytes, size);
  return 0;
}

static long on_guest_take(Addr into, size_t size) {
  on_guest_take_untracked(into, size);
  if (into && rank->regions) touches_note(into, size, true);
  return 0;
}

static long on_guest_allocate(size_t size) {
  const struct block *block = heap_allocate(&rank->library_heap, size, HEAP_UNIT);
  return block ? (long)block_start(block) : 0;
}

static long on_guest_free(Addr address) {
  struct block *block = heap_find(&rank->library_heap, address);
  if (!address) return 0;
  ASSERT(block && block_start(block) == address);
  claims_check_loss(block_start(block), block->size, block);
  heap_release(&rank->library_heap, block);
  return 0;
}

static long on_guest_check(Addr start, size_t size, bool store, struct guest_verdict *verdict) {
  struct guest_verdict unwanted;
  return access_check(start, size, store, verdict ? &EDIT(*verdict) : &unwanted);
}

static long on_guest_own(uint32_t owner, Addr start, size_t size, bool exclusive, const char *label, uint64_t stack) {
  claims_own(owner, (struct claim){start, size, .label = label, .stack = stack, .exclusive = exclusive});
  return 0;
}

static long on_guest_disown(uint32_t owner) {
  claims_disown(owner);
  return 0;
}

static long on_guest_track(uint32_t region, Addr start, size_t size, uint64_t stack) {
  bool was_lazy = tracked_lazily;
  claims_track(region, (struct claim){start, size, .stack = stack});
  if (!shadow_tracks_loads || tracked_lazily != was_lazy) retranslates = true;
  shadow_tracks_loads = true;
  return 0;
}

static long on_guest_mirror(uint32_t region) {
  if (!study_know(TOPIC_ATOMICS)) return ELSEWHERE;
  claims_mirror(region);
  retranslates = spins_watch();
  retranslates |= atomics_watch();
  return 0;
}

static long on_guest_take_loss(struct guest_loss *loss) {
  return claims_take_loss(loss);
}

static long on_guest_untrack(uint32_t region) {
  claims_untrack(region);
  return 0;
}

static long on_guest_find_unwritten(const uint8_t *bytes, size_t size, size_t width) {
  uint8_t fill = fill_byte();
  if (!fill) return (long)size; // zeros are ordinary data
  for (size_t offset = 0; width && offset + width <= size; offset += width)
    if (bytes[offset] == fill && bytes_all(bytes + offset, fill, width)) return (long)offset;
  bool ends_with_zero = width && size >= width && bytes_all(bytes + size - width, 0, width);
  if (ends_with_zero && blocks_may_be_unfilled((Addr)bytes + size - 1)) step_note_bound(BOUND_UNFILLED);
  return (long)size;
}

static long on_guest_forget(Addr start, size_t size) {
  bytes_fill(writable(start, size), fill_byte(), size);
  return 0;
}

static long on_guest_set_aside(Addr start, size_t size) {
  output_append(writable(start, size), size);
  return on_guest_forget(start, size);
}

static long on_guest_clock_advance(uint64_t nanoseconds) {
  clocks_advance(nanoseconds);
  return 0;
}

static long on_guest_clock_was_read(void) {
  return clocks_were_read();
}

// NumPy tests the floating-point flags around each operation. To learn that later would cost all translations.
static long on_guest_python(const struct python_state *state) {
  guest.tests_float_flags = true;
  rank->python = state;
  return 0;
}

static long on_malloc(size_t size) {
  return (long)blocks_malloc(size, HEAP_UNIT);
}

static long on_memalign(size_t alignment, size_t size) {
  return (long)blocks_malloc(size, alignment);
}

static long on_free(Addr address) {
  blocks_free(address);
  return 0;
}

// Libraries stay loaded, as POSIX allows: their mappings are shared by all the states of a worker.
static long on_dlclose(void) {
  step_note_bound(BOUND_KEPT_LIBRARY);
  return 0;
}

static long on_aislinn_assertion(const char *condition) {
  verdicts_finding(FINDING_ASSERTION, "assertion failed: %s", condition);
  verdicts_die();
}

#define on_guest_fail base_break
#define on_guest_take_back on_guest_take_untracked
#define on_guest_stack stacks_remember
#define on_guest_python_stack stacks_remember_places
#define on_guest_clock_read clocks_read
#define on_calloc blocks_calloc
#define on_realloc blocks_realloc
#define on_malloc_usable_size blocks_usable_size
#define on_aislinn_fault faults_handle
#define on_aislinn_signal_return signals_return
#define on_aislinn_exit process_finish

static syscall_handler *const handlers[] = {
#define REQUEST(name) (syscall_handler *)on_##name,
#include "guest/requests.def"
};

syscall_handler *requests_handler(long number) {
  size_t index = (size_t)number - FIRST_REQUEST;
  return index < COUNT(handlers) ? handlers[index] : NULL;
}

bool requests_serve(syscall_handler *handler) {
  retranslates = false;
  if (!handlers_run(handler)) return false;
  if (retranslates)
    machine_name_stale_code(0, SHADOW_ZONE);
  else
    machine_return();
  return retranslates;
}
