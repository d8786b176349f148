// A cursor holds one state of a model, which its user loads, moves and saves. Cursors of one model can take turns at
// any call, and a state that one has saved, any other can load.
//
// A transition is forced if it has no alternative and nothing that can still happen disables it or depends on its
// timing. The reduced search runs those in rounds, without storing states.
#ifndef AISLINN_MODEL_CURSOR_H
#define AISLINN_MODEL_CURSOR_H

#include "model/model.h"
#include "model/state/observer.h"
#include "model/state/transition.h"
#include "ranks/steps.h"
#include "support/watch.h"

struct cursor;

// The findings get what it raises, and the watch stops its long moves. It has no state until it starts or loads one.
struct cursor *cursor_new(struct model *model, enum cursor_role role, struct findings *findings, struct watch *watch);
void cursor_free(struct cursor *cursor);

void cursor_observe(struct cursor *cursor, struct observer observer);

// Sets the state in which all ranks are about to start.
void cursor_start(struct cursor *cursor);

void cursor_save(struct cursor *cursor, uint32_t *state);

// With `settled`, rounds take only the transitions that become forced from now on, which spares looking for others.
void cursor_load(struct cursor *cursor, const uint32_t *state, bool settled);

// A hash of the ranks' local states alone: of their ids, which is quicker, or of what is the same in all explorers.
uint64_t cursor_fingerprint(const struct cursor *cursor, bool by_content);

uint32_t cursor_local(const struct cursor *cursor, int rank);

// The length of the state's longest list, with which the cost of saving it grows.
size_t cursor_weight(const struct cursor *cursor);

// Takes the forced transitions that are enabled, and says whether there were any.
bool cursor_round(struct cursor *cursor);

// Lists all enabled transitions, in an order that depends on the state alone.
void cursor_choices(struct cursor *cursor, struct choices *choices);
void cursor_take(struct cursor *cursor, const struct transition *transition);

// Among the choices, one that is a set by itself if it is taken with TRANSITION_SERVES; or NULL.
struct transition *cursor_find_service(struct cursor *cursor, const struct choices *choices);

// The two ranks of a plain match. If the cursor is confined to them before it takes the match, it can say after the
// rounds whether those looked at nothing but the two ranks' words of the state.
bool cursor_find_pair(const struct cursor *cursor, const struct transition *transition, struct pair *pair);
void cursor_confine(struct cursor *cursor, struct pair pair);
bool cursor_was_confined(struct cursor *cursor);

// Says that the search branches here.
void cursor_keep(const struct cursor *cursor);

// The site of the call that a transition decides.
uint32_t cursor_choice_site(const struct cursor *cursor, const struct transition *transition);

// Who is quick if the transition is taken: a rank, or past those a place in an array of requests.
uint32_t cursor_favoured(const struct cursor *cursor, const struct transition *transition);

enum ending {
  ENDING_NONE,
  ENDING_COMPLETE, // all ranks have exited
  ENDING_DEADLOCK,
  ENDING_STOPPED, // by an error, a lesson, or something that can't be decided
};

// Raises the findings of a state in which nothing has to happen any more.
enum ending cursor_judge(struct cursor *cursor, const struct choices *choices);

// Raises a livelock in this state. Returns the finding if it has described it.
struct finding *cursor_raise_livelock(struct cursor *cursor);

// Where the ranks that haven't ended are.
void cursor_locate_ranks(const struct cursor *cursor, locations *where);

// Its items since it last started or loaded a state.
const label_items *cursor_label(const struct cursor *cursor);

// How many calls its steps have made.
uint64_t cursor_calls(const struct cursor *cursor);

// Whether transitions have stopped having effect: after an error that ends the search, or when the watch has run out.
bool cursor_interrupted(const struct cursor *cursor);

// Whether its schedule can't be followed any further: for that reason, or for what a rank has done.
bool cursor_has_halted(const struct cursor *cursor);

// For a cursor that tries: whether it has halted, or met something that the search would learn from, since it loaded.
bool cursor_has_strayed(const struct cursor *cursor);

#endif
