// A saved state is one word for each rank, which names an interned part, and one for the rest. A part holds the
// messages that its rank has sent, not those sent to it: an inbox combines many ranks, and would seldom recur.
#include <stddef.h>

#include "model/state.h"

// A part is the rank's own words, then runs of entries, each after a count and a place: a list of the rank, or LISTS
// plus the rank whose inbox holds them.
enum { ENTRY_WORDS = offsetof(struct entry, event) / sizeof(uint32_t), RANK_WORDS = 3, RUN_WORDS = 2 };

static void save_run(words *part, uint32_t place, const struct entry *items, size_t count) {
  array_reserve(part, part->count + RUN_WORDS + count * ENTRY_WORDS);
  uint32_t *at = part->items + part->count;
  *at++ = (uint32_t)count;
  *at++ = place;
  for (size_t i = 0; i < count; i++, at += ENTRY_WORDS) memcpy(at, &items[i], ENTRY_WORDS * sizeof *at);
  part->count = (size_t)(at - part->items);
}

static size_t count_from(const entries *inbox, size_t first, int sender) {
  size_t end = first;
  while (end < inbox->count && inbox->items[end].peer == sender) end++;
  return end - first;
}

static uint32_t save_rank(struct model *model, int rank) {
  struct rank_state *state = &model->rank[rank];
  words *part = &model->scratch;
  array_reserve(part, RANK_WORDS);
  part->items[0] = state->local;
  part->items[1] = state->clock;
  part->items[2] = state->memory;
  part->count = RANK_WORDS;
  for (uint32_t list = 0; list < LISTS; list++)
    if (state->lists[list].count && list != INBOX)
      save_run(part, list, state->lists[list].items, state->lists[list].count);
  for (int to = 0; (to = bits_next(state->sent_to, to, model->size)) < model->size; to++) {
    const entries *inbox = view(model, to, INBOX);
    size_t first = inbox_first_from(inbox, rank), count = count_from(inbox, first, rank);
    if (count)
      save_run(part, LISTS + (uint32_t)to, inbox->items + first, count);
    else
      bits_clear(state->sent_to, to);
  }
  return intern_add_words(&model->parts, part->items, part->count);
}

// Gives the sender so many messages in the inbox, and returns the first.
static struct entry *resize_run(entries *inbox, int sender, size_t count) {
  size_t first = inbox_first_from(inbox, sender), former = count_from(inbox, first, sender);
  if (count != former) {
    array_reserve(inbox, inbox->count + count);
    memmove(inbox->items + first + count, inbox->items + first + former,
            (inbox->count - first - former) * sizeof(struct entry));
    inbox->count += count - former;
  }
  return inbox->items + first;
}

// Takes the rank's messages out of the inboxes from `from` up to `end`.
static void withdraw(struct model *model, int rank, int from, int end) {
  uint64_t *sent_to = model->rank[rank].sent_to;
  for (int to = from; (to = bits_next(sent_to, to, end)) < end; to++) {
    if (view(model, to, INBOX)->count) resize_run(&model->rank[to].lists[INBOX], rank, 0);
    bits_clear(sent_to, to);
  }
}

static void load_rank(struct model *model, int rank, uint32_t saved) {
  struct rank_state *state = &model->rank[rank];
  struct word_list part = intern_words(&model->parts, saved);
  const uint32_t *at = part.items;
  state->saved = saved;
  state->local = *at++;
  state->clock = *at++;
  state->memory = *at++;
  state->call = ranks_call(model->ranks, state->local);
  state->event = 0;
  for (int list = 0; list < LISTS; list++)
    if (list != INBOX) state->lists[list].count = 0;
  int next_inbox = 0;
  while (at < part.items + part.count) {
    uint32_t count = *at++, place = *at++;
    struct entry *items;
    if (place < LISTS) {
      state->lists[place].count = count;
      items = array_reserve(&state->lists[place], count);
    } else {
      int to = (int)(place - LISTS);
      withdraw(model, rank, next_inbox, to);
      bits_set(state->sent_to, to);
      items = resize_run(&model->rank[to].lists[INBOX], rank, count);
      next_inbox = to + 1;
    }
    for (size_t i = 0; i < count; i++, at += ENTRY_WORDS) {
      memcpy(&items[i], at, ENTRY_WORDS * sizeof *at);
      items[i].event = 0;
    }
  }
  withdraw(model, rank, next_inbox, model->size);
}

size_t model_width(const struct model *model) {
  return (size_t)model->size + 1;
}

void model_save(struct model *model, uint32_t *state) {
  for (int rank = 0; rank < model->size; rank++) {
    struct rank_state *own = &model->rank[rank];
    if (own->saved == CHANGED) own->saved = save_rank(model, rank);
    state[rank] = own->saved;
  }
  state[model->size] = model->files << 1 | model->halted;
}

void model_load(struct model *model, const uint32_t *state, bool settled) {
  for (int rank = 0; rank < model->size; rank++)
    if (model->rank[rank].saved != state[rank]) load_rank(model, rank, state[rank]);
  model->files = state[model->size] >> 1;
  model->halted = state[model->size] & 1;
  model->mismatch_pending = false;
  for (size_t i = 0; i < bits_words(model->size); i++) model->awake_to_match[i] = model->awake_to_answer[i] = 0;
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
