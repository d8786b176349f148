#include "step/turns.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include "step/output.h"

static uint32_t begun; // steps
static size_t records_at;
static bool is_cut;

static const struct step_order *current_order(void) {
  return &channel->orders[begun % BATCH_STEPS].order;
}

static int yield(void) {
  return (int)base_syscall(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
}

static void await_task(void) {
  static struct backoff backoff;
  if (turn_passes_soon(&channel->given, begun, yield, &backoff)) return;
  while (!turn_has_passed(&channel->given, begun)) {
    turn_await(&channel->given);
    base_syscall(SYS_futex, (Addr)&channel->given.count, FUTEX_WAIT, begun, 0, 0, 0);
  }
  turn_stop_awaiting(&channel->given);
}

static void hand_over(struct step_outcome outcome) {
  channel->outcomes[begun % BATCH_STEPS].outcome = outcome;
  if (turn_advance(&channel->finished)) base_syscall(SYS_futex, (Addr)&channel->finished.count, FUTEX_WAKE, 1, 0, 0, 0);
  await_task();
  begun++;
  ASSERT(counter_read(&channel->given.count) - begun < BATCH_STEPS);
}

struct task turns_exchange(struct step_outcome outcome) {
  outcome.records_at = (uint32_t)records_at;
  outcome.is_cut = is_cut;
  hand_over(outcome);
  records_at += round_up(outcome.records_size, CACHE_LINE);
  while (current_order()->follows && records_at > BATCH_BYTES)
    hand_over((struct step_outcome){NO_SNAPSHOT, .is_cut = true});
  const struct step_order *order = current_order();
  ASSERT(order->reply_at + order->reply_size <= channel->area);
  if (!order->follows) records_at = 0;
  output_move(records_at);
  is_cut = false;
  return (struct task){.from = order->from,
                       .releases = (const uint32_t *)((char *)channel + CHANNEL_RELEASES),
                       .release_count = order->releases,
                       .reply = (const uint8_t *)channel + CHANNEL_REPLY(channel->area) + order->reply_at,
                       .reply_size = order->reply_size,
                       .compares = order->compares};
}

bool turns_interrupt(uint64_t work) {
  is_cut |= counter_read(&channel->interrupt) || (current_order()->most_work && work > current_order()->most_work);
  return is_cut;
}
