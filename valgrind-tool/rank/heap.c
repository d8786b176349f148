// The index is a treap, ordered by address, with priorities that are hashes of the addresses.
#include "rank/heap.h"

#include "rank/shadow.h"
#include "snapshot/snapshots.h"

enum { LEFT, RIGHT, FIRST_PLACE = 1 };

static Addr address_of(const struct heap *heap, uint64_t place) {
  return heap->base + place * HEAP_UNIT;
}

static struct block *at(const struct heap *heap, uint32_t place) {
  return place ? (struct block *)address_of(heap, place) : NULL;
}

static uint32_t place_of(const struct heap *heap, const struct block *block) {
  return (uint32_t)(((Addr)block - heap->base) / HEAP_UNIT);
}

static uint32_t widest(const struct heap *heap, uint32_t place) {
  return place ? at(heap, place)->widest : 0;
}

// Sets a child, and returns the place itself.
static uint32_t attach(const struct heap *heap, uint32_t place, int side, uint32_t child) {
  struct block *block = at(heap, place);
  if (block->children[side] != child) EDIT(block->children[side]) = child;
  uint32_t gap = most(block->gap, most(widest(heap, child), widest(heap, block->children[!side])));
  if (block->widest != gap) EDIT(block->widest) = gap;
  return place;
}

static uint32_t merge(const struct heap *heap, uint32_t low, uint32_t high) {
  if (!low || !high) return low ? low : high;
  if (scramble(low) > scramble(high))
    return attach(heap, low, RIGHT, merge(heap, at(heap, low)->children[RIGHT], high));
  return attach(heap, high, LEFT, merge(heap, low, at(heap, high)->children[LEFT]));
}

static void split(const struct heap *heap, uint32_t tree, uint32_t place, uint32_t parts[2]) {
  parts[LEFT] = parts[RIGHT] = 0;
  if (!tree) return;
  int side = place > tree;
  split(heap, at(heap, tree)->children[side], place, parts);
  parts[!side] = attach(heap, tree, side, parts[!side]);
}

static uint32_t insert(const struct heap *heap, uint32_t tree, uint32_t place) {
  if (tree && scramble(tree) > scramble(place)) {
    int side = place > tree;
    return attach(heap, tree, side, insert(heap, at(heap, tree)->children[side], place));
  }
  uint32_t parts[2];
  split(heap, tree, place, parts);
  return attach(heap, attach(heap, place, LEFT, parts[LEFT]), RIGHT, parts[RIGHT]);
}

static uint32_t unlink_place(const struct heap *heap, uint32_t tree, uint32_t place) {
  const struct block *block = at(heap, tree);
  ASSERT(block); // the place is in the tree
  if (tree == place) return merge(heap, block->children[LEFT], block->children[RIGHT]);
  int side = place > tree;
  return attach(heap, tree, side, unlink_place(heap, block->children[side], place));
}

static uint32_t set_gap(const struct heap *heap, uint32_t tree, uint32_t place, uint32_t gap) {
  struct block *block = at(heap, tree);
  ASSERT(block);
  int side = place > tree;
  if (tree == place) EDIT(block->gap) = gap;
  return attach(heap, tree, side,
                tree == place ? block->children[side] : set_gap(heap, block->children[side], place, gap));
}

// The lowest block with so wide a gap before it, or 0.
static uint32_t first_fit(const struct heap *heap, uint64_t length) {
  uint32_t place = widest(heap, heap->root) >= length ? heap->root : 0;
  while (place) {
    const struct block *block = at(heap, place);
    bool lower = widest(heap, block->children[LEFT]) >= length;
    if (!lower && block->gap >= length) break;
    place = block->children[lower ? LEFT : RIGHT];
  }
  return place;
}

// Likewise, where only the part of a gap from `floor` on counts.
static uint32_t first_fit_from(const struct heap *heap, uint32_t tree, uint32_t floor, uint64_t length) {
  if (widest(heap, tree) < length) return 0;
  const struct block *block = at(heap, tree);
  if (tree >= floor + length) {
    uint32_t lower = first_fit_from(heap, block->children[LEFT], floor, length);
    if (lower || block->gap >= length) return lower ? lower : tree;
  }
  return first_fit_from(heap, block->children[RIGHT], floor, length);
}

static struct block *neighbour(const struct heap *heap, Addr address, int wanted_side) {
  struct block *found = NULL;
  for (struct block *block = at(heap, heap->root); block;) {
    int side = address >= (Addr)block;
    if (side != wanted_side) found = block;
    block = at(heap, block->children[side]);
  }
  return found;
}

struct block *heap_before(const struct heap *heap, Addr address) {
  return neighbour(heap, address, LEFT);
}

struct block *heap_after(const struct heap *heap, Addr address) {
  return neighbour(heap, address, RIGHT);
}

struct block *heap_find(const struct heap *heap, Addr address) {
  struct block *block = heap_before(heap, address);
  return block && address < (Addr)block + (Addr)block->length * HEAP_UNIT ? block : NULL;
}

static void paint(Addr start, Addr end, uint8_t bits) {
  if (start < end) shadow_fill(start, end - start, bits);
}

// Of a gap that begins here. It rises with the address, so when a gap's start moves, so does the end of its guard.
static Addr guard_end(const struct heap *heap, Addr gap_start) {
  return round_up(gap_start + heap->guarded, heap->stride);
}

Addr heap_reach(const struct heap *heap) {
  return least(guard_end(heap, address_of(heap, heap->top)), address_of(heap, heap->limit));
}

void heap_init(struct heap *heap, Addr start, Addr end, uint32_t red_zone, uint64_t guarded, uint64_t stride) {
  ASSERT((end - start) / HEAP_UNIT <= UINT32_MAX);
  *heap = (struct heap){start, 0, FIRST_PLACE, (uint32_t)((end - start) / HEAP_UNIT), red_zone, guarded, stride};
  if (guarded) paint(start, heap_reach(heap), SHADOW_FORBIDDEN);
}

static void guard_new_block(const struct heap *heap, const struct block *block, Addr gap_end) {
  Addr painted = guard_end(heap, (Addr)block - (Addr)block->gap * HEAP_UNIT);
  Addr end = (Addr)block + (Addr)block->length * HEAP_UNIT;
  paint(most(painted, (Addr)block), block_start(block), SHADOW_FORBIDDEN);
  paint(block_start(block), least(block_end(block), painted), 0);
  paint(most(block_end(block), painted), least(guard_end(heap, end), gap_end), SHADOW_FORBIDDEN);
}

struct block *heap_allocate(struct heap *heap, size_t size, size_t alignment) {
  return heap_allocate_roomy(heap, size, size, alignment, 0);
}

struct block *heap_allocate_roomy(struct heap *heap, size_t size, size_t room, size_t alignment, uint64_t offset) {
  ASSERT(room >= size && alignment >= HEAP_UNIT && !(alignment & (alignment - 1)));
  if (room > (size_t)heap->limit * HEAP_UNIT || alignment > GIGABYTE) return NULL;
  size_t lead = round_up(most(sizeof(struct block), heap->red_zone), HEAP_UNIT);
  size_t body = round_up(most(room + heap->red_zone, 1), HEAP_UNIT);
  uint32_t floor = (uint32_t)(offset / HEAP_UNIT);
  uint64_t longest = (lead + alignment - HEAP_UNIT + body) / HEAP_UNIT;
  uint32_t next = floor ? first_fit_from(heap, heap->root, floor, longest) : first_fit(heap, longest);
  uint32_t gap_start = next ? next - at(heap, next)->gap : heap->top, gap_end = next ? next : heap->limit;
  uint32_t place = most(gap_start, floor);
  struct block *block = at(heap, place);
  lead = round_up((Addr)block + lead, alignment) - (Addr)block;
  uint64_t length = (lead + body) / HEAP_UNIT;
  if (place + length > gap_end) return NULL;
  EDIT(*block) =
      (struct block){.length = (uint32_t)length, .gap = place - gap_start, .lead = lead / HEAP_UNIT, .size = size};
  if (next)
    set_gap(heap, heap->root, next, next - place - block->length);
  else
    heap->top = place + block->length;
  fences_admit(round_up(heap_reach(heap), PAGE));
  heap->root = insert(heap, heap->root, place);
  if (heap->guarded) guard_new_block(heap, block, address_of(heap, gap_end));
  return block;
}

size_t heap_room(const struct heap *heap, const struct block *block) {
  return (size_t)(block->length - block->lead) * HEAP_UNIT - heap->red_zone;
}

void heap_resize(const struct heap *heap, struct block *block, size_t size) {
  ASSERT(size <= heap_room(heap, block));
  Addr old_end = block_end(block), end = block_start(block) + size;
  EDIT(*block).size = size;
  if (end < old_end) snapshots_fill(end, 0, old_end - end);
  if (heap->guarded) paint(least(end, old_end), most(end, old_end), end < old_end ? SHADOW_FORBIDDEN : 0);
}

void heap_release(struct heap *heap, struct block *block) {
  uint32_t place = place_of(heap, block), gap_start = place - block->gap;
  ASSERT(block->length && place + block->length <= heap->top);
  Addr start = (Addr)block, end = address_of(heap, place + block->length);
  const struct block *next = heap_after(heap, start);
  heap->root = unlink_place(heap, heap->root, place);
  if (next)
    set_gap(heap, heap->root, place_of(heap, next), place_of(heap, next) - gap_start);
  else
    heap->top = gap_start;
  shadow_expect_change(start, end - start);
  snapshots_fill(start, 0, end - start);
  if (!heap->guarded) return;
  Addr painted = guard_end(heap, address_of(heap, gap_start)),
       gap_end = next ? (Addr)next : address_of(heap, heap->limit);
  paint(start, least(end, painted), SHADOW_FORBIDDEN);
  paint(most(start, painted), least(guard_end(heap, end), gap_end), 0);
}

// `end` is where the blocks before the subtree end. Returns where its own do.
static uint32_t verify(const struct heap *heap, uint32_t tree, uint32_t end) {
  const struct block *block = at(heap, tree);
  if (!block) return end;
  const uint32_t *children = block->children;
  for (int side = LEFT; side <= RIGHT; side++) ASSERT(!children[side] || scramble(children[side]) < scramble(tree));
  ASSERT(verify(heap, children[LEFT], end) + block->gap == tree);
  ASSERT(block->widest == most(block->gap, most(widest(heap, children[LEFT]), widest(heap, children[RIGHT]))));
  ASSERT(block_end(block) + heap->red_zone <= address_of(heap, tree + block->length));
  ASSERT(!heap->guarded || *shadow_of((Addr)block) & SHADOW_FORBIDDEN);
  return verify(heap, children[RIGHT], tree + block->length);
}

void heap_verify(const struct heap *heap) {
  ASSERT(verify(heap, heap->root, FIRST_PLACE) == heap->top && heap->top <= heap->limit);
}
