#include "model/state/saving.h"

#include "model/state/lookup.h"

// A part is this head; a count and the entries of each list that has any; and then for each inbox that holds messages
// of the rank, in order, its owner, a count and those messages.
struct part_head {
  uint32_t local, clock, memory;
  uint32_t lists; // a bit for each that has entries
};

enum {
#define NUMBER_LIST(type, name, saved) LIST_##name,
  LISTS(NUMBER_LIST)
};

enum { HEAD_WORDS = sizeof(struct part_head) / sizeof(uint32_t), SAVED_MESSAGE = offsetof(struct message, event) };

// Of each entry's `size` bytes, the first `saved` are stored. Both are constants wherever these are inlined.
static inline void save_entries(words *part, const void *entries, size_t count, size_t size, size_t saved) {
  array_reserve(part, part->count + 1 + count * saved / sizeof(uint32_t));
  part->items[part->count++] = (uint32_t)count;
  for (size_t i = 0; i < count; i++, part->count += saved / sizeof(uint32_t))
    memcpy(part->items + part->count, (const char *)entries + i * size, saved);
}

static inline const uint32_t *load_entries(const uint32_t *at, void *entries, size_t count, size_t size, size_t saved) {
  for (size_t i = 0; i < count; i++, at += saved / sizeof(uint32_t)) {
    memcpy((char *)entries + i * size, at, saved);
    memset((char *)entries + i * size + saved, 0, size - saved);
  }
  return at;
}

static size_t count_from(const message_list *inbox, size_t first, int sender) {
  size_t end = first;
  while (end < inbox->count && inbox->items[end].sender == sender) end++;
  return end - first;
}

static void save_messages(struct cursor *cursor, int rank, words *part) {
  uint64_t *sent_to = cursor->rank[rank].sent_to;
  for (int to = 0; (to = bits_next(sent_to, to, cursor->size)) < cursor->size; to++) {
    const message_list *inbox = &view(cursor, to)->inbox;
    size_t first = inbox_first_from(inbox, rank), count = count_from(inbox, first, rank);
    if (!count) {
      bits_clear(sent_to, to);
      continue;
    }
    array_push(part, (uint32_t)to);
    save_entries(part, inbox->items + first, count, sizeof(struct message), SAVED_MESSAGE);
  }
}

static uint32_t save_rank(struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  struct part_head head = {state->local, state->clock, state->memory, 0};
  words *part = &cursor->scratch;
  array_reserve(part, HEAD_WORDS);
  part->count = HEAD_WORDS;
#define SAVE_LIST(type, name, saved)                                                                                   \
  if (state->name.count) {                                                                                             \
    head.lists |= 1U << LIST_##name;                                                                                   \
    save_entries(part, state->name.items, state->name.count, sizeof(struct type), saved);                              \
  }
  LISTS(SAVE_LIST)
  save_messages(cursor, rank, part);
  memcpy(part->items, &head, sizeof head);
  return intern_add_words(&cursor->model->parts, part->items, part->count);
}

// Gives the sender so many messages in the inbox, and returns the first.
static struct message *resize_messages(message_list *inbox, int sender, size_t count) {
  size_t first = inbox_first_from(inbox, sender), before = count_from(inbox, first, sender);
  if (count != before) {
    deque_reserve(inbox, inbox->count + count);
    memmove(inbox->items + first + count, inbox->items + first + before,
            (inbox->count - first - before) * sizeof *inbox->items);
    inbox->count += count - before;
  }
  return inbox->items + first;
}

// Takes the rank's messages out of the inboxes from `from` up to `end`.
static void withdraw(struct cursor *cursor, int rank, int from, int end) {
  uint64_t *sent_to = cursor->rank[rank].sent_to;
  for (int to = from; (to = bits_next(sent_to, to, end)) < end; to++) {
    if (view(cursor, to)->inbox.count) resize_messages(&cursor->rank[to].inbox, rank, 0);
    bits_clear(sent_to, to);
  }
}

static void load_messages(struct cursor *cursor, int rank, const uint32_t *at, const uint32_t *end) {
  int next_inbox = 0;
  while (at < end) {
    int to = (int)*at++;
    size_t count = *at++;
    withdraw(cursor, rank, next_inbox, to);
    bits_set(cursor->rank[rank].sent_to, to);
    struct message *messages = resize_messages(&cursor->rank[to].inbox, rank, count);
    at = load_entries(at, messages, count, sizeof *messages, SAVED_MESSAGE);
    for (size_t i = 0; i < count; i++) messages[i].number = ++cursor->rank[rank].operations;
    next_inbox = to + 1;
  }
  assert(at == end);
  withdraw(cursor, rank, next_inbox, cursor->size);
}

static void number_anew(struct rank_state *state) {
  state->steps = state->operations = 0;
  array_each(request, &state->requests) request->number = ++state->operations;
  array_each(join, &state->joins) join->number = ++state->operations;
  array_each(access, &state->accesses) access->number = ++state->operations;
  array_each(epoch, &state->epochs) epoch->number = ++state->operations;
  array_each(access, &state->file_accesses) access->number = ++state->operations;
}

// Takes the list with this number from `at`, if `head` says that it is there.
#define LOAD_ENTRIES(list, number, saved)                                                                              \
  (list)->count = 0;                                                                                                   \
  if (head->lists >> (number)&1) {                                                                                     \
    deque_reserve(list, *at);                                                                                          \
    (list)->count = *at++;                                                                                             \
    at = load_entries(at, (list)->items, (list)->count, sizeof *(list)->items, saved);                                 \
  }

static void load_rank(struct cursor *cursor, int rank, uint32_t id) {
  struct rank_state *state = &cursor->rank[rank];
  struct word_list part = intern_words(&cursor->model->parts, id);
  const struct part_head *head = (const struct part_head *)part.items;
  const uint32_t *at = part.items + HEAD_WORDS;
  state->part = id;
  state_set_local(cursor, state, head->local);
  state->clock = head->clock;
  state->memory = head->memory;
  state->event = 0;
  state->memo = (struct rank_memo){0};
#define LOAD_LIST(type, name, saved) LOAD_ENTRIES(&state->name, LIST_##name, saved)
  LISTS(LOAD_LIST)
  number_anew(state);
  load_messages(cursor, rank, at, part.items + part.count);
}

static void read_messages(const uint32_t *at, const uint32_t *end, struct part *part) {
  message_list *messages = &part->messages;
  messages->count = part->destinations.count = 0;
  while (at < end) {
    uint32_t to = *at++;
    size_t count = *at++;
    deque_reserve(messages, messages->count + count);
    at = load_entries(at, messages->items + messages->count, count, sizeof(struct message), SAVED_MESSAGE);
    messages->count += count;
    while (part->destinations.count < messages->count) array_push(&part->destinations, to);
  }
  assert(at == end);
}

void saving_read_part(const struct model *model, uint32_t id, struct part *part) {
  _Static_assert(HEAD_WORDS == 4, "a new member of the head belongs in struct part, and in its name");
  struct word_list saved = intern_words(&model->parts, id);
  const struct part_head *head = (const struct part_head *)saved.items;
  const uint32_t *at = saved.items + HEAD_WORDS;
  part->local = head->local;
  part->clock = head->clock;
  part->memory = head->memory;
#define READ_LIST(type, name, saved) LOAD_ENTRIES(&part->name, LIST_##name, saved)
  LISTS(READ_LIST)
  read_messages(at, saved.items + saved.count, part);
}

void saving_free_part(struct part *part) {
#define FREE_LIST(type, name, saved) deque_free(&part->name);
  LISTS(FREE_LIST)
  deque_free(&part->messages);
  free(part->destinations.items);
}

// The self-check: a rank that counts as unchanged must still be what its part says.
static void recompute_parts(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) {
    array_each(message, &view(cursor, rank)->inbox) {
      assert(bits_has(view(cursor, message->sender)->sent_to, rank));
    }
    assert(view(cursor, rank)->part == CHANGED || view(cursor, rank)->part == save_rank(cursor, rank));
  }
}

void saving_save(struct cursor *cursor, uint32_t *state) {
  assert(!cursor->mismatch_pending && !cursor->has_garbage);
  if (cursor->model->options.self_check) recompute_parts(cursor);
  for (int rank = 0; rank < cursor->size; rank++) {
    struct rank_state *own = &cursor->rank[rank];
    if (own->part == CHANGED) own->part = save_rank(cursor, rank);
    state[rank] = own->part;
  }
  state[cursor->size] = cursor->files << 1 | cursor->halted;
  if (cursor->role == CURSOR_SEARCHES) cursor->model->features |= cursor->features;
}

void saving_load(struct cursor *cursor, const uint32_t *state) {
  if (cursor->model->options.self_check) recompute_parts(cursor);
  bool differs = false;
  for (int rank = 0; rank < cursor->size; rank++) {
    if (cursor->rank[rank].part == state[rank]) continue;
    load_rank(cursor, rank, state[rank]);
    differs = true;
  }
  if (differs) {
    lookups_forget(cursor->lookups);
    cursor->moves_until_collection = 0;
  }
  cursor->files = saving_files(state[cursor->size]);
  cursor->halted = saving_has_halted(state[cursor->size]);
  cursor->features |= cursor->model->features;
  cursor->mismatch_pending = cursor->has_garbage = false;
}
