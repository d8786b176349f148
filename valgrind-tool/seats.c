#include "seats.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include "machine.h"

#define HEAP_SIZE (DLOPEN_ZONE - HEAP_ZONE)

// In pages: what is quicker to copy, and what all seats together may take.
enum { SEATS = 32, SMALL_STATE = 512, ALL_SEATS = 256 << 10 };

static struct {
  bool parked;
  struct tree contents;
} seats[SEATS];

static unsigned present;

unsigned seats_choose(int rank, int ranks, size_t pages, size_t present_pages) {
  size_t larger = most(pages, present_pages);
  return larger > SMALL_STATE && larger * least(ranks, SEATS) < ALL_SEATS ? (unsigned)rank % SEATS : present;
}

// So far apart that none is the shadow of another.
static Addr parking(unsigned seat) {
  return (seat + 2) * 2 * ZONES_END;
}

static void move(Addr from, Addr to) {
  if (machine_syscall(SYS_mremap, from, HEAP_SIZE, HEAP_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, to, 0) != (long)to)
    base_fail("cannot move a rank's heap: see ulimit -v");
}

bool seats_change(unsigned seat, struct tree *contents) {
  if (seat == present) return false;
  move(HEAP_ZONE, parking(present));
  seats[present].parked = true;
  seats[present].contents = *contents;
  if (seats[seat].parked)
    move(parking(seat), HEAP_ZONE);
  else
    base_reserve(HEAP_ZONE, HEAP_SIZE);
  *contents = seats[seat].contents;
  present = seat;
  return true;
}
