#include "step/step.h"

#include "amd64/machine.h"
#include "rank/frames.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"
#include "step/branches.h"
#include "step/computing.h"
#include "step/differences.h"
#include "step/handovers.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/turns.h"
#include "step/verdicts.h"

struct profile_head step_profile;

static registers *const saved = RANK_PART(PART_REGISTERS);
static struct task task; // zeroed during the boot
static size_t reply_taken;
static bool in_guest;
static uint64_t bounds[BOUND_KINDS]; // the stack of each that this step has met
static bool has_bounds;

// Valgrind counts blocks anyway, to end its time slices.
static uint64_t blocks_before, blocks_at_step;
static int blocks_left_before;

static uint64_t blocks_run(void) {
  return blocks_before + (in_guest ? (uint64_t)(blocks_left_before - machine_blocks_left()) : 0);
}

static void restore(void) {
  __builtin_prefetch(task.reply);
  __builtin_prefetch(task.releases);
  snapshots_restore(task.from);
  for (size_t i = 0; i < task.release_count; i++) snapshots_release(task.releases[i]);
  snapshots_edit(rank, sizeof *rank);
  machine_load(saved);
  shadow_load_constants();
  frames_begin_step();
  stacks_begin_step();
  output_reset();
}

static void begin(void) {
  for (restore(); task.compares; restore()) {
    differences_emit(*(const uint32_t *)task.reply);
    task = turns_exchange((struct step_outcome){NO_SNAPSHOT, .records_size = output_size()});
  }
  branches_begin_step(task.reply_size);
  step_profile = (struct profile_head){0};
  reply_taken = 0;
  handovers_begin_step();
  if (rank->is_anonymous) rank_offer(step_reply(sizeof(struct offer)));
  if (rank->running == NO_THREAD) handovers_resume(*(const uint32_t *)step_reply(sizeof(uint32_t)));
  verdicts_abandoned = false;
  blocks_at_step = blocks_run();
}

void step_note_bound(enum bound_kind kind) {
  if (booted && !bounds[kind]) bounds[kind] = stacks_remember();
  has_bounds = true;
}

// They follow the call, since one may be met while a record is half written.
static void emit_bounds(void) {
  for (uint32_t kind = 0; kind < BOUND_KINDS; kind++) {
    if (!bounds[kind]) continue;
    output_record(RECORD_BOUND);
    output_field(&(struct bound_head){kind}, sizeof(struct bound_head));
    output_field(NULL, 0);
    stacks_add_field(bounds[kind]);
    bounds[kind] = 0;
  }
  has_bounds = false;
}

static void finish(uint32_t snapshot, hash128 hash) {
  bool reads_clock = bounds[BOUND_CLOCKS];
  x87_park(&rank->x87);
  if (has_bounds) emit_bounds();
  computing_emit();
  if (channel->profile && task.reply) {
    output_record(RECORD_PROFILE);
    output_field(&step_profile, sizeof step_profile);
  }
  task = turns_exchange((struct step_outcome){snapshot,
                                              rank->is_anonymous,
                                              reads_clock,
                                              step_profile.allocations > 0,
                                              {(uint64_t)hash, (uint64_t)(hash >> 64)},
                                              blocks_run() - blocks_at_step,
                                              snapshots_memory(),
                                              .records_size = output_size()});
  begin();
}

static struct fences fences(void) {
  if (rank_is_of_first_edition()) return FENCES_OPEN;
  return (struct fences){heap_reach(&rank->library_heap), heap_reach(&rank->program_heap)};
}

static void save(void) {
  for (size_t i = 0; i < COUNT(guest.last_printed); i++)
    if (*guest.last_printed[i]) EDIT(*guest.last_printed[i]) = 0;
  computing_end_step();
  x87_settle(&rank->x87);
  machine_save(&EDIT(*saved));
  hash128 hash;
  uint32_t snapshot = snapshots_take(rank->known.identity, fences(), &hash);
  finish(snapshot, hash);
}

void step_suspend(void) {
  machine_clear_scratch();
  frames_end_step(machine_sp());
  save();
}

void step_suspend_in_syscall(void) {
  rank->repeats_syscall = true;
  machine_set_pc(machine_pc() - SYSCALL_LENGTH);
  step_suspend_amid_code();
}

void step_suspend_amid_code(void) {
  frames_end_step(machine_sp() - RED_ZONE);
  save();
}

void step_suspend_between_turns(void) {
  ASSERT(rank->running == NO_THREAD);
  save();
}

void step_end_rank(void) {
  finish(NO_SNAPSHOT, 0);
}

size_t step_reply_left(void) {
  return task.reply_size - reply_taken;
}

const void *step_reply(size_t size) {
  if (size > step_reply_left()) verdicts_undecided("uses a file or waits inside a function that MPI has called back");
  reply_taken += size;
  return task.reply + reply_taken - size;
}

void step_enter_guest(ThreadId thread, ULong blocks) {
  (void)thread;
  blocks_before = blocks;
  in_guest = true;
  if (cpu) blocks_left_before = machine_blocks_left();
}

// The step's records go, since the last may be half written.
static bool emit_interruption(void) {
  if (verdicts_abandoned || !turns_interrupt(blocks_run() - blocks_at_step)) return false;
  output_reset();
  verdicts_emit_undecided("was still computing");
  return true;
}

void step_heed_interrupt(void) {
  if (emit_interruption()) verdicts_abandon();
}

// At the end of a time slice the guest is between two blocks, so its registers can be replaced.
void step_leave_guest(ThreadId thread, ULong blocks) {
  (void)thread;
  blocks_before = blocks;
  in_guest = false;
  x87_park(&rank->x87);
  if (booted && machine_blocks_left() < 0 && emit_interruption()) step_end_rank();
}
