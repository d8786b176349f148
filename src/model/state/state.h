// The model's two halves, as its rooms see them. `struct model` has the tables that all states share, which only grow.
// A `struct cursor` holds one state and all that is needed to move it, so any number of cursors can take turns.
#ifndef AISLINN_MODEL_STATE_STATE_H
#define AISLINN_MODEL_STATE_STATE_H

#include "model/state/kinds.h"
#include "model/state/lists.h"
#include "model/state/observer.h"
#include "model/state/options.h"
#include "model/state/transition.h"
#include "ranks/steps.h"
#include "support/bits.h"
#include "support/image.h"
#include "support/watch.h"

// What some state has had since the search began, so that other programs needn't pay for it. A cursor hands its own to
// the model when it saves a state, and gets the model's when it loads one.
enum feature {
  HAS_FACTS = 1 << 0,
  HAS_WINDOWS = 1 << 1,
  HAS_ASSUMED = 1 << 2,
  HAS_OBSERVATIONS = 1 << 3,
  HAS_IGNORED_EXIT_STATUS = 1 << 4,
  HAS_GIVEN_UP_POLLING = 1 << 5,
  HAS_FREED_RECEIVES = 1 << 6,
  HAS_FREED_SENDS = 1 << 7,
  HAS_PROBED = 1 << 8,
  HAS_OCCUPIED = 1 << 9,
  HAS_FILE_ACCESSES = 1 << 10,
  HAS_FILE_USES = 1 << 11,
  HAS_THREADS = 1 << 12, // whose order the model has chosen, or of which it has been told
  HAS_MIRRORS = 1 << 13,
  HAS_SAMPLES = 1 << 14,
};

struct model {
  struct model_options options;
  struct store *store;
  struct ranks *ranks;
  struct places *places;
  unsigned features;
  bool has_any_tag;         // some receive or probe has had that
  bool could_serve, serves; // see services/services.h
  uint32_t relies_on_tags;  // the message of a loose service that would conflict if a rank accepted any tag; or 0
  bool wants_answer_slots;  // a service has left a request behind
  uint64_t insights;        // see model_insights
  bool has_ending;
  uint32_t final_files; // of the first schedule on which all ranks have ended

  struct intern parts;  // of saved states (saving.h)
  struct intern clocks; // see order/order.h
  struct intern uses;   // see order/uses.h
  struct intern lists;  // any other list that an entry names
  struct images images;

  // Each belongs to the module of its name.
  struct lessons *lessons;
  struct routes *routes;
  struct loops *loops;
  struct spins *spins;
  struct flags *flags;
  struct twins *twins;
  struct wide *wide;
  struct files *files;
  struct file_users *file_users;
};

// The `part` of a rank that has changed since it was loaded or saved.
#define CHANGED UINT32_MAX

struct rank_state {
  uint32_t local, clock;
  uint32_t memory; // an image of its regions
#define DECLARE_LIST(type, name, saved) type##_list name;
  LISTS(DECLARE_LIST)
#undef DECLARE_LIST
  message_list inbox; // saved with the senders

  // The rest is no part of the state.
  uint32_t call; // the record in which `local` waits, or its thread that has the focus
  enum call_kind call_kind;
  uint16_t focus;              // see threads.h
  uint16_t running, traced;    // the threads whose records are applied, and whose call was last traced
  uint32_t part;               // its word in the saved state, or CHANGED
  uint64_t *sent_to;           // a bit for each rank whose inbox may hold its messages
  uint32_t event, latest_call; // in the trace: of its call, and of its last MPI call
  uint32_t steps, operations;  // since the start, or since the rank was loaded

  // What spares looking at a long list again. Each belongs to the module of its name, and is zero after a load.
  struct rank_memo {
    struct {
      size_t ready_slots; // the first so many of the call
    } waits;
    struct {
      uint64_t pool, most_in_use;
    } buffering;
    struct {
      uint32_t clock, generation; // of the rank and the lookups, at the last reply
    } patches;
  } memo;
};

// A record that is being applied. Each that other ranks can notice is an operation, which its rank numbers from 1.
struct effect {
  int rank;
  uint32_t record, event, number;
};

// A step whose effects have been applied.
struct taken_step {
  int rank;
  uint32_t call, reply;
  uint32_t operations; // the rank's, before it
  struct step step;
};

// A request that an answer reports.
struct reported {
  size_t position; // of its slot in the call; NONE for a freed request
  size_t request;  // its index; NONE if it was complete before the call
};

struct cursor {
  struct model *model;
  struct store *store; // the model's
  int size;            // likewise
  enum cursor_role role;
  struct findings *findings;
  struct watch *watch;
  struct observer observer;

  struct rank_state *rank;
  uint32_t files; // an image of what the ranks have changed in the file system
  bool halted;    // the schedule can't be followed any further

  unsigned features;
  uint64_t *awake_to_match, *awake_to_answer; // the ranks at which one may have become forced: a bit for each
  bool mismatch_pending;
  bool has_garbage;              // that wasn't collected yet
  size_t moves_until_collection; // a large state isn't collected after each
  bool has_new_lesson;           // of a cursor that only tries, and so keeps that to itself
  struct pair pair;
  bool confined; // to the pair: see steps/footprint.h
  uint64_t calls;
  label_items label;
  words first_group; // by rank: see groups.h

  // Room to work in. Those behind a pointer belong to the module of their name.
  words scratch;
  struct reply reply;
  step_requests departures;
  ARRAY(struct reported) reported;
  ARRAY(char) bytes;
  ARRAY(struct thread) listed; // by the step that is being applied
  struct lookups *lookups;
  struct nearby *nearby;
  struct gathering *gathering;
  struct waits *waits;
};

// Of the ranks' states and the room to work in.
void state_init(struct cursor *cursor);
void state_free(struct cursor *cursor);

// Makes it the state in which no rank has booted.
void state_clear(struct cursor *cursor);

static inline const struct rank_state *view(const struct cursor *cursor, int rank) {
  return &cursor->rank[rank];
}

// Every change of a rank goes through this. One that doesn't would be saved under the old part, and so merge different
// states; --self-check finds that.
static inline struct rank_state *change(struct cursor *cursor, int rank) {
  assert(rank >= 0 && rank < cursor->size);
  cursor->rank[rank].part = CHANGED;
  return &cursor->rank[rank];
}

// For changing the sender's messages in the rank's inbox.
static inline message_list *change_inbox(struct cursor *cursor, int rank, int sender) {
  assert(rank >= 0 && rank < cursor->size);
  bits_set(change(cursor, sender)->sent_to, rank);
  return &cursor->rank[rank].inbox;
}

static inline void state_set_local(const struct cursor *cursor, struct rank_state *state, uint32_t local) {
  state->local = local;
  state->focus = 0;
  state->call = ranks_call(cursor->model->ranks, local);
  state->call_kind = call_kind_of(cursor->store, state->call);
}

// Removes the entries of one of the rank's lists for which the condition holds, and marks the rank if there were any.
// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is declared here
#define state_remove_if(cursor, owner, list, entry, condition)                                                         \
  do {                                                                                                                 \
    size_t kept = 0;                                                                                                   \
    array_each(entry, &(cursor)->rank[owner].list) {                                                                   \
      if (!(condition)) (cursor)->rank[owner].list.items[kept++] = *entry;                                             \
    }                                                                                                                  \
    if (kept < (cursor)->rank[owner].list.count) change(cursor, owner)->list.count = kept;                             \
  } while (0)
// NOLINTEND(bugprone-macro-parentheses)

// Adds a request for the operation. It stays where it is until the next is added.
static inline struct request *state_post(struct cursor *cursor, struct effect operation, enum request_kind kind,
                                         uint32_t slot) {
  assert(slot != NO_SLOT);
  request_list *requests = &change(cursor, operation.rank)->requests;
  deque_push(requests, {operation.record, slot, .kind = kind, .event = operation.event, .number = operation.number});
  return &requests->items[requests->count - 1];
}

// The length of the longest list.
size_t state_weight(const struct cursor *cursor);

// A rank's step, from the cache. Nothing is applied.
struct step state_step(const struct cursor *cursor, struct step_request request);
struct step_request state_request(const struct cursor *cursor, int rank, uint32_t local, uint32_t reply);

static inline bool has_ended(const struct cursor *cursor, int rank) {
  return cursor->rank[rank].call_kind == CALL_NONE;
}

// After an error that ends the search, or when the watch has run out.
static inline bool is_interrupted(const struct cursor *cursor) {
  return cursor->findings->stop || cursor->watch->reason;
}

static inline bool goes_on(const struct cursor *cursor) {
  return !cursor->halted && !is_interrupted(cursor);
}

static inline void wake_to_answer(struct cursor *cursor, int rank) {
  bits_set(cursor->awake_to_answer, rank);
}

static inline void wake(struct cursor *cursor, int rank) {
  bits_set(cursor->awake_to_match, rank);
  wake_to_answer(cursor, rank);
}

void wake_all(struct cursor *cursor);

static inline struct location record_location(const struct cursor *cursor, int rank, uint32_t record, uint32_t event,
                                              const char *text) {
  return (struct location){rank, record_stack(cursor->store, record), event, .label = label(text)};
}

// For any entry, or effect, with a record and an event.
#define entry_location(cursor, rank, entry, text) record_location(cursor, rank, (entry)->record, (entry)->event, text)

static inline struct location call_location(const struct cursor *cursor, int rank, const char *text) {
  return record_location(cursor, rank, cursor->rank[rank].call, cursor->rank[rank].event, text);
}

// The MPI function that made the record, or `otherwise`.
const char *state_function(const struct cursor *cursor, uint32_t record, const char *otherwise);

// Raises a finding at one place, or at two. Returns it if the caller is to describe it.
struct finding *state_raise(struct cursor *cursor, enum finding_kind kind, struct location where);
struct finding *state_raise_between(struct cursor *cursor, enum finding_kind kind, struct location first,
                                    struct location second);

// Ends the schedule after the finding that was raised last. If that is ignored, the check is incomplete.
void state_halt(struct cursor *cursor);

// Ends the schedule, and makes the check incomplete. Takes the reason.
void state_give_up(struct cursor *cursor, char *reason, struct location where);

#endif
