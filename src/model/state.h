// The model's working state, and what its modules share.
//
// Each rank has a local state, a clock (order.h) and a few lists of entries. All lists are kept in an order that
// doesn't depend on the schedule, so that equal situations are equal states.
#ifndef AISLINN_MODEL_STATE_H
#define AISLINN_MODEL_STATE_H

#include "model/image.h"
#include "model/model.h"
#include "support/bits.h"

enum list {
  REQUESTS, // operations that the rank hasn't seen complete, in the order of posting
  INBOX,    // messages to it that no receive has taken, by sender and then in the order of sending
  JOINS,    // its collectives that not all have joined, in order
  POLLS,    // polls that have said no since it last sent or received
  FACTS,    // see order.h
  REGIONS,  // this and the rest: see windows.h
  ACCESSES,
  EPOCHS,
  NOTICES,
  OPEN_USES,
  WRITES,
  LISTS
};

enum request_kind { REQUEST_SEND, REQUEST_RECEIVE, REQUEST_JOIN, REQUEST_DRAIN, REQUEST_ACCESS, REQUEST_EPOCH };

enum {
  COMPLETE = 1 << 0,
  LINKED = 1 << 1,     // of a message or a join: its request is still in REQUESTS
  CANCELLING = 1 << 2, // MPI_Cancel was called, and neither it nor a match has won yet
  CANCELLED = 1 << 3,
  RELEASED = 1 << 4,
  ASSUMED = 1 << 5,    // a wildcard that was decided as if no late message could come
  HOLDS_ROOM = 1 << 6, // of a buffered message, also once a receive has taken it
  CLAIMED = 1 << 7,    // of a message: a matched probe holds it for `slot`
  BROKEN = 1 << 8,     // of a join: it disagrees with another, and that is yet to be reported
};

struct entry {
  uint32_t record; // that made it
  uint32_t result; // of a receive, the send; of a join, the list of its data; of an access, what it fetched
  uint32_t clock;  // what it carries, or will tell its rank
  uint32_t slot;
  unsigned kind : 4, flags : 12, peer : 16;
  uint32_t event; // its call in the trace; not part of the state
};

typedef ARRAY(struct entry) entries;

struct rank_state {
  uint32_t local, clock;
  uint32_t memory;      // an image of its regions
  uint32_t call;        // follows from `local`
  uint32_t event;       // of the call
  uint32_t latest_call; // the event of its last MPI call
  uint32_t saved;       // its word in the saved state, or CHANGED
  uint64_t *sent_to;    // a bit for each rank whose inbox may hold its messages
  entries lists[LISTS];
};

#define CHANGED UINT32_MAX

struct departure {
  int rank;
  uint32_t reply;
};

struct model {
  struct model_options options;
  struct store *store;
  struct ranks *ranks;
  struct findings *findings;
  struct findings unheard; // see foresight.h
  struct observer observer;
  int size;

  struct rank_state *rank;
  uint32_t files; // the state of the file system (files.h); 0 at the start
  bool halted;    // the schedule can't be followed any further

  // Ranks at which a match, or an answer, may have become forced: a bit for each.
  uint64_t *awake_to_match, *awake_to_answer;
  bool has_facts, has_windows, has_assumed, has_sights; // in any state since the search began
  bool mismatch_pending, ignores_exit_status;
  struct pair pair;
  bool confined; // to the pair: see footprint.h
  uint64_t calls;
  uint32_t next_local; // of the step that is being applied

  struct intern parts;  // of saved states
  struct intern clocks; // see order.h
  struct intern lists;  // any other list that an entry names
  struct images images;
  struct lessons *lessons;
  struct waits *waits;
  struct laps *laps;
  struct collectives *collectives;
  struct windows *windows;
  struct files *file_system;

  words cut_polls; // while choices are listed: the ranks that the polling bound holds back
  bool gave_up_polling;
  words label, scratch;
  words first_group; // by rank: the group of its first request
  struct reply reply;
  ARRAY(struct departure) departures;
};

void state_init(struct model *model);
void state_free(struct model *model);
void state_clear(struct model *model);

static inline const entries *view(const struct model *model, int rank, enum list list) {
  return &model->rank[rank].lists[list];
}

static inline struct rank_state *change(struct model *model, int rank) {
  model->rank[rank].saved = CHANGED;
  return &model->rank[rank];
}

static inline entries *edit(struct model *model, int rank, enum list list) {
  return &change(model, rank)->lists[list];
}

// For changing the sender's messages in the rank's inbox, which are saved as part of the sender.
static inline entries *edit_inbox(struct model *model, int rank, int sender) {
  bits_set(change(model, sender)->sent_to, rank);
  return &model->rank[rank].lists[INBOX];
}

// The index of the first message whose sender is at least this one.
static inline size_t inbox_first_from(const entries *inbox, int sender) {
  size_t low = 0, high = inbox->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (inbox->items[middle].peer < sender)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void entries_insert(entries *list, size_t index, struct entry entry);

// Removes the entries whose record is 0.
void entries_sweep(entries *list);

static inline enum record_kind call_kind(const struct model *model, int rank) {
  return record_kind(model->store, model->rank[rank].call);
}

static inline bool has_ended(const struct model *model, int rank) {
  return record_ends_rank(call_kind(model, rank));
}

static inline bool goes_on(const struct model *model) {
  return !model->halted && !model_interrupted(model);
}

static inline void wake_to_answer(struct model *model, int rank) {
  bits_set(model->awake_to_answer, rank);
}

static inline void wake(struct model *model, int rank) {
  bits_set(model->awake_to_match, rank);
  wake_to_answer(model, rank);
}

void wake_all(struct model *model);

// Groups: first one for each rank's call, then for each rank one for each of its requests, accesses and epochs.
static inline uint32_t request_group(const struct model *model, int rank, size_t index) {
  return model->first_group.items[rank] + (uint32_t)index;
}

static inline void need_rank(const struct model *model, int rank, struct closure *closure) {
  if (!closure_has(closure, (uint32_t)rank) && !has_ended(model, rank)) need(closure, (uint32_t)rank);
}

static inline struct location entry_location(const struct model *model, int rank, const struct entry *entry,
                                             const char *text) {
  return (struct location){rank, record_stack(model->store, entry->record), entry->event, label(text)};
}

static inline struct location call_location(const struct model *model, int rank, const char *text) {
  return (struct location){rank, record_stack(model->store, model->rank[rank].call), model->rank[rank].event,
                           label(text)};
}

// Ends the schedule after the finding that was raised last. If that is ignored, the check is incomplete.
void state_halt(struct model *model);

#endif
