#include "step/computing.h"

#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/output.h"
#include "world/clocks.h"

static struct leap *taken; // in this step
static size_t count, room;

static uint64_t take_counted(void) {
  uint64_t leap = rank->known.rules.leap,
           leaps = leap ? machine_spares()->computed / COMPUTING_PER_NANOSECOND / leap : 0;
  if (!leaps) return 0;
  machine_spares()->computed = 0;
  return leap << (63 - __builtin_clzl(leaps));
}

uint64_t computing_take(void) {
  uint64_t time = booted ? rank->unread_time + take_counted() : 0;
  if (!time) return 0;
  if (count == room) taken = VG_(realloc)("aislinn.leaps", taken, (room = 2 * room + 16) * sizeof *taken);
  taken[count++] = (struct leap){rank->known.identity.rank, rank->known.clock, time};
  rank->unread_time = 0;
  return time;
}

// A clock that was never read stands still. And steps add up to a second at most, so that a loop which computes the
// same again and again, and never reads the clock, is still a cycle.
void computing_end_step(void) {
  uint64_t time = rank->known.clock ? take_counted() : 0;
  rank->unread_time = most(most(rank->unread_time, time), least(rank->unread_time + time, SECOND));
}

void computing_emit(void) {
  if (!count) return;
  output_record(RECORD_LEAPS);
  output_field(taken, count * sizeof *taken);
  count = 0;
}
