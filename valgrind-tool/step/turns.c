#include "step/turns.h"

#include <linux/futex.h>
#include <sys/syscall.h>

static uint32_t begun; // steps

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

struct task turns_exchange(struct step_outcome outcome) {
  channel->outcome = outcome;
  if (turn_advance(&channel->finished)) base_syscall(SYS_futex, (Addr)&channel->finished.count, FUTEX_WAKE, 1, 0, 0, 0);
  await_task();
  begun++;
  const struct step_order *order = &channel->order;
  ASSERT(counter_read(&channel->given.count) == begun && order->reply_size <= channel->area);
  return (struct task){.from = order->from,
                       .releases = (const uint32_t *)((char *)channel + CHANNEL_RELEASES),
                       .release_count = order->releases,
                       .reply = (const uint8_t *)channel + CHANNEL_REPLY(channel->area),
                       .reply_size = order->reply_size,
                       .compares = order->compares};
}

bool turns_interrupt(uint64_t work) {
  return counter_read(&channel->interrupt) || (channel->order.most_work && work > channel->order.most_work);
}
