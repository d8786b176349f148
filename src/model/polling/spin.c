#include "model/polling/spin.h"

#include "model/polling/loops.h"
#include "model/windows/local.h"
#include "model/windows/open_uses.h"
#include "model/windows/races.h"

enum {
  LONGEST_LAP = 16,  // polls
  MOST_LOADS = 4096, // ranges in a lap; a loop with more computes
};

typedef ARRAY(struct range) ranges;

struct spins {
  words polled; // by local state: a use, or 0 if that isn't known yet
};

struct spins *spins_new(void) {
  return alloc_zeroed(1, sizeof(struct spins));
}

void spins_free(struct spins *spins) {
  free(spins->polled.items);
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
  return loops_poll_flags(cursor, call) || is_flush(cursor, call);
}

static struct step peek(const struct cursor *cursor, int rank, uint32_t local) {
  struct ranks *ranks = cursor->model->ranks;
  if (!is_flush(cursor, ranks_call(ranks, local))) return loops_peek(cursor, rank, local);
  struct reply reply = {0};
  reply_add(&reply, &(struct reply_head){.yes = 1, .completions = 1}, sizeof(struct reply_head));
  reply_add(&reply, &(struct completion){0}, sizeof(struct completion));
  struct step step = state_step(cursor, (struct step_request){rank, local, ranks_reply(ranks, &reply)});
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

// Follows polls that say no until the same call comes again. False unless it does, by way of MPI_Win_sync.
static bool follow_lap(const struct cursor *cursor, int rank, uint32_t *local, ranges *loads) {
  uint32_t first = ranks_call(cursor->model->ranks, *local), call = first;
  bool syncs = false;
  for (int polls = 0; polls < LONGEST_LAP && can_peek(cursor, call); polls++) {
    syncs |= record_kind(cursor->store, call) == RECORD_WINDOW_POLL;
    struct step step = peek(cursor, rank, *local);
    if (!add_loads(cursor, step, loads)) return false;
    *local = step.next;
    call = ranks_call(cursor->model->ranks, *local);
    if (record_site(cursor->store, call) == record_site(cursor->store, first)) return syncs;
  }
  return false;
}

static uint32_t find_polled(struct cursor *cursor, int rank, uint32_t local) {
  ranges first = {0}, second = {0}, both = {0};
  if (follow_lap(cursor, rank, &local, &first) && first.count && follow_lap(cursor, rank, &local, &second)) {
    array_each(ours, &first) {
      array_each(theirs, &second) {
        if (!memcmp(ours, theirs, sizeof *ours)) array_push(&both, *ours);
      }
    }
  }
  struct use use = {.space = SPACE_MEMORY, .object = (uint32_t)rank};
  uint32_t id = uses_intern(cursor, use, (struct range_list){both.items, both.count});
  free(first.items);
  free(second.items);
  free(both.items);
  return id;
}

// The bytes that the loop polls, if the local state is in one.
static const struct use *polled_in(struct cursor *cursor, int rank, uint32_t local) {
  words *known = &cursor->model->spins->polled;
  array_extend(known, (size_t)local + 1);
  if (!known->items[local]) known->items[local] = find_polled(cursor, rank, local);
  return use_of(cursor, known->items[local]);
}

bool spin_is_polling(struct cursor *cursor, int rank) {
  return polled_in(cursor, rank, view(cursor, rank)->local)->ranges;
}

static bool is_news(struct cursor *cursor, int rank, const struct remote_write *write) {
  return write->undelivered &&
         uses_overlap(cursor, polled_in(cursor, rank, view(cursor, rank)->local), use_of(cursor, write->use), NULL);
}

bool spin_has_news(struct cursor *cursor, int rank) {
  array_each(write, &view(cursor, rank)->remote_writes) {
    if (is_news(cursor, rank, write)) return true;
  }
  return false;
}

// Since the rank could have looked between any two of the writes, their timing becomes a choice.
bool spin_read_news(struct cursor *cursor, int rank) {
  bool any = false;
  array_each(write, &view(cursor, rank)->remote_writes) {
    if (!is_news(cursor, rank, write)) continue;
    races_note_contention(cursor, use_of(cursor, write->use));
    open_uses_close(cursor, rank, &(struct open_use){write->use, .clock = write->clock, .until = UNTIL_OBSERVED});
    any = true;
  }
  return any;
}

static struct range_list polled_ranges(struct cursor *cursor, int rank, uint32_t local) {
  if (!can_peek(cursor, ranks_call(cursor->model->ranks, local))) return (struct range_list){0};
  return use_ranges(cursor, polled_in(cursor, rank, local));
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
void spin_apply_loads(struct cursor *cursor, struct effect touch, uint32_t next) {
  struct range_list loads = range_list(record_bytes(cursor->store, touch.record, TOUCH_RANGES));
  struct range_list before = polled_ranges(cursor, touch.rank, view(cursor, touch.rank)->local),
                    after = polled_ranges(cursor, touch.rank, next);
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
