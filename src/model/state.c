#include "model/state.h"

#include <stddef.h>

enum { ENTRY_WORDS = offsetof(struct entry, event) / sizeof(uint32_t), RANK_WORDS = 3, LIST_BITS = 4 };

static size_t bitset_words(const struct model *model) {
  return ((size_t)model->size + 63) / 64;
}

void state_init(struct model *model) {
  model->rank = alloc_zeroed((size_t)model->size, sizeof *model->rank);
  model->awake_to_match = alloc_zeroed(bitset_words(model), sizeof(uint64_t));
  model->awake_to_answer = alloc_zeroed(bitset_words(model), sizeof(uint64_t));
  intern_init(&model->parts);
  intern_init(&model->clocks);
  intern_init(&model->lists);
  images_init(&model->images);
}

void state_free(struct model *model) {
  for (int rank = 0; rank < model->size; rank++)
    for (int list = 0; list < LISTS; list++) free(model->rank[rank].lists[list].items);
  free(model->rank);
  free(model->awake_to_match);
  free(model->awake_to_answer);
  intern_free(&model->parts);
  intern_free(&model->clocks);
  intern_free(&model->lists);
  images_free(&model->images);
  free(model->label.items);
  free(model->scratch.items);
  free(model->first_group.items);
  free(model->reply.words.items);
  free(model->departures.items);
}

void state_clear(struct model *model) {
  for (int rank = 0; rank < model->size; rank++) {
    struct rank_state *state = change(model, rank);
    state->local = state->clock = state->memory = state->event = 0;
    state->call = ranks_call(model->ranks, BOOT_LOCAL);
    for (int list = 0; list < LISTS; list++) state->lists[list].count = 0;
  }
  model->files = 0;
  model->halted = model->mismatch_pending = false;
  model->label.count = 0;
  wake_all(model);
}

void wake_all(struct model *model) {
  for (int rank = 0; rank < model->size; rank++) wake(model, rank);
}

void entries_insert(entries *list, size_t index, struct entry entry) {
  array_reserve(list, list->count + 1);
  memmove(list->items + index + 1, list->items + index, (list->count++ - index) * sizeof entry);
  list->items[index] = entry;
}

void entries_sweep(entries *list) {
  size_t kept = 0;
  array_each(entry, list) {
    if (entry->record) list->items[kept++] = *entry;
  }
  list->count = kept;
}

void state_halt(struct model *model) {
  model->halted = true;
  findings_end_schedule(model->findings);
}

static uint32_t save_rank(struct model *model, const struct rank_state *state) {
  size_t most = RANK_WORDS + LISTS;
  for (int list = 0; list < LISTS; list++) most += state->lists[list].count * ENTRY_WORDS;
  array_reserve(&model->scratch, most);
  uint32_t *at = model->scratch.items;
  *at++ = state->local;
  *at++ = state->clock;
  *at++ = state->memory;
  for (uint32_t list = 0; list < LISTS; list++) {
    const entries *held = &state->lists[list];
    if (!held->count) continue;
    *at++ = (uint32_t)held->count << LIST_BITS | list;
    for (size_t i = 0; i < held->count; i++, at += ENTRY_WORDS) memcpy(at, &held->items[i], ENTRY_WORDS * sizeof *at);
  }
  return intern_add_words(&model->parts, model->scratch.items, (size_t)(at - model->scratch.items));
}

static void load_rank(struct model *model, struct rank_state *state, uint32_t saved) {
  struct word_list part = intern_words(&model->parts, saved);
  const uint32_t *at = part.items;
  state->saved = saved;
  state->local = *at++;
  state->clock = *at++;
  state->memory = *at++;
  state->call = ranks_call(model->ranks, state->local);
  state->event = 0;
  for (int list = 0; list < LISTS; list++) state->lists[list].count = 0;
  while (at < part.items + part.count) {
    entries *held = &state->lists[*at % (1 << LIST_BITS)];
    held->count = *at++ >> LIST_BITS;
    array_reserve(held, held->count);
    for (size_t i = 0; i < held->count; i++, at += ENTRY_WORDS) {
      memcpy(&held->items[i], at, ENTRY_WORDS * sizeof *at);
      held->items[i].event = 0;
    }
  }
}

size_t model_width(const struct model *model) {
  return (size_t)model->size + 1;
}

void model_save(struct model *model, uint32_t *state) {
  for (int rank = 0; rank < model->size; rank++) {
    struct rank_state *own = &model->rank[rank];
    if (own->saved == CHANGED) own->saved = save_rank(model, own);
    state[rank] = own->saved;
  }
  state[model->size] = model->files << 1 | model->halted;
}

void model_load(struct model *model, const uint32_t *state, bool settled) {
  for (int rank = 0; rank < model->size; rank++)
    if (model->rank[rank].saved != state[rank]) load_rank(model, &model->rank[rank], state[rank]);
  model->files = state[model->size] >> 1;
  model->halted = state[model->size] & 1;
  model->mismatch_pending = false;
  for (size_t i = 0; i < bitset_words(model); i++) model->awake_to_match[i] = model->awake_to_answer[i] = 0;
  if (!settled) wake_all(model);
}

uint64_t model_fingerprint(const struct model *model) {
  uint64_t hash = 0;
  for (int rank = 0; rank < model->size; rank++) {
    hash = (hash + model->rank[rank].local) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 29;
  }
  return hash;
}
