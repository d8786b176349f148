// No block is older than the boot, so only pages that have changed since can point to one.
#include "memory/leaks.h"

#include "amd64/machine.h"
#include "memory/main_program.h"
#include "rank/contexts.h"
#include "rank/frames.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/verdicts.h"

// Blocks that are still to be scanned, and later those that are lost.
static struct block **list;
static size_t count, room, unreached;

// A lost block whose pointers are being followed. What it reaches is counted with it, in its unused `freed_at`.
static struct block *holder;

static void push(struct block *block) {
  if (count == room) list = VG_(realloc)("aislinn.leaks", list, (room = 2 * room + 64) * sizeof(struct block *));
  list[count++] = block;
}

static void reach(struct block *block) {
  EDIT(*block).kind = BLOCK_REACHED;
  unreached--;
  if (holder) holder->freed_at += block->size + block->freed_at;
  push(block);
}

static void scan(Addr start, size_t size) {
  const struct heap *heap = &rank->program_heap;
  Addr end = heap->base + (Addr)heap->top * HEAP_UNIT;
  for (const Addr *word = (const Addr *)start; unreached && (Addr)(word + 1) <= start + size; word++) {
    struct block *block = is_between(*word, heap->base, end) ? heap_find(heap, *word) : NULL;
    if (block && block->kind == BLOCK_LIVE && block != holder) reach(block);
  }
}

static void scan_root(Addr page) {
  bool is_tools = page >= SHADOW_ZONE || is_between(page, STATE_ZONE, LIBRARY_ZONE);
  if (!is_tools && !is_between(page, HEAP_ZONE, DLOPEN_ZONE)) scan(page, PAGE_BYTES);
}

static void each_block(enum block_kind kind, void (*visit)(struct block *block)) {
  const struct heap *heap = &rank->program_heap;
  for (struct block *block = heap_after(heap, 0); block; block = heap_after(heap, (Addr)block))
    if (block->kind == kind) visit(block);
}

static void scan_listed(void) {
  while (count) {
    const struct block *block = list[--count];
    scan(block_start(block), block->size);
  }
}

static void gather_held(struct block *block) {
  holder = &EDIT(*block);
  push(block);
  scan_listed();
  holder = NULL;
}

static Int by_allocation(const void *left, const void *right) {
  const struct block *a = *(struct block *const *)left, *b = *(struct block *const *)right;
  if (a->allocated_at != b->allocated_at) return a->allocated_at < b->allocated_at ? -1 : 1;
  return (a > b) - (a < b);
}

static void report_lost(void) {
  each_block(BLOCK_LIVE, gather_held);
  each_block(BLOCK_LIVE, push);
  VG_(ssort)(list, count, sizeof(struct block *), by_allocation);
  for (size_t first = 0, end = 0; first < count; first = end) {
    size_t bytes = 0, held = 0;
    for (; end < count && list[end]->allocated_at == list[first]->allocated_at; end++) {
      bytes += list[end]->size + list[end]->freed_at;
      held += list[end]->freed_at;
    }
    if (end - first == 1 && main_program_may_have_held(list[first])) continue;
    verdicts_finding_at(list[first]->allocated_at, FINDING_MEM_LEAK,
                        "%lu byte%s lost when the rank exits: nothing points to %lu block%s allocated here%s", bytes,
                        bytes == 1 ? " is" : "s are", end - first, plural(end - first),
                        held ? ", which led to the rest" : "");
    verdicts_detail("size", bytes);
    verdicts_end();
  }
  count = 0;
}

void leaks_report(void) {
  unreached = rank->heap_blocks;
  if (!unreached || rank->python) return; // BOUND_PYTHON says so
  frames_clear_below(machine_sp() - RED_ZONE);
  size_t words;
  const uint64_t *general = machine_words(&words);
  scan((Addr)general, words * sizeof *general);
  EACH_THREAD(thread) scan((Addr)&thread->context.cpu, sizeof thread->context.cpu);
  each_block(BLOCK_MAPPED, reach);
  snapshots_each_changed(scan_root);
  main_program_each_pointer(scan);
  scan_listed();
  if (unreached) report_lost();
}
