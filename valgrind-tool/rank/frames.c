#include "rank/frames.h"

#include <pub_tool_machine.h>

#include "amd64/machine.h"
#include "base/core.h"
#include "rank/rank.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"
#include "world/fill.h"

// Deeper down, the dead stack holds zeros, which take no memory.
enum { POISONED_DEPTH = 1 << 20, POISONED_IN_THREAD = 32 << 10 };

enum { UNUSABLE = 2 * PAGE }; // at the bottom: Valgrind keeps them as a guard

Addr frames_lowest, frames_marked;
static Addr mapped;        // the lowest that any rank in this worker has had as its bottom
static struct stack first; // its bottom is the rank's
static Addr first_poisoned;
static Addr bottom, poisoned, base, top; // of the running thread
static Addr dead_at_start;               // of the step: all was clear below

void frames_init(void) {
  first.base = base = VG_(get_SP)(THE_THREAD);
  first.top = top = round_up(VG_(thread_get_stack_max)(THE_THREAD), PAGE);
  mapped = EDIT(rank->stack_bottom) = top;
  EDIT(rank->stack_limit) = channel->stack_size;
  EDIT(rank->hard_stack_limit) = rank_is_of_first_edition() ? channel->stack_size : channel->hard_stack_limit;
  frames_allow(channel->stack_size);
  first_poisoned = poisoned = most(base - POISONED_DEPTH, rank->stack_bottom);
}

void frames_allow(size_t size) {
  Addr lowest = first.top - round_up(least(size, MOST_STACK), PAGE) + UNUSABLE;
  rank->stack_bottom = least(rank->stack_bottom, lowest);
  if (top == first.top) bottom = rank->stack_bottom;
  if (lowest >= mapped) return;
  if (!VG_(extend_stack)(THE_THREAD, lowest)) base_fail("cannot map a stack of %lu bytes", first.top - lowest);
  shadow_cover(lowest, mapped);
  mapped = lowest;
}

size_t frames_size(void) {
  return first.top - rank->stack_bottom + UNUSABLE;
}

static Addr poisoned_in(struct stack stack) {
  return most(stack.base - POISONED_IN_THREAD, stack.bottom);
}

void frames_prepare(struct stack stack) {
  snapshots_fill(poisoned_in(stack), fill_byte(), stack.base - poisoned_in(stack));
}

struct stack frames_of_first_thread(void) {
  return (struct stack){rank->stack_bottom, first.base, first.top};
}

void frames_boot(void) {
  bytes_fill((void *)poisoned, fill_byte(), machine_sp() - poisoned);
  frames_lowest = machine_sp();
}

void frames_refill(void) {
  snapshots_fill(poisoned, fill_byte(), machine_sp() - poisoned);
}

void frames_begin_step(void) {
  struct stack stack = rank->thread_stack.top ? rank->thread_stack : frames_of_first_thread();
  bottom = stack.bottom;
  base = stack.base;
  top = stack.top;
  poisoned = top == first.top ? first_poisoned : poisoned_in(stack);
  frames_lowest = machine_sp();
  frames_marked = top;
  dead_at_start = machine_sp() - RED_ZONE;
}

// A stack of the program's own lies lower than the real one, and so comes here each time.
bool frames_mark(Addr sp) {
  if (sp < VALGRIND_ZONE && !is_between(sp, bottom, top)) {
    snapshots_edit((void *)(sp - FRAMES_REACH), 2 * FRAMES_REACH + WIDEST_ACCESS);
    return true;
  }
  if (sp < bottom + FRAMES_REACH) return false;
  Addr end = least(frames_marked + FRAMES_REACH, top);
  frames_marked = most(sp - PAGE, bottom + FRAMES_REACH);
  snapshots_edit((void *)(frames_marked - FRAMES_REACH), end - frames_marked + FRAMES_REACH);
  return true;
}

Addr frames_bottom(void) {
  return bottom;
}

Addr frames_top(void) {
  return top;
}

Addr frames_base(void) {
  return base;
}

// Most of a large frame is often left alone. A store can reach into the page after the one that it marks.
static void poison(Addr start, Addr end) {
  if (end - start <= PAGE_BYTES) {
    bytes_fill(snapshots_edit((void *)start, end - start), fill_byte(), end - start);
    return;
  }
  for (Addr next; start < end; start = next) {
    size_t page = start >> PAGE_BITS;
    next = least(end, (page + 1) << PAGE_BITS);
    if (next > dead_at_start || snapshots_dirty[page] || snapshots_dirty[page - 1])
      snapshots_fill(start, fill_byte(), next - start);
  }
}

// A program that switches stacks may keep live ones inside its main stack, so nothing is cleared for it.
void frames_clear_below(Addr address) {
  if (!booted || rank->switches_stacks || !is_between(address, bottom, top)) return;
  Addr start = least(frames_lowest, address) - RED_ZONE;
  frames_lowest = address;
  if (start < poisoned) {
    start = most(start, bottom);
    snapshots_fill(start, 0, least(poisoned, address) - start);
    start = least(poisoned, address);
  }
  poison(start, address);
}

void frames_end_step(Addr live) {
  if (frames_marked < top) frames_lowest = least(frames_lowest, frames_marked - FRAMES_REACH);
  frames_clear_below(live);
}
