#include "model/order/order.h"

#include "model/order/uses.h"
#include "model/state/lookup.h"

static size_t clock_length(const struct cursor *cursor) {
  return (size_t)cursor->size << cursor->model->serves;
}

// Loads a clock into the scratch words: a count for each rank, and then the bits of each rank's services.
static uint32_t *spread(struct cursor *cursor, uint32_t clock) {
  struct word_list counts = intern_words(&cursor->model->clocks, clock);
  assert(counts.count <= clock_length(cursor));
  array_reserve(&cursor->scratch, clock_length(cursor));
  memset(cursor->scratch.items, 0, clock_length(cursor) * sizeof(uint32_t));
  return memcpy(cursor->scratch.items, counts.items, counts.count * sizeof(uint32_t));
}

static uint32_t gather(struct cursor *cursor, const uint32_t *counts) {
  size_t length = clock_length(cursor);
  while (length && !counts[length - 1]) length--;
  return intern_add_words(&cursor->model->clocks, counts, length);
}

uint32_t order_join(struct cursor *cursor, uint32_t left, uint32_t right) {
  if (!left || !right || left == right) return left ? left : right;
  uint32_t *counts = spread(cursor, left);
  struct word_list other = intern_words(&cursor->model->clocks, right);
  for (size_t i = 0; i < other.count; i++) {
    if (i >= (size_t)cursor->size)
      counts[i] |= other.items[i];
    else if (other.items[i] > counts[i])
      counts[i] = other.items[i];
  }
  return gather(cursor, counts);
}

uint32_t order_with_services(struct cursor *cursor, uint32_t clock, int owner, uint32_t services) {
  assert(cursor->model->serves);
  uint32_t *counts = spread(cursor, clock);
  counts[cursor->size + owner] |= services;
  return gather(cursor, counts);
}

void order_add(struct cursor *cursor, int owner, struct fact fact) {
  assert(fact.kind != FACT_DROPPED && !fact.record != !fact.use);
  struct rank_state *state = change(cursor, owner);
  uint32_t *counts = spread(cursor, state->clock);
  assert(counts[owner] == state->facts.count); // a rank knows all that it has done
  deque_push(&state->facts, fact);
  counts[owner]++;
  state->clock = gather(cursor, counts);
  cursor->features |= HAS_FACTS;
}

static bool subject_of(const struct cursor *cursor, const void *entry, struct lookup_key *key) {
  const struct fact *fact = entry;
  (void)cursor;
  *key = (struct lookup_key){{fact->kind, fact->record, fact->use, fact->sender}};
  return fact->kind != FACT_DROPPED;
}

static struct lookup by_subject(const struct cursor *cursor, int owner) {
  const fact_list *facts = &view(cursor, owner)->facts;
  return (struct lookup){FACTS_BY_SUBJECT,     owner, NO_RANK,   facts->items, facts->count,
                         sizeof *facts->items, NONE,  subject_of};
}

size_t order_last(const struct cursor *cursor, int owner, struct fact fact) {
  struct lookup_key key;
  subject_of(cursor, &fact, &key);
  return lookup_last(cursor, by_subject(cursor, owner), key);
}

size_t order_next(const struct cursor *cursor, int owner, struct fact fact, size_t from) {
  struct lookup_key key;
  subject_of(cursor, &fact, &key);
  return lookup_first(cursor, by_subject(cursor, owner), key, from);
}

void order_renew(struct cursor *cursor, int owner, struct fact fact) {
  for (size_t at = 0; (at = order_next(cursor, owner, fact, at)) != NONE; at++)
    if (view(cursor, owner)->facts.items[at].observer == fact.observer) order_drop(cursor, owner, at);
  order_add(cursor, owner, fact);
}

size_t order_find(const struct cursor *cursor, int owner, enum fact_kind kind, uint32_t record) {
  size_t index = order_last(cursor, owner, (struct fact){.kind = kind, .record = record});
  assert(index != NONE);
  return index;
}

void order_drop(struct cursor *cursor, int owner, size_t index) {
  fact_list *facts = &change(cursor, owner)->facts;
  assert(index < facts->count);
  facts->items[index].kind = FACT_DROPPED;
}

// How many of the owner's facts are known to every rank that can still act, and to every access still to take effect.
static size_t common_knowledge(const struct cursor *cursor, int owner) {
  size_t least = view(cursor, owner)->facts.count;
  for (int rank = 0; rank < cursor->size && least; rank++) {
    size_t known = order_known(cursor, view(cursor, rank)->clock, owner);
    if (known < least && !has_ended(cursor, rank)) least = known;
    array_each(service, &view(cursor, rank)->services) {
      known = order_known(cursor, service->clock, owner);
      if (known < least && service->is_running) least = known;
    }
    array_each(access, &view(cursor, rank)->accesses) {
      known = order_known(cursor, access->clock, owner);
      if (known < least) least = known;
    }
    array_each(access, &view(cursor, rank)->file_accesses) {
      known = order_known(cursor, access->clock, owner);
      if (known < least) least = known;
    }
  }
  return least;
}

// Whether it is an access to a file, of which some handle on that file didn't know at its last sync.
static bool awaits_sync(const struct cursor *cursor, int owner, size_t index) {
  const struct use *use = use_of(cursor, view(cursor, owner)->facts.items[index].use);
  if (use->space != SPACE_FILE || (use->window ? use->role != ROLE_UNSYNCED : use->mode != USE_WRITE)) return false;
  for (int rank = 0; rank < cursor->size; rank++) {
    array_each(handle, &view(cursor, rank)->file_handles) {
      if (handle->node == use->object && index >= order_known(cursor, handle->clock, owner)) return true;
    }
  }
  return false;
}

// Whether it is a store to shared memory, of which some rank with a mirror didn't know at its last sync.
static bool awaits_window_sync(const struct cursor *cursor, int owner, size_t index) {
  if (use_of(cursor, view(cursor, owner)->facts.items[index].use)->space != SPACE_SHARED) return false;
  for (int rank = 0; rank < cursor->size; rank++) {
    array_each(region, &view(cursor, rank)->regions) {
      if (rank != owner && record_field(cursor->store, region->record, EXPOSE_PIECE) &&
          index >= order_known(cursor, region->clock, owner))
        return true;
    }
  }
  return false;
}

static bool still_matters(const struct cursor *cursor, int owner, size_t index, size_t common) {
  const struct fact *fact = &view(cursor, owner)->facts.items[index];
  switch (fact->kind) {
  case FACT_DROPPED: return false;
  case FACT_POSTED:
  case FACT_SENT:
  case FACT_OBSERVED: return true;
  case FACT_RECEIVED:
    return index >= order_known(cursor, view(cursor, fact->sender)->clock, owner) && !has_ended(cursor, fact->sender);
  case FACT_ASSUMED:
  case FACT_EXPOSED: return index >= common;
  case FACT_USE:
    return index >= common || (cursor->features & HAS_FILE_ACCESSES && awaits_sync(cursor, owner, index)) ||
           (cursor->features & HAS_MIRRORS && awaits_window_sync(cursor, owner, index));
  }
  UNREACHABLE();
}

struct renumbering {
  int owner;
  size_t count;     // of its facts before
  uint32_t *kept;   // for each old count of its facts, how many of those stay; NULL if its facts are left alone
  uint32_t settled; // the bits of its services that go
};

// Says whether the clock has changed.
static bool renumber(struct cursor *cursor, uint32_t *clock, const struct renumbering *renumbering) {
  if (!*clock) return false;
  int word = renumbering->owner + (renumbering->kept ? 0 : cursor->size);
  size_t known = order_known(cursor, *clock, word);
  assert(!renumbering->kept || known <= renumbering->count);
  uint32_t left = renumbering->kept ? renumbering->kept[known] : (uint32_t)known & ~renumbering->settled;
  if (left == known) return false;
  uint32_t *counts = spread(cursor, *clock);
  counts[word] = left;
  *clock = gather(cursor, counts);
  return true;
}

static void renumber_all(struct cursor *cursor, const struct renumbering *renumbering) {
  for (int rank = 0; rank < cursor->size; rank++) {
    struct rank_state *state = &cursor->rank[rank];
    bool changed = renumber(cursor, &state->clock, renumbering);
#define RENUMBER_LIST(type, name, saved)                                                                               \
  array_each(entry, &state->name) changed |= renumber(cursor, &entry->clock, renumbering);
    LISTS_WITH_CLOCKS(RENUMBER_LIST)
    if (changed) change(cursor, rank);
    array_each(message, &state->inbox) {
      if (renumber(cursor, &message->clock, renumbering)) change(cursor, message->sender);
    }
  }
}

static void collect_owner(struct cursor *cursor, int owner) {
  size_t count = view(cursor, owner)->facts.count, common = common_knowledge(cursor, owner), first = 0;
  while (first < count && still_matters(cursor, owner, first, common)) first++;
  if (first == count) return;
  uint32_t *kept = alloc_zeroed(count + 1, sizeof *kept);
  fact_list *facts = &change(cursor, owner)->facts;
  for (size_t i = 0; i < count; i++) {
    bool stays = still_matters(cursor, owner, i, common);
    if (stays) facts->items[kept[i]] = facts->items[i];
    kept[i + 1] = kept[i] + stays;
  }
  facts->count = kept[count];
  lookups_forget(cursor->lookups);
  renumber_all(cursor, &(struct renumbering){owner, count, .kept = kept});
  free(kept);
}

void order_forget_services(struct cursor *cursor, int owner, uint32_t services) {
  renumber_all(cursor, &(struct renumbering){owner, .settled = services});
}

void order_collect(struct cursor *cursor) {
  for (int owner = 0; cursor->features & HAS_FACTS && owner < cursor->size; owner++)
    if (view(cursor, owner)->facts.count) collect_owner(cursor, owner);
}
