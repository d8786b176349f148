#include "causes/decisive.h"

#include "causes/passing.h"

enum { MOST_DETOURS = 200, DETOURS_AT_A_FORK = 4 };

struct quest {
  const struct scene *scene;
  words choices; // the indices of the moves that have one
  enum manner manner;
  unsigned detours;
  struct detour nearest;
  struct transition failing, instead; // at its parting
};

static bool is_spent(const struct quest *quest) {
  return quest->detours >= MOST_DETOURS || watch_look(quest->scene->lab->watch);
}

// Locks, accesses and files have a group for each of those that compete.
static bool are_rivals(const struct transition *one, const struct transition *other) {
  bool compete = one->kind == TRANSITION_GRANT || one->kind == TRANSITION_ACCESS || one->kind == TRANSITION_FILE;
  return one->group == other->group || (compete && one->kind == other->kind);
}

// The rivals of the failing transition come first, then that one, and then those that only put it off.
static uint32_t next_to_try(const struct quest *quest, const struct fork *fork, uint32_t failing, const bool *tried) {
  const struct transition *all = fork->follower.choices.transitions.items;
  size_t count = fork->follower.choices.transitions.count, tries = 0;
  bool *barred = alloc_zeroed(count, sizeof *barred);
  for (size_t i = 0; i < count; i++) {
    barred[i] = tried[i] || i == failing || !are_rivals(&all[failing], &all[i]);
    tries += tried[i];
  }
  uint32_t rival = fork_prefer(fork, quest->manner, barred);
  free(barred);
  if (!tried[failing] && (rival == NO_CHOICE || tries + 1 == DETOURS_AT_A_FORK)) return failing;
  return rival != NO_CHOICE ? rival : fork_prefer(fork, quest->manner, tried);
}

// What the model notes on a detour may change what the fork offers, and the indices then mean nothing.
static bool try_fork(struct quest *quest, struct fork *fork, uint32_t failing) {
  const struct choices *choices = &fork->follower.choices;
  size_t count = choices->transitions.count;
  bool *tried = alloc_zeroed(count + 1, sizeof *tried), passes = false;
  for (int i = 0; i < DETOURS_AT_A_FORK && !passes && !is_spent(quest); i++) {
    uint32_t choice =
        failing < count && choices->transitions.count == count ? next_to_try(quest, fork, failing, tried) : NO_CHOICE;
    if (choice == NO_CHOICE) break;
    tried[choice] = true;
    quest->detours++;
    struct transition was = choices->transitions.items[failing], instead = choices->transitions.items[choice];
    struct detour detour = detour_take(fork, choice, quest->manner);
    passes = detour.moves.count;
    if (!passes) continue;
    free(quest->nearest.moves.items);
    quest->nearest = detour;
    quest->failing = was;
    quest->instead = instead;
  }
  free(tried);
  return passes;
}

// Keeps the detour, if one passes.
static bool passes_from(struct quest *quest, size_t choice) {
  uint32_t move = quest->choices.items[choice];
  struct fork fork;
  bool passes = fork_open(&fork, quest->scene, move) &&
                try_fork(quest, &fork, quest->scene->run.follower.done.items[move].choice);
  fork_close(&fork);
  return passes;
}

// Goes back from the end in growing strides until a detour passes, and then halves the last stride. Says whether it has
// found two choices in a row, of which only the first has such a detour.
static bool close_in(struct quest *quest) {
  size_t failing = quest->choices.count, passing = failing;
  for (size_t stride = 1; !quest->nearest.moves.count; stride *= 2) {
    if (!passing || is_spent(quest)) return false;
    failing = passing;
    passing = passing > stride ? passing - stride : 0;
    passes_from(quest, passing);
  }
  while (passing + 1 < failing) {
    size_t middle = (passing + failing) / 2;
    *(passes_from(quest, middle) ? &passing : &failing) = middle;
  }
  return !is_spent(quest);
}

// The first choice of the scene that the detour doesn't share, if the transition at the fork has made it.
static const struct pick *choice_at_fork(const struct quest *quest, const struct passing *passing) {
  const struct chronicle *chronicle = &quest->scene->chronicle;
  bool is_between_ranks = quest->failing.kind == TRANSITION_ACCESS || quest->failing.kind == TRANSITION_GRANT;
  array_each(pick, &chronicle->picks) {
    if (pick->event <= passing->last_shared) continue;
    const struct entry *call = chronicle_find(chronicle, pick->call);
    if (!pick->choice && !is_between_ranks) return NULL;
    if (pick->choice) return call && call->rank == quest->failing.rank ? pick : NULL;
  }
  return NULL;
}

static bool is_same_call(const struct entry *one, const struct entry *other) {
  return one && other && one->rank == other->rank && one->place == other->place && one->ordinal == other->ordinal;
}

// Of two wildcards that accept the same, neither has a better claim to a message, unless one is left without.
static bool needs_it(const struct scene *scene, const struct entry *taker, const struct entry *other) {
  if (!other || other->place == taker->place || !other->records[ROLE_RECEIVE] || !taker->records[ROLE_RECEIVE])
    return false;
  struct envelope wide = envelope_of(scene->store, taker->records[ROLE_RECEIVE]);
  struct envelope narrow = envelope_of(scene->store, other->records[ROLE_RECEIVE]);
  return wide.peer == ANY_RANK && (narrow.peer != ANY_RANK || (wide.tag == ANY_TAG && narrow.tag != ANY_TAG));
}

static struct cause blame(const struct entry *call, const struct pick *choice) {
  struct cause cause = {CAUSE_CHOICE, .event = choice->event, .call = entry_cite(call)};
  array_push(&cause.ranks, (uint32_t)call->rank);
  cause.choice = alloc_format("%s", choice->choice);
  return cause;
}

// The receive that needed the message has an event in the scene too, if it has got that far.
static struct citation cite_in_scene(const struct passing *passing, const struct entry *call) {
  array_each(entry, &passing->scene->chronicle.entries) {
    if (is_same_call(entry, call)) return entry_cite(entry);
  }
  return passing_cite(passing, call->event);
}

static struct cause blame_match(const struct passing *passing, const struct entry *call, const struct pick *choice) {
  const struct scene *scene = passing->scene;
  const struct entry *send = chronicle_find(&scene->chronicle, choice->send);
  const struct pick *instead = passing_pick_at(passing, call), *rightful = passing_taker_of(passing, choice->send);
  if (!send || (rightful && rightful == instead)) return (struct cause){0};
  struct cause cause = blame(call, choice);
  cause.send = entry_cite(send);
  passing_show(passing, instead, &cause);
  passing_show(passing, rightful, &cause);
  const struct entry *receive = rightful ? chronicle_find(&passing->chronicle, rightful->call) : NULL;
  if (!needs_it(scene, call, receive)) return cause;
  cause.kind = CAUSE_STOLEN;
  cause.receive = cite_in_scene(passing, receive);
  return cause;
}

static struct cause blame_other(const struct quest *quest, const struct passing *passing, const struct entry *call,
                                const struct pick *choice) {
  if (!are_rivals(&quest->failing, &quest->instead)) return (struct cause){0};
  const struct pick *instead = NULL;
  array_each(pick, &passing->chronicle.picks) {
    const struct entry *own = chronicle_find(&passing->chronicle, pick->call);
    if (instead || pick->event <= passing->last_shared || !own || own->rank != quest->instead.rank) continue;
    if (quest->failing.kind != TRANSITION_NO || own->place == call->place) instead = pick;
  }
  if (instead && !instead->send && !strcmp(instead->choice, choice->choice)) return (struct cause){0};
  struct cause cause = blame(call, choice);
  passing_show(passing, instead, &cause);
  return cause;
}

static struct cause describe(const struct quest *quest) {
  struct passing passing;
  struct cause cause = {0};
  const struct pick *choice =
      passing_open(&passing, quest->scene, &quest->nearest) ? choice_at_fork(quest, &passing) : NULL;
  if (choice) {
    const struct entry *call = chronicle_find(&quest->scene->chronicle, choice->call);
    cause = choice->send ? blame_match(&passing, call, choice) : blame_other(quest, &passing, call, choice);
  }
  passing_close(&passing);
  return cause;
}

struct cause decisive_find(const struct scene *scene) {
  struct quest quest = {.scene = scene};
  const schedule *moves = &scene->run.follower.done;
  for (uint32_t i = 0; i < moves->count && scene_has_one_error(scene); i++)
    if (moves->items[i].choice != NO_CHOICE) array_push(&quest.choices, i);
  struct cause cause = {0};
  for (quest.manner = MANNER_FAIR; quest.manner <= MANNER_LAST && !cause.kind; quest.manner++) {
    if (close_in(&quest)) cause = describe(&quest);
    free(quest.nearest.moves.items);
    quest.nearest = (struct detour){0};
  }
  free(quest.choices.items);
  return cause;
}
