#include "step.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include "checks.h"
#include "frames.h"
#include "machine.h"
#include "output.h"
#include "ranks/worker.h"
#include "snapshots.h"
#include "verdicts.h"

struct profile_head step_profile;

static registers *const saved = RANK_PART(PART_REGISTERS);
static uint32_t steps_begun;
static size_t reply_taken;
static bool abandoned, in_guest;

// Valgrind counts blocks anyway, to end its time slices.
static uint64_t blocks_before, blocks_at_step;
static int blocks_left_before;

static uint64_t blocks_run(void) {
  return blocks_before + (in_guest ? (uint64_t)(blocks_left_before - machine_blocks_left()) : 0);
}

static int yield(void) {
  return (int)machine_syscall(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
}

static void exchange(void) {
  if (turn_advance(&channel->finished))
    machine_syscall(SYS_futex, (Addr)&channel->finished.count, FUTEX_WAKE, 1, 0, 0, 0);
  if (!turn_passes_soon(&channel->begun, steps_begun, yield)) {
    turn_set_awaited(&channel->begun, true);
    while (!turn_has_passed(&channel->begun, steps_begun))
      machine_syscall(SYS_futex, (Addr)&channel->begun.count, FUTEX_WAIT, steps_begun, 0, 0, 0);
    turn_set_awaited(&channel->begun, false);
  }
  steps_begun++;
}

static void begin(void) {
  const uint32_t *releases = (const uint32_t *)((char *)channel + CHANNEL_RELEASES);
  snapshots_restore(channel->from);
  for (uint32_t i = 0; i < channel->releases; i++) snapshots_release(releases[i]);
  snapshots_edit(rank, sizeof *rank);
  machine_load(saved);
  checks_reset();
  frames_begin_step();
  output_reset();
  step_profile = (struct profile_head){0};
  reply_taken = 0;
  abandoned = false;
  blocks_at_step = blocks_run();
}

static void finish(uint32_t snapshot) {
  if (channel->profile && steps_begun) {
    output_record(RECORD_PROFILE);
    output_field(&step_profile, sizeof step_profile);
  }
  channel->snapshot = snapshot;
  channel->work = blocks_run() - blocks_at_step;
  channel->memory = snapshots_memory();
  channel->records_size = output_size();
  exchange();
  begin();
}

static void save(Addr live_stack) {
  frames_clear_below(live_stack);
  for (size_t i = 0; i < COUNT(guest.last_printed); i++)
    if (*guest.last_printed[i]) EDIT(*guest.last_printed[i]) = 0;
  machine_save(&EDIT(*saved));
  hash128 hash;
  uint32_t snapshot = snapshots_take(&hash);
  bytes_copy(channel->hash, &hash, sizeof hash);
  finish(snapshot);
}

void step_suspend(void) {
  machine_clear_scratch();
  save(machine_sp());
}

void step_suspend_in_syscall(void) {
  rank->repeats_syscall = true;
  machine_set_pc(machine_pc() - SYSCALL_LENGTH);
  save(machine_sp() - RED_ZONE);
}

void step_end_rank(void) {
  finish(NO_SNAPSHOT);
}

void step_abandon(void) {
  if (!booted) base_fail("the program fails while it is being loaded");
  abandoned = true;
  __builtin_trap();
}

bool step_is_abandoned(void) {
  return abandoned;
}

const void *step_reply(size_t size) {
  if (size > channel->reply_size - reply_taken)
    verdicts_undecided("uses a file or waits inside a function that MPI has called back");
  reply_taken += size;
  return (char *)channel + CHANNEL_REPLY + reply_taken - size;
}

void step_enter_guest(ThreadId thread, ULong blocks) {
  (void)thread;
  blocks_before = blocks;
  in_guest = true;
  if (cpu) blocks_left_before = machine_blocks_left();
}

// The step's records go, since the last may be half written.
static bool emit_interruption(void) {
  if (abandoned || !__atomic_load_n(&channel->interrupt, __ATOMIC_RELAXED)) return false;
  output_reset();
  verdicts_emit_undecided("was still computing");
  return true;
}

void step_heed_interrupt(void) {
  if (emit_interruption()) step_abandon();
}

// At the end of a time slice the guest is between two blocks, so its registers can be replaced.
void step_leave_guest(ThreadId thread, ULong blocks) {
  (void)thread;
  blocks_before = blocks;
  in_guest = false;
  if (booted && machine_blocks_left() < 0 && emit_interruption()) step_end_rank();
}
