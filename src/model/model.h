// What MPI allows between ranks. The model holds one state, which the search loads, moves and stores.
//
// A transition is forced if it has no alternative and nothing that can still happen disables it or depends on its
// timing. The reduced search runs those in rounds, without storing states. See docs/semantics.md.
#ifndef AISLINN_MODEL_MODEL_H
#define AISLINN_MODEL_MODEL_H

#include "findings/findings.h"
#include "ranks/ranks.h"

// How far a request is. In between, it may count as complete, but an MPI library can refuse that for ever.
enum readiness { BLOCKED, REFUSABLE, READY };

struct model_options {
  int size;
  uint64_t buffered_below, synchronous_from; // the bytes of a standard send
  enum readiness leeway;                     // of other calls that may return before their partners have come
  uint32_t max_polls;
  bool reduces;       // may leave out what laps.h and former.h describe
  bool parallel;      // steps may run in several workers at once
  struct bytes input; // follows each rank's start reply
};

enum transition_kind {
  TRANSITION_MATCH,  // request `first` takes message `second`
  TRANSITION_CANCEL, // request `first` is cancelled
  TRANSITION_ANSWER, // the rank's call returns, with the choice that `first` and `second` describe
  TRANSITION_NO,     // its poll says no
  TRANSITION_IDLE,   // nothing else can happen, so polls go on past their bound
  TRANSITION_GRANT,  // lock `first` is granted
  TRANSITION_ACCESS, // access `first` takes effect
};

enum {
  TRANSITION_REFUSABLE = 1,
  TRANSITION_SPINS = 2,   // leads round a cycle of polls, which is no progress
  TRANSITION_ASSUMES = 4, // set by the search: it has assumed that no late message could change this choice
  TRANSITION_PARKED = 8,  // spins, and the rank's answers include all that can follow; as good as staying put
};

struct transition {
  uint8_t kind, flags;
  uint16_t rank;
  uint32_t group; // the transitions of a group are alternatives of one choice
  uint32_t first, second;
  uint32_t detour; // of an answer: how many polls say no before it
};

struct choices {
  ARRAY(struct transition) transitions;
  size_t groups;
  bool open; // a poll was cut, or a rank has stopped early: what can't end from here may be no fault of the program
};

// A set of groups that is being closed under model_needs.
struct closure {
  words marks; // by group: equal to `mark` for members
  uint32_t mark;
  words members;
  int rank; // of the first member
};

static inline bool closure_has(const struct closure *closure, uint32_t group) {
  return closure->marks.items[group] == closure->mark;
}

static inline void need(struct closure *closure, uint32_t group) {
  if (closure_has(closure, group)) return;
  closure->marks.items[group] = closure->mark;
  array_push(&closure->members, group);
}

// An effect of a transition that isn't part of the state: a text, a profile or a lost block.
struct label_item {
  uint32_t rank, record;
};

// Marks the index of a finding, in place of the record.
#define LABEL_FINDING (1U << 31)

struct model *model_new(struct model_options options, struct ranks *ranks, struct findings *findings);
void model_free(struct model *model);

// Sets the state in which all ranks are about to start.
void model_start(struct model *model);

// A state is this many words. Equal states are equal words.
size_t model_width(const struct model *model);
void model_save(struct model *model, uint32_t *state);

// With `settled`, rounds take only the transitions that become forced from now on, which spares looking for others.
void model_load(struct model *model, const uint32_t *state, bool settled);

// A hash of the ranks' local states alone.
uint64_t model_fingerprint(const struct model *model);

// Takes the forced transitions that are enabled, and says whether there were any.
bool model_round(struct model *model);

// Lists all enabled transitions, in an order that depends on the state alone.
void model_choices(struct model *model, struct choices *choices);
void model_take(struct model *model, const struct transition *transition);

// After model_choices: adds the groups that must go into a stubborn set with this one, because they could enable,
// disable or change one of its transitions. With `assuming`, messages that are still to be sent are left out.
void model_needs(struct model *model, uint32_t group, bool assuming, struct closure *closure);
bool model_may_assume(struct model *model, const struct transition *transition);

struct pair {
  uint16_t receiver, sender;
};

// The two ranks of a plain match. If the model is confined to them before it takes the match, it can say after the
// rounds whether those looked at nothing but the two ranks' words of the state.
bool model_find_pair(const struct model *model, const struct transition *transition, struct pair *pair);
void model_confine(struct model *model, struct pair pair);
bool model_was_confined(struct model *model);

// Asked once for each state: whether the last ones have often needed steps that weren't cached.
bool model_needs_new_steps(struct model *model);

// Has the lane's worker start on the steps that the transition will begin with. The state must be loaded again
// afterwards.
bool model_can_foresee(const struct model *model);
void model_foresee(struct model *model, const struct transition *transition, unsigned lane);

// Says that the search branches here.
void model_keep(struct model *model);

// The site of the call that a transition decides.
uint32_t model_choice_site(const struct model *model, const struct transition *transition);

enum ending {
  ENDING_NONE,
  ENDING_COMPLETE, // all ranks have exited
  ENDING_STOPPED,  // by a deadlock, an error or something that can't be decided
};

// Raises the findings of a state in which nothing has to happen any more.
enum ending model_judge(struct model *model, const struct choices *choices);

// Raises a livelock in this state. Returns the finding if it has described it.
struct finding *model_livelock(struct model *model);

// Where the ranks that haven't ended are.
void model_locate_ranks(const struct model *model, locations *where);

// The model's items since the caller last set their count to 0, two words each.
words *model_label(struct model *model);

// How many calls the steps so far have made.
uint64_t model_calls(const struct model *model);

// Whether transitions have stopped having effect: after an error that ends the search, or when the watch has run out.
bool model_interrupted(const struct model *model);
bool model_is_stopped(const struct model *model); // by the watch

// Whether the model has found that it left out schedules. Then the search must have it adopt that, and start again.
bool model_has_learnt(const struct model *model);
void model_adopt(struct model *model);

// What has been adopted, which a replay must know too.
json_t *model_lessons(const struct model *model);
bool model_adopt_lessons(struct model *model, const json_t *lessons);

struct observer {
  struct trace *trace;                                                      // gets the events, unless NULL
  void (*on_reply)(void *context, int rank, uint32_t call, uint32_t reply); // may be NULL; call is a record
  void *context;
};

void model_observe(struct model *model, struct observer observer);

#endif
