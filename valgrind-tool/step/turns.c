#include "step/turns.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include "snapshot/snapshots.h"
#include "step/output.h"

enum { PATIENCE = 1 << 24 }; // the blocks that an errand may run while a step waits

static uint32_t steps_begun, errands_begun;
static struct errand *errand; // that is running
static bool dropped;

static int yield(void) {
  return (int)base_syscall(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
}

static void advance(struct turn *turn) {
  if (turn_advance(turn)) base_syscall(SYS_futex, (Addr)&turn->count, FUTEX_WAKE, 1, 0, 0, 0);
}

static void finish_errand(struct step_outcome outcome) {
  if (dropped || outcome.records_size > ERRAND_BYTES) {
    if (outcome.snapshot != NO_SNAPSHOT) snapshots_release(outcome.snapshot);
    outcome = (struct step_outcome){NO_SNAPSHOT, .records_size = ERRAND_DROPPED};
  } else {
    bytes_copy(errand->bytes, (char *)channel + CHANNEL_SCRATCH(channel->area), outcome.records_size);
  }
  errand->outcome = outcome;
  advance(&channel->errands_finished);
}

static void await_task(void) {
  static struct backoff backoff;
  uint32_t begun = steps_begun + errands_begun;
  if (turn_passes_soon(&channel->given, begun, yield, &backoff)) return;
  while (!turn_has_passed(&channel->given, begun)) {
    turn_await(&channel->given, begun + 1);
    base_syscall(SYS_futex, (Addr)&channel->given.count, FUTEX_WAIT, begun, 0, 0, 0);
  }
  turn_stop_awaiting(&channel->given);
}

static bool step_waits(void) {
  return counter_read(&channel->steps_given) != steps_begun;
}

static struct task task_of(const struct step_order *order, const void *releases, const void *reply) {
  ASSERT(order->reply_size <= (errand ? ERRAND_BYTES : channel->area) &&
         (!errand || order->releases <= ERRAND_RELEASES));
  return (struct task){order->from, releases, order->releases, reply, order->reply_size, order->compares};
}

struct task turns_exchange(struct step_outcome outcome) {
  if (errand) {
    finish_errand(outcome);
  } else {
    channel->outcome = outcome;
    advance(&channel->finished);
  }
  await_task();
  ASSERT(counter_read(&channel->steps_given) - steps_begun <= 1);
  ASSERT(counter_read(&channel->given.count) - steps_begun - errands_begun <= ERRANDS + 1);
  size_t area = channel->area;
  dropped = false;
  errand = step_waits() ? NULL : &channel->errands[errands_begun++ % ERRANDS];
  output_move(errand ? CHANNEL_SCRATCH(area) : CHANNEL_RECORDS(area));
  if (errand) return task_of(&errand->order, errand->releases, errand->bytes);
  steps_begun++;
  return task_of(&channel->order, (char *)channel + CHANNEL_RELEASES, (char *)channel + CHANNEL_REPLY(area));
}

bool turns_interrupt(uint64_t work) {
  dropped |= counter_read(&channel->interrupt) ||
             (errand ? work > PATIENCE && step_waits() : channel->order.most_work && work > channel->order.most_work);
  return dropped;
}
