#include "snapshot/seats.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include "snapshot/fences.h"

static const struct {
  Addr start, end;
} ranges[] = {{STATE_ZONE, DLOPEN_ZONE}, {SHADOW_DISTANCE + LIBRARY_ZONE, SHADOW_DISTANCE + HEAP_END}};

// In pages: what is quicker to copy, and what all seats together may take.
enum { SEATS = 32, FEW_PAGES = 512, ALL_SEATS = 256 << 10 };

static struct {
  bool parked;
  struct tree contents;
} seats[SEATS];

static unsigned present;

static struct first_page {
  struct first_page *next;
  Addr address;
  const struct page *page;
} * first_pages;

void seats_remember(Addr page) {
  struct first_page *first = VG_(malloc)("aislinn.seats", sizeof *first);
  *first = (struct first_page){first_pages, page, pages_intern((const void *)page)};
  first_pages = first;
}

// The seats lie so far apart that no parked address is the shadow of another.
static Addr parking(unsigned seat, Addr address) {
  return (seat + 2) * 4 * ZONES_END + address + (address >= SHADOW_ZONE ? ZONES_END : 0);
}

static void move(Addr from, Addr to, size_t size) {
  if (base_syscall(SYS_mremap, from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to, 0) != (long)to)
    base_fail("cannot move a rank's heap: see ulimit -v");
}

static void change(unsigned seat, struct tree *contents) {
  fences_move(FENCES_OPEN); // only one whole mapping can be moved
  for (size_t i = 0; i < COUNT(ranges); i++) {
    Addr start = ranges[i].start, size = ranges[i].end - start;
    move(start, parking(present, start), size);
    if (seats[seat].parked)
      move(parking(seat, start), start, size);
    else
      base_reserve(start, size);
  }
  for (const struct first_page *first = first_pages; first && !seats[seat].parked; first = first->next)
    bytes_copy((void *)first->address, first->page->bytes, PAGE_BYTES);
  seats[present].parked = true;
  seats[present].contents = *contents;
  *contents = seats[seat].contents;
  present = seat;
}

void seats_take(struct start_reply who, size_t pages, struct tree *contents, struct tree *wanted) {
  unsigned seat = (unsigned)who.rank % SEATS;
  if (seat == present || pages <= FEW_PAGES || base_is_tight() || pages * least(who.size, SEATS) > ALL_SEATS) return;
  // A seat that is nearly right is quick to tell, since its tree shares most nodes with the wanted one.
  bool is_ready = seats[seat].parked && !tree_differs_by(&seats[seat].contents, wanted, FEW_PAGES / 8);
  if (is_ready || tree_differs_by(contents, wanted, FEW_PAGES)) change(seat, contents);
}
