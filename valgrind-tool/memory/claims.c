// The shadow answers the frequent question, whether a byte is claimed. The lists say by whom.
#include "memory/claims.h"

#include "memory/kept.h"
#include "memory/mapped.h"
#include "memory/owned.h"
#include "memory/surroundings.h"
#include "rank/frames.h"
#include "rank/rank.h"
#include "rank/shadow.h"
#include "rank/tracked.h"
#include "snapshot/snapshots.h"
#include "step/stacks.h"
#include "step/touches.h"
#include "step/verdicts.h"

enum { LONGEST_LABEL = 128 };

struct claim_list {
  struct claim *items;
  size_t count;
};

static struct claim_list *const owners = RANK_PART(PART_OWNERS), *const regions = RANK_PART(PART_REGIONS);

#define EACH_CLAIM(claim, list)                                                                                        \
  for (const struct claim *claim = (list)->items; claim < (list)->items + (list)->count; claim++)

static Addr claim_end(const struct claim *claim) {
  return claim->start + (claim->count - 1) * claim->stride + claim->size;
}

static bool claim_holds(const struct claim *claim, Addr address) {
  return is_between(address, claim->start, claim_end(claim)) &&
         (claim->count == 1 || (address - claim->start) % claim->stride < claim->size);
}

static bool extend(struct claim *last, const struct claim *next) {
  if (last->size != next->size || last->exclusive != next->exclusive || last->stack != next->stack ||
      last->label != next->label || next->start < claim_end(last))
    return false;
  if (last->count > 1 && next->start != last->start + last->count * last->stride) return false;
  if (EDIT(*last).count++ == 1) last->stride = next->start - last->start;
  return true;
}

// Returns whether the list was empty. Its room is its count, rounded up to a power of two.
static bool add(struct claim_list *lists, uint32_t *end, uint32_t number, const struct claim *claim) {
  if (number >= PART_SIZE / sizeof *lists)
    verdicts_undecided("has more than %lu pending operations", PART_SIZE / sizeof *lists);
  struct claim_list *list = &EDIT(lists[number]);
  *end = most(*end, number + 1);
  if (list->count && extend(&list->items[list->count - 1], claim)) return false;
  if (!(list->count & (list->count - 1))) {
    struct claim *items = kept_allocate(most(2 * list->count, 1) * sizeof *items);
    bytes_copy(items, list->items, list->count * sizeof *items);
    kept_free(list->items);
    list->items = items;
  }
  EDIT(list->items[list->count]) = *claim;
  return !list->count++;
}

static void clear(struct claim_list *lists, uint32_t *end, uint32_t number) {
  kept_free(lists[number].items);
  EDIT(lists[number]) = (struct claim_list){0};
  while (*end && !lists[*end - 1].count) --*end;
}

struct span {
  Addr start, end;
};

typedef void marker(Addr start, size_t size, const struct claim *claim);

static void each_range(const struct claim *claim, struct span span, marker *mark) {
  if (claim_end(claim) <= span.start) return;
  for (Addr start = claim->start; start < least(span.end, claim_end(claim));
       start += most(claim->stride, claim->size)) {
    Addr low = most(start, span.start), high = least(start + claim->size, span.end);
    if (low < high) mark(low, high - low, claim);
  }
}

static void each_range_within(const struct claim_list *lists, uint32_t count, struct span span, marker *mark) {
  for (const struct claim_list *list = lists; list < lists + count; list++)
    EACH_CLAIM(claim, list) each_range(claim, span, mark);
}

// Returns the span of the list's claims, in which the marks of others may have to be made anew.
static struct span unmark_list(const struct claim_list *list, marker *unmark) {
  struct span span = {SHADOW_ZONE, 0};
  EACH_CLAIM(claim, list) span = (struct span){least(span.start, claim->start), most(span.end, claim_end(claim))};
  each_range_within(list, 1, span, unmark);
  return span;
}

static bool lacks_exclusive_marks;

static void unmark_owned(Addr start, size_t size, const struct claim *claim) {
  lacks_exclusive_marks |= owned_remove(start, size, claim->exclusive);
}

static void mark_exclusive(Addr start, size_t size, const struct claim *claim) {
  if (claim->exclusive) shadow_change(start, size, 0, SHADOW_EXCLUSIVE);
}

static bool fits(struct claim *claim) {
  claim->size = mapped_length(claim->start, claim->size, false);
  claim->count = 1;
  return claim->size;
}

void claims_own(uint32_t owner, struct claim claim) {
  if (!fits(&claim)) return;
  rank->owners += add(owners, &rank->owner_end, owner, &claim);
  owned_add(claim.start, claim.size, claim.exclusive);
}

// Only a program that has made an error shares the bytes of an exclusive claim, so the others are seldom looked at.
void claims_disown(uint32_t owner) {
  if (owner >= rank->owner_end || !owners[owner].count) return;
  const struct claim *first = owners[owner].items;
  surroundings_release(first->start, first->label, first->stack);
  lacks_exclusive_marks = false;
  struct span span = unmark_list(&owners[owner], unmark_owned);
  clear(owners, &rank->owner_end, owner);
  rank->owners--;
  if (lacks_exclusive_marks) each_range_within(owners, rank->owner_end, span, mark_exclusive);
}

static void mark_tracked(Addr start, size_t size, const struct claim *claim) {
  (void)claim;
  tracked_add(start, size);
}

static void unmark_tracked(Addr start, size_t size, const struct claim *claim) {
  (void)claim;
  tracked_remove(start, size);
}

void claims_track(uint32_t region, struct claim claim) {
  if (!fits(&claim)) return;
  touches_report();
  rank->regions_overlap |= tracked_find(claim.start, claim.size) < claim.size;
  rank->regions += add(regions, &rank->region_end, region, &claim);
  mark_tracked(claim.start, claim.size, &claim);
}

const struct claim *claims_region(uint32_t region) {
  return region < rank->region_end && regions[region].count ? regions[region].items : NULL;
}

void claims_mirror(uint32_t region) {
  if (!claims_region(region)) return;
  EDIT(*regions[region].items).is_mirror = true;
  rank->mirrors++;
}

bool claims_are_mirrors(Addr address) {
  for (uint32_t region = 0; rank->mirrors && region < rank->region_end; region++) {
    const struct claim *claim = claims_region(region);
    if (claim && claim->is_mirror && claim_holds(claim, address)) return true;
  }
  return false;
}

void claims_ask_exposed(void) {
  enum { MOST_ASKED = 16 };
  for (const struct claim_list *list = regions; list < regions + least(rank->region_end, MOST_ASKED); list++)
    if (list->count) surroundings_expose(list->items->start, list->items->stack);
}

void claims_untrack(uint32_t region) {
  if (region >= rank->region_end || !regions[region].count) return;
  touches_report();
  rank->mirrors -= regions[region].items->is_mirror;
  struct span span = unmark_list(&regions[region], unmark_tracked);
  clear(regions, &rank->region_end, region);
  rank->regions--;
  if (rank->regions_overlap) each_range_within(regions, rank->region_end, span, mark_tracked);
  if (!rank->regions) rank->regions_overlap = false;
}

static const struct claim *find(const struct claim_list *lists, uint32_t count, Addr address, bool exclusive) {
  for (const struct claim_list *list = lists; list < lists + count; list++) EACH_CLAIM(claim, list) {
      if (claim->exclusive >= exclusive && claim_holds(claim, address)) return claim;
    }
  UNREACHABLE(); // each mark in the shadow has its claim
}

const struct claim *claims_owner(Addr address, bool exclusive) {
  return find(owners, rank->owner_end, address, exclusive);
}

struct loss {
  struct loss *next;
  struct guest_loss told;
};

static void note_loss(uint32_t region, const struct block *block) {
  struct loss *loss = kept_allocate(sizeof *loss);
  EDIT(*loss) = (struct loss){rank->losses, {region, .stack = stacks_remember()}};
  if (block) loss->told.block = (struct guest_verdict){.block = block_start(block), block->size, block->allocated_at};
  rank->losses = loss;
}

bool claims_take_loss(struct guest_loss *loss) {
  struct loss *first = rank->losses;
  if (!first) return false;
  EDIT(*loss) = first->told;
  rank->losses = first->next;
  kept_free(first);
  return true;
}

// The rank goes on without these regions, so that a program can be checked which frees them just before their window.
static void give_up_regions(Addr start, size_t size, const struct block *block) {
  for (size_t offset; (offset = tracked_find(start, size)) < size;) {
    const struct claim *lost = find(regions, rank->region_end, start + offset, false);
    uint32_t region = 0;
    while (lost < regions[region].items || lost >= regions[region].items + regions[region].count) region++;
    claims_untrack(region);
    if (!rank_is_of_first_edition()) note_loss(region, block);
  }
}

void claims_check_loss(Addr start, size_t size, const struct block *block) {
  if (!rank->owners && !rank->regions) return;
  if (shadow_find(start, SHADOW_OWNED | SHADOW_IN_REGION, size) == size &&
      (!tracked_lazily || tracked_find(start, size) == size))
    return;
  const char *event = block ? "a block is freed" : "a function returns";
  const char *holder = block ? "it holds" : "its frame holds";
  size_t offset = shadow_find(start, SHADOW_OWNED, size);
  if (offset < size) {
    const struct claim *owner = claims_owner(start + offset, false);
    verdicts_finding(FINDING_MEM_OWNED_LOST, "%s while %s the buffer of an %s that has not completed", event, holder,
                     owner->label);
    claims_name_owner(owner);
    if (block) verdicts_block(block);
    verdicts_die();
  }
  if (rank_is_of_first_edition()) {
    offset = tracked_find(start, size);
    verdicts_finding(FINDING_MEM_EXPOSED_LOST, "%s while %s memory that a window exposes", event, holder);
    verdicts_place("exposed here", find(regions, rank->region_end, start + offset, false)->stack);
    if (block) verdicts_block(block);
    verdicts_end();
  }
  give_up_regions(start, size, block);
}

void claims_check_return(Addr sp) {
  if (!rank->switches_stacks && is_between(frames_lowest, frames_bottom(), sp) && sp < frames_top())
    claims_check_loss(frames_lowest, sp - frames_lowest, NULL);
}

void claims_name_owner(const struct claim *owner) {
  static char label[LONGEST_LABEL];
  ASSERT(VG_(snprintf)(label, sizeof label, "began the %s", owner->label) < sizeof label - 1);
  verdicts_place(label, owner->stack);
}

static void verify_owned(Addr start, size_t size, const struct claim *claim) {
  uint8_t bits = SHADOW_OWNED | (claim->exclusive ? SHADOW_EXCLUSIVE : 0);
  for (size_t i = 0; i < size; i++) ASSERT((shadow_of(start)[i] & bits) == bits);
}

static void verify_tracked(Addr start, size_t size, const struct claim *claim) {
  (void)claim;
  for (Addr at = start; at < start + size; at++) {
    if (tracked_pending[at >> CHUNK_BITS])
      at |= (1 << CHUNK_BITS) - 1;
    else
      ASSERT(!(~*shadow_of(at) & (SHADOW_TRACKED | SHADOW_IN_REGION)));
  }
}

static void verify_lists(const struct claim_list *lists, uint32_t end, uint32_t used, marker *verify) {
  ASSERT(!end || lists[end - 1].count);
  for (uint32_t i = 0; i < end; i++) used -= lists[i].count > 0;
  ASSERT(!used);
  each_range_within(lists, end, (struct span){0, SHADOW_ZONE}, verify);
}

void claims_verify(void) {
  verify_lists(owners, rank->owner_end, rank->owners, verify_owned);
  verify_lists(regions, rank->region_end, rank->regions, verify_tracked);
}
