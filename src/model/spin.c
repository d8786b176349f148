#include "model/spin.h"

#include "findings/wording.h"
#include "model/effects.h"
#include "model/laps.h"
#include "model/regions.h"
#include "model/waits.h"

enum {
  LONGEST_LAP = 16,  // polls
  MOST_LOADS = 4096, // ranges in a lap; a loop with more computes
};

typedef ARRAY(struct range) ranges;

// Programs flush in such loops to make progress. With no access to complete, that waits for its own slot alone.
static bool is_flush(const struct model *model, uint32_t record) {
  const char *function = wording_function(model->store, record_site(model->store, record), "");
  enum record_kind kind = record_kind(model->store, record);
  return (!strcmp(function, "MPI_Win_flush") || !strcmp(function, "MPI_Win_flush_all")) &&
         (kind == RECORD_EPOCH || (kind == RECORD_WAIT && record_words(model->store, record, 1).count == 1));
}

static bool can_peek(const struct model *model, uint32_t call) {
  return waits_poll_flags(model, call) || is_flush(model, call);
}

static struct step peek(struct model *model, int rank, uint32_t local) {
  if (!is_flush(model, ranks_call(model->ranks, local))) return laps_peek(model, rank, local);
  struct reply reply = {0};
  reply_add(&reply, &(struct reply_head){.yes = 1, .completions = 1}, sizeof(struct reply_head));
  reply_add(&reply, &(struct completion){0}, sizeof(struct completion));
  struct step step = ranks_step(model->ranks, rank, local, ranks_reply(model->ranks, &reply));
  free(reply.words.items);
  return step;
}

static bool add_loads(const struct model *model, struct step step, ranges *loads) {
  struct word_list effects = ranks_effects(model->ranks, step);
  for (size_t i = 0; i < effects.count; i++) {
    uint32_t record = effect_record(effects.items[i]);
    if (effects_communicate(record_kind(model->store, record)) && !is_flush(model, record)) return false;
    if (record_kind(model->store, record) != RECORD_TOUCH) continue;
    if (record_words(model->store, record, TOUCH_STORES).items[0]) continue;
    struct range_list loaded = range_list(record_bytes(model->store, record, TOUCH_RANGES));
    for (size_t j = 0; j < loaded.count; j++) array_push(loads, loaded.items[j]);
  }
  return loads->count <= MOST_LOADS;
}

// Follows polls that say no until the same call comes again. False unless it does, by way of MPI_Win_sync.
static bool follow_lap(struct model *model, int rank, uint32_t *local, ranges *loads) {
  uint32_t first = ranks_call(model->ranks, *local), call = first;
  bool syncs = false;
  for (int polls = 0; polls < LONGEST_LAP && can_peek(model, call); polls++) {
    syncs |= record_kind(model->store, call) == RECORD_WINDOW_POLL;
    struct step step = peek(model, rank, *local);
    if (!add_loads(model, step, loads)) return false;
    *local = step.next;
    call = ranks_call(model->ranks, *local);
    if (record_site(model->store, call) == record_site(model->store, first)) return syncs;
  }
  return false;
}

static uint32_t find_polled(struct model *model, int rank, uint32_t local) {
  ranges first = {0}, second = {0}, both = {0};
  if (follow_lap(model, rank, &local, &first) && first.count && follow_lap(model, rank, &local, &second)) {
    array_each(ours, &first) {
      array_each(theirs, &second) {
        if (!memcmp(ours, theirs, sizeof *ours)) array_push(&both, *ours);
      }
    }
  }
  uint32_t use = uses_intern(model, (struct use){.target = rank}, (struct range_list){both.items, both.count});
  free(first.items);
  free(second.items);
  free(both.items);
  return use;
}

// The bytes that the loop polls, if the local state is in one. windows->polled remembers them.
static const struct use *polled_in(struct model *model, int rank, uint32_t local) {
  words *known = &model->windows->polled;
  array_extend(known, (size_t)local + 1);
  if (!known->items[local]) known->items[local] = find_polled(model, rank, local);
  return use_of(model, known->items[local]);
}

bool spin_is_polling(struct model *model, int rank) {
  return polled_in(model, rank, model->rank[rank].local)->ranges;
}

static bool is_news(struct model *model, int rank, const struct entry *write) {
  return write->flags & UNDELIVERED &&
         uses_overlap(model, polled_in(model, rank, model->rank[rank].local), use_of(model, write->record), NULL);
}

bool spin_has_news(struct model *model, int rank) {
  array_each(write, view(model, rank, WRITES)) {
    if (is_news(model, rank, write)) return true;
  }
  return false;
}

// Since the rank could have looked between any two of the writes, their timing becomes a choice.
bool spin_read_news(struct model *model, int rank) {
  bool any = false;
  array_each(write, view(model, rank, WRITES)) {
    if (!is_news(model, rank, write)) continue;
    uses_note_contention(model, use_of(model, write->record));
    uses_close(model, rank, &(struct entry){write->record, .clock = write->clock, .kind = OPEN_SIGHT});
    any = true;
  }
  return any;
}

static struct range_list polled_ranges(struct model *model, int rank, uint32_t local) {
  if (!can_peek(model, ranks_call(model->ranks, local))) return (struct range_list){0};
  return use_ranges(model, polled_in(model, rank, local));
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

struct range_list spin_drop_polled(struct model *model, int rank, struct range_list loads) {
  struct range_list before = polled_ranges(model, rank, model->rank[rank].local),
                    after = polled_ranges(model, rank, model->next_local);
  if (!before.count && !after.count) return loads;
  struct windows *windows = model->windows;
  windows->unpolled.count = 0;
  for (size_t i = 0; i < loads.count; i++) {
    for (struct range rest = loads.items[i]; rest.size;) {
      bool polled = false;
      struct range part = {rest.address, stretch_of(before, rest, &polled)};
      part.size = stretch_of(after, part, &polled);
      if (!polled) array_push(&windows->unpolled, part);
      rest = (struct range){range_end(part), rest.size - part.size};
    }
  }
  return (struct range_list){windows->unpolled.items, windows->unpolled.count};
}
