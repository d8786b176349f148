#include "causes/leeway.h"

#include "causes/passing.h"

static const struct stuck_rank *wait_of(const struct finding *finding, uint32_t rank) {
  array_each(stuck, &finding->stuck) {
    if ((uint32_t)stuck->rank == rank && stuck->on.count) return stuck;
  }
  return NULL;
}

// Those on the cycle that the waits run into. A rank that merely waits for one of them is not at fault.
static words ranks_in_cycle(const struct finding *finding) {
  words cycle = {0};
  const struct stuck_rank *at = finding->stuck.items;
  for (size_t i = 0; at && i < finding->stuck.count; i++) at = at->on.count ? wait_of(finding, at->on.items[0]) : NULL;
  for (const struct stuck_rank *next = at; next && (next != at || !cycle.count);) {
    array_push(&cycle, (uint32_t)next->rank);
    next = wait_of(finding, next->on.items[0]);
  }
  words_sort(&cycle);
  return cycle;
}

static uint32_t early_return_of(const struct fork *fork, uint32_t rank) {
  array_each(transition, &fork->follower.choices.transitions) {
    if (transition->rank == rank && transition->flags & TRANSITION_REFUSABLE)
      return (uint32_t)(transition - fork->follower.choices.transitions.items);
  }
  return NO_CHOICE;
}

// Of a rank that waits for requests: the send or the collective behind one of them, rather than the wait.
static const struct entry *held_call(const struct scene *scene, uint32_t rank) {
  const struct stuck_rank *stuck = wait_of(scene->finding, rank);
  const struct entry *held = NULL;
  array_each(debt, &scene->debts) {
    if ((uint32_t)debt->call->rank != rank || debt->envelope.role == ROLE_RECEIVE) continue;
    if (debt->call->event == stuck->event) return debt->call;
    if (debt->envelope.role == ROLE_JOIN || debt->envelope.peer == (int)stuck->on.items[0]) held = debt->call;
  }
  return held;
}

// A detour that was cut short may have left a message for ever, which is no matter of buffering.
static bool receives_all(const struct passing *passing) {
  array_each(debt, &passing->scene->debts) {
    if (debt->envelope.role == ROLE_SEND && !passing_taker_of(passing, debt->call->event)) return false;
  }
  return true;
}

// Takes the ranks.
static struct cause try_without_waiting(struct fork *fork, words ranks) {
  const struct entry *call = held_call(fork->scene, ranks.items[0]);
  struct detour detour =
      call ? detour_take(fork, early_return_of(fork, ranks.items[0]), MANNER_EAGER) : (struct detour){0};
  struct cause cause = {.ranks = ranks};
  if (call && detour.moves.count) {
    struct passing passing;
    if (passing_open(&passing, fork->scene, &detour) && (!detour.calls_followed || receives_all(&passing))) {
      cause = (struct cause){CAUSE_BUFFERING, ranks, .event = call->event, .call = entry_cite(call)};
      passing_show(&passing, passing_taker_of(&passing, call->event), &cause);
    }
    passing_close(&passing);
  }
  free(detour.moves.items);
  if (!cause.kind) cause_free(&cause);
  return cause;
}

struct cause leeway_find(const struct scene *scene) {
  struct cause cause = {0};
  if (!scene->finding->stuck.count || !scene_has_one_error(scene)) return cause;
  words cycle = ranks_in_cycle(scene->finding), ranks = {0};
  struct fork fork;
  if (fork_open(&fork, scene, scene->run.follower.done.count)) {
    array_each(rank, &cycle) {
      if (early_return_of(&fork, *rank) != NO_CHOICE) array_push(&ranks, *rank);
    }
  }
  if (ranks.count) cause = try_without_waiting(&fork, ranks);
  fork_close(&fork);
  free(cycle.items);
  return cause;
}
