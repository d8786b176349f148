#include "model/polling/spin.h"

#include "model/order/order.h"
#include "model/order/use_names.h"
#include "model/polling/loops.h"
#include "model/twins/twins.h"
#include "model/windows/local.h"
#include "model/windows/mirrors.h"
#include "model/windows/patches.h"
#include "model/windows/races.h"

enum {
  LONGEST_LAP = 16,  // polls
  MOST_LOADS = 4096, // ranges in a lap; a loop with more computes
  WIDEST_FLAG = 8,   // bytes; without MPI_Win_sync, a loop that loads more in one piece computes
};

typedef ARRAY(struct range) ranges;

struct spin {
  uint32_t polled; // a use, or 0 if that isn't known yet
  bool syncs;      // then it sees writes only in MPI_Win_sync
};

struct spins {
  ARRAY(struct spin) by_local;
};

struct spins *spins_new(void) {
  return alloc_zeroed(1, sizeof(struct spins));
}

void spins_free(struct spins *spins) {
  free(spins->by_local.items);
  free(spins);
}

// Programs flush in such loops to make progress. With no access to complete, that waits for its own slot alone.
static bool is_flush(const struct cursor *cursor, uint32_t record) {
  const char *function = state_function(cursor, record, "");
  enum record_kind kind = record_kind(cursor->store, record);
  return (!strcmp(function, "MPI_Win_flush") || !strcmp(function, "MPI_Win_flush_all")) &&
         (kind == RECORD_EPOCH || (kind == RECORD_WAIT && record_words(cursor->store, record, 1).count == 1));
}

static bool can_peek(const struct cursor *cursor, uint32_t call) {
  enum record_kind kind = record_kind(cursor->store, call);
  return kind != RECORD_ATOMIC && kind != RECORD_THREAD && (loops_poll_flags(cursor, call) || is_flush(cursor, call));
}

static struct step peek(const struct cursor *cursor, int rank, struct outset from) {
  struct ranks *ranks = cursor->model->ranks;
  if (!is_flush(cursor, from.call)) return loops_peek(cursor, rank, from);
  struct reply reply = {0};
  threads_address(&reply, from.focus);
  reply_add(&reply, &(struct reply_head){.yes = 1, .completions = 1}, sizeof(struct reply_head));
  reply_add(&reply, &(struct completion){0}, sizeof(struct completion));
  struct step step = twins_step(cursor, state_request(cursor, rank, from.local, ranks_reply(ranks, &reply)), false);
  free(reply.words.items);
  return step;
}

static bool add_loads(const struct cursor *cursor, struct step step, ranges *loads) {
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  for (size_t i = 0; i < effects.count; i++) {
    uint32_t record = effect_record(effects.items[i]);
    enum record_kind kind = record_kind(cursor->store, record);
    if (record_traits(kind) & TRAIT_COMMUNICATES && !is_flush(cursor, record)) return false;
    if (kind != RECORD_TOUCH || record_words(cursor->store, record, TOUCH_STORES).items[0]) continue;
    struct range_list loaded = range_list(record_bytes(cursor->store, record, TOUCH_RANGES));
    for (size_t j = 0; j < loaded.count; j++) array_push(loads, loaded.items[j]);
  }
  return loads->count <= MOST_LOADS;
}

// Follows polls that say no until the same call comes again. False unless it does.
static bool follow_lap(const struct cursor *cursor, int rank, struct outset *at, ranges *loads, bool *syncs) {
  uint32_t first = at->call, call = first;
  bool polls = false;
  *syncs = false;
  for (int calls = 0; calls < LONGEST_LAP && can_peek(cursor, call); calls++) {
    polls |= loops_poll_flags(cursor, call) != 0;
    *syncs |= record_kind(cursor->store, call) == RECORD_WINDOW_POLL;
    struct step step = peek(cursor, rank, *at);
    if (!add_loads(cursor, step, loads)) return false;
    *at = threads_outset_after(cursor, step, at->focus);
    call = at->call;
    if (record_site(cursor->store, call) == record_site(cursor->store, first))
      return *syncs || (polls && cursor->model->options.rules.edition != FIRST_EDITION);
  }
  return false;
}

static struct spin find_spin(struct cursor *cursor, int rank, struct outset at) {
  ranges first = {0}, second = {0}, both = {0};
  bool syncs;
  if (follow_lap(cursor, rank, &at, &first, &syncs) && first.count && follow_lap(cursor, rank, &at, &second, &syncs)) {
    array_each(ours, &first) {
      array_each(theirs, &second) {
        if (!memcmp(ours, theirs, sizeof *ours) && (syncs || ours->size <= WIDEST_FLAG)) array_push(&both, *ours);
      }
    }
  }
  struct use use = {.space = SPACE_MEMORY, .object = (uint32_t)rank};
  uint32_t id = uses_intern(cursor, use, (struct range_list){both.items, both.count});
  free(first.items);
  free(second.items);
  free(both.items);
  return (struct spin){id, syncs};
}

static struct spin spin_in(struct cursor *cursor, int rank, struct outset at) {
  if (at.focus) return find_spin(cursor, rank, at);
  __auto_type known = &cursor->model->spins->by_local;
  array_extend(known, (size_t)at.local + 1);
  if (!known->items[at.local].polled) known->items[at.local] = find_spin(cursor, rank, at);
  return known->items[at.local];
}

bool spin_is_polling(struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  if (!state->regions.count || !loops_poll_flags(cursor, state->call) || !can_peek(cursor, state->call)) return false;
  struct spin spin = spin_in(cursor, rank, threads_outset(cursor, rank));
  return use_of(cursor, spin.polled)->ranges && (!spin.syncs || state->call_kind == CALL_WINDOW_POLL);
}

static bool is_news(const struct cursor *cursor, uint32_t polled, const struct remote_write *write) {
  return write->undelivered && uses_overlap(cursor, use_of(cursor, polled), use_of(cursor, write->undelivered), NULL);
}

bool spin_has_news(struct cursor *cursor, int rank) {
  if (!spin_is_polling(cursor, rank)) return false;
  uint32_t polled = spin_in(cursor, rank, threads_outset(cursor, rank)).polled;
  array_each(write, &view(cursor, rank)->remote_writes) {
    if (is_news(cursor, polled, write)) return true;
  }
  return false;
}

// Since the rank could have looked between any two of the writes, their timing becomes a choice.
void spin_read_news(struct cursor *cursor, int rank) {
  uint32_t polled = spin_in(cursor, rank, threads_outset(cursor, rank)).polled;
  words news = {0};
  array_each(write, &view(cursor, rank)->remote_writes) {
    if (is_news(cursor, polled, write)) array_push(&news, write->use);
  }
  use_names_sort(cursor->model, &news);
  array_each(use, &news) {
    races_note_contention(cursor, use_of(cursor, *use));
    order_learn(cursor, rank, patches_find_write(cursor, *use)->clock);
    mirrors_observe(cursor, rank, *use, polled);
  }
  free(news.items);
}

static struct range_list polled_ranges(struct cursor *cursor, int rank, struct outset at) {
  if (!can_peek(cursor, at.call)) return (struct range_list){0};
  return use_ranges(cursor, use_of(cursor, spin_in(cursor, rank, at).polled));
}

// The length of the stretch at the beginning of the range that is wholly in the list, or wholly outside it.
static uint64_t stretch_of(struct range_list list, struct range range, bool *inside) {
  for (size_t i = 0; i < list.count; i++) {
    struct range common = range_intersection(list.items[i], range);
    if (!common.size) continue;
    *inside |= common.address == range.address;
    return common.address == range.address ? common.size : common.address - range.address;
  }
  return range.size;
}

// A step may enter such a loop or leave it, so both of its ends count.
void spin_apply_loads(struct cursor *cursor, struct effect touch, struct step step) {
  struct range_list loads = range_list(record_bytes(cursor->store, touch.record, TOUCH_RANGES));
  struct range_list before = polled_ranges(cursor, touch.rank, threads_outset(cursor, touch.rank)),
                    after = polled_ranges(cursor, touch.rank, threads_outset_after(cursor, step, 0));
  ranges unpolled = {0};
  for (size_t i = 0; i < loads.count; i++) {
    for (struct range rest = loads.items[i]; rest.size;) {
      bool polled = false;
      struct range stretch = {rest.address, stretch_of(before, rest, &polled)};
      stretch.size = stretch_of(after, stretch, &polled);
      if (!polled) array_push(&unpolled, stretch);
      rest = (struct range){range_end(stretch), rest.size - stretch.size};
    }
  }
  local_load(cursor, touch, (struct range_list){unpolled.items, unpolled.count});
  free(unpolled.items);
}
