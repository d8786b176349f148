#include "snapshot/seats.h"

#include <pub_tool_debuginfo.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "base/bytes.h"
#include "snapshot/fences.h"

struct seated seats_statics;

static const struct seated heaps[] = {{STATE_ZONE, DLOPEN_ZONE},
                                      {SHADOW_DISTANCE + LIBRARY_ZONE, SHADOW_DISTANCE + HEAP_END}};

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

static void remember(Addr page, const void *bytes) {
  struct first_page *first = VG_(malloc)("aislinn.seats", sizeof *first);
  *first = (struct first_page){first_pages, page, pages_intern(bytes)};
  first_pages = first;
}

void seats_remember(Addr page) {
  remember(page, (const void *)page);
}

// One mapping holds all whole pages of a module's zeroed variables, and so they can be moved in one piece.
void seats_choose_statics(void) {
  for (const DebugInfo *module = NULL; (module = VG_(next_DebugInfo)(module));) {
    Addr first = VG_(DebugInfo_get_bss_avma)(module), size = VG_(DebugInfo_get_bss_size)(module);
    if (size <= most(seats_statics.end - seats_statics.start, FEW_PAGES * PAGE_BYTES)) continue;
    struct seated range = {round_up(first, PAGE), (first + size) & -PAGE};
    if (range.end < STATE_ZONE && VG_(am_is_valid_for_client)(range.start, range.end - range.start, PROT_WRITE))
      seats_statics = range; // and not the tool's own
  }
}

// The dynamic linker writes to a few. They are looked for only once a second seat pays.
static void remember_statics(seats_original *original) {
  for (Addr page = seats_statics.start; page < seats_statics.end; page += PAGE_BYTES)
    if (!bytes_all(original(page), 0, PAGE_BYTES)) remember(page, original(page));
}

// The seats lie so far apart that no parked address is the shadow of another.
static Addr parking(unsigned seat, Addr address) {
  return (seat + 2) * 4 * ZONES_END + address + (address >= SHADOW_ZONE ? ZONES_END : 0);
}

static void move(Addr from, Addr to, size_t size) {
  if (base_syscall(SYS_mremap, from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to, 0) != (long)to)
    base_fail("cannot move a rank's heap: see ulimit -v");
}

static void exchange(unsigned seat, struct seated range) {
  Addr start = range.start, size = range.end - start;
  if (!size) return;
  move(start, parking(present, start), size);
  if (seats[seat].parked)
    move(parking(seat, start), start, size);
  else
    base_reserve(start, size);
}

static void change(unsigned seat, struct tree *contents, seats_original *original) {
  if (!seats[0].parked) remember_statics(original);
  fences_move(FENCES_OPEN); // only one whole mapping can be moved
  for (size_t i = 0; i < COUNT(heaps); i++) exchange(seat, heaps[i]);
  exchange(seat, seats_statics);
  for (const struct first_page *first = first_pages; first && !seats[seat].parked; first = first->next)
    bytes_copy((void *)first->address, first->page->bytes, PAGE_BYTES);
  seats[present].parked = true;
  seats[present].contents = *contents;
  *contents = seats[seat].contents;
  present = seat;
}

bool seats_take(struct start_reply who, size_t pages, struct tree *contents, struct tree *wanted,
                seats_original *original) {
  unsigned seat = (unsigned)who.rank % SEATS;
  if (seat == present || pages <= FEW_PAGES || base_is_tight() || pages * least(who.size, SEATS) > ALL_SEATS)
    return false;
  // A seat that is nearly right is quick to tell, since its tree shares most nodes with the wanted one.
  bool is_ready = seats[seat].parked && !tree_differs_by(&seats[seat].contents, wanted, FEW_PAGES / 8);
  if (!is_ready && !tree_differs_by(contents, wanted, FEW_PAGES)) return false;
  change(seat, contents, original);
  return true;
}
