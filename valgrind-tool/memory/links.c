// One pass gathers the words that point into the heap. Each round then takes those that point into the blocks which
// hold the links of the round before.
//
// The search is limited, since it runs for each call site. A pointer that it misses only leaves a type unknown, which
// the report says. The order is that of the addresses, and so the same in every worker.
#include "memory/links.h"

#include "amd64/machine.h"
#include "rank/frames.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"

enum {
  ROUNDS = 5,
  MOST_TARGETS = 64,
  MOST_LINKS_OF_HOLDER = 64, // in one round; a table of rows has thousands, all alike
  MOST_LINKS = 1024,
  BYTES_OF_BLOCK = 64 << 10,
  BYTES_OF_AREA = 16 << 20, // the stack, the static variables and the heap each
  COST_OF_BLOCK = 256,      // in bytes, beside its contents
};

static struct link *words, found[MOST_LINKS];
static size_t word_count, word_room;
static Addr *pages;
static size_t page_count, page_room;

static void gather(Addr address, uint64_t value, const struct block *holder) {
  if (word_count == word_room)
    words = VG_(realloc)("aislinn.links", words, (word_room = 2 * word_room + 256) * sizeof *words);
  words[word_count++] = (struct link){address, value, holder ? block_start(holder) : 0, holder ? block_end(holder) : 0};
}

static bool is_in_heap(uint64_t value) {
  return is_between(value, LIBRARY_ZONE, DLOPEN_ZONE);
}

static void scan(Addr start, size_t size, const struct block *holder) {
  for (const Addr *word = (const Addr *)start; (Addr)(word + 1) <= start + size; word++)
    if (is_in_heap(*word)) gather((Addr)word, *word, holder);
}

// No block is older than the boot, so only pages that have changed since can point to one.
static void note_static_page(Addr page) {
  if (page >= rank->stack_bottom || is_between(page, STATE_ZONE, DLOPEN_ZONE)) return;
  if (page_count == page_room)
    pages = VG_(realloc)("aislinn.links", pages, (page_room = 2 * page_room + 64) * sizeof *pages);
  pages[page_count++] = page;
}

static Int by_address(const void *left, const void *right) {
  Addr a = *(const Addr *)left, b = *(const Addr *)right;
  return (a > b) - (a < b);
}

static void scan_statics(void) {
  page_count = 0;
  snapshots_each_changed(note_static_page);
  VG_(ssort)(pages, page_count, sizeof *pages, by_address);
  for (size_t i = 0; i < least(page_count, BYTES_OF_AREA / PAGE_BYTES); i++) scan(pages[i], PAGE_BYTES, NULL);
}

// The buffer's own block comes first: it may begin with a table of its rows.
static void scan_heap(const struct block *own) {
  const struct heap *heap = &rank->program_heap;
  if (own->kind == BLOCK_LIVE) scan(block_start(own), least(own->size, BYTES_OF_BLOCK), own);
  size_t cost = 0;
  for (const struct block *block = heap_after(heap, 0); block && cost < BYTES_OF_AREA;
       block = heap_after(heap, (Addr)block)) {
    size_t size = block->kind == BLOCK_LIVE && block != own ? least(block->size, BYTES_OF_BLOCK) : 0;
    scan(block_start(block), size, block);
    cost += size + COST_OF_BLOCK;
  }
}

static void gather_all(const struct block *own) {
  uint64_t general[GENERAL_REGISTERS];
  machine_dwarf_registers(general);
  word_count = 0;
  for (size_t i = 0; i < GENERAL_REGISTERS; i++)
    if (is_in_heap(general[i])) gather(i * sizeof *general, general[i], NULL);
  if (is_between(machine_sp(), frames_bottom(), frames_base()))
    scan(machine_sp(), least(frames_base() - machine_sp(), BYTES_OF_AREA), NULL);
  scan_statics();
  scan_heap(own);
}

struct targets {
  struct {
    Addr start, end;
  } blocks[MOST_TARGETS];
  size_t count;
};

static bool is_target(const struct targets *targets, size_t first, size_t end, Addr address) {
  while (first < end && !is_between(address, targets->blocks[first].start, targets->blocks[first].end)) first++;
  return first < end;
}

static void add_target(struct targets *targets, Addr start, Addr end) {
  if (!start || targets->count == MOST_TARGETS || is_target(targets, 0, targets->count, start)) return;
  targets->blocks[targets->count].start = start;
  targets->blocks[targets->count++].end = end;
}

// Returns how many links there are after it. One to the very buffer tells most, and is taken from any holder.
static size_t add_round(struct targets *targets, size_t first, Addr buffer, size_t count) {
  size_t end = targets->count, of_holder = 0;
  for (const struct link *word = words; word < words + word_count && count < MOST_LINKS; word++) {
    if (word > words && word->block != word[-1].block) of_holder = 0;
    if (!is_target(targets, first, end, word->value)) continue;
    if (word->block && ++of_holder > MOST_LINKS_OF_HOLDER && word->value != buffer) continue;
    found[count++] = *word;
    add_target(targets, word->block, word->block_end);
  }
  return count;
}

struct links links_find(const struct block *block, Addr buffer) {
  gather_all(block);
  struct targets targets = {.count = 0};
  add_target(&targets, block_start(block), block_end(block));
  size_t count = 0, first = 0;
  for (int round = 0; round < ROUNDS && first < targets.count; round++) {
    size_t end = targets.count;
    count = add_round(&targets, first, buffer, count);
    first = end;
  }
  return (struct links){found, count};
}
