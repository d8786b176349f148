#include "model/order.h"

// Loads a clock into the scratch words, one for each rank.
static uint32_t *spread(struct model *model, uint32_t clock) {
  struct word_list counts = intern_words(&model->clocks, clock);
  array_reserve(&model->scratch, (size_t)model->size);
  memset(model->scratch.items, 0, (size_t)model->size * sizeof(uint32_t));
  return memcpy(model->scratch.items, counts.items, counts.count * sizeof(uint32_t));
}

static uint32_t gather(struct model *model, const uint32_t *counts) {
  size_t length = (size_t)model->size;
  while (length && !counts[length - 1]) length--;
  return intern_add_words(&model->clocks, counts, length);
}

uint32_t order_join(struct model *model, uint32_t left, uint32_t right) {
  if (!left || !right || left == right) return left ? left : right;
  uint32_t *counts = spread(model, left);
  struct word_list other = intern_words(&model->clocks, right);
  for (size_t i = 0; i < other.count; i++)
    if (other.items[i] > counts[i]) counts[i] = other.items[i];
  return gather(model, counts);
}

void order_add(struct model *model, int owner, struct entry fact) {
  entries *facts = edit(model, owner, FACTS);
  array_push(facts, fact);
  uint32_t *counts = spread(model, model->rank[owner].clock);
  counts[owner] = (uint32_t)facts->count;
  model->rank[owner].clock = gather(model, counts);
  model->has_facts = true;
}

void order_renew(struct model *model, int owner, struct entry fact) {
  array_each(old, edit(model, owner, FACTS)) {
    if (old->record == fact.record && old->kind == fact.kind && old->result == fact.result) old->kind = FACT_DROPPED;
  }
  order_add(model, owner, fact);
}

size_t order_find(const struct model *model, int owner, enum fact_kind kind, uint32_t record) {
  const entries *facts = view(model, owner, FACTS);
  for (size_t i = facts->count; i--;)
    if (facts->items[i].record == record && facts->items[i].kind == kind) return i;
  return SIZE_MAX;
}

void order_drop(struct model *model, int owner, size_t index) {
  edit(model, owner, FACTS)->items[index].kind = FACT_DROPPED;
}

// How many of the owner's facts are known to every rank that can still act, and to every access still to take effect.
static size_t common_knowledge(const struct model *model, int owner) {
  size_t least = view(model, owner, FACTS)->count;
  for (int rank = 0; rank < model->size && least; rank++) {
    size_t known = order_known(model, model->rank[rank].clock, owner);
    if (known < least && !has_ended(model, rank)) least = known;
    array_each(access, view(model, rank, ACCESSES)) {
      known = order_known(model, access->clock, owner);
      if (known < least) least = known;
    }
  }
  return least;
}

static bool still_matters(const struct model *model, int owner, size_t index, size_t common) {
  const struct entry *fact = &view(model, owner, FACTS)->items[index];
  switch (fact->kind) {
  case FACT_DROPPED: return false;
  case FACT_POSTED:
  case FACT_SEEN: return true;
  case FACT_RECEIVED:
    return index >= order_known(model, model->rank[fact->peer].clock, owner) && !has_ended(model, fact->peer);
  default: return index >= common;
  }
}

// `kept` says for each old count of the owner's facts how many of those stay.
static bool renumber(struct model *model, uint32_t *clock, int owner, const uint32_t *kept) {
  size_t known = *clock ? order_known(model, *clock, owner) : 0;
  if (kept[known] == known) return false;
  uint32_t *counts = spread(model, *clock);
  counts[owner] = kept[known];
  *clock = gather(model, counts);
  return true;
}

static void renumber_all(struct model *model, int owner, const uint32_t *kept) {
  for (int rank = 0; rank < model->size; rank++) {
    struct rank_state *state = &model->rank[rank];
    if (renumber(model, &state->clock, owner, kept)) change(model, rank);
    for (int list = 0; list < LISTS; list++) {
      array_each(entry, &state->lists[list]) {
        if (renumber(model, &entry->clock, owner, kept)) change(model, list == INBOX ? entry->peer : rank);
      }
    }
  }
}

static void collect_owner(struct model *model, int owner) {
  size_t count = view(model, owner, FACTS)->count, common = common_knowledge(model, owner), first = 0;
  while (first < count && still_matters(model, owner, first, common)) first++;
  if (first == count) return;
  uint32_t *kept = alloc_zeroed(count + 1, sizeof *kept);
  entries *facts = edit(model, owner, FACTS);
  for (size_t i = 0; i < count; i++) {
    bool stays = still_matters(model, owner, i, common);
    kept[i + 1] = kept[i] + stays;
    if (!stays) facts->items[i].record = 0;
  }
  entries_sweep(facts);
  renumber_all(model, owner, kept);
  free(kept);
}

void order_collect(struct model *model) {
  for (int owner = 0; model->has_facts && owner < model->size; owner++)
    if (view(model, owner, FACTS)->count) collect_owner(model, owner);
}
