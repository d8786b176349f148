#include "search/planning.h"

// A schedule may stop short of its end only if the verdict can't be ok, or if the search starts again.
static bool is_accounted_for(const struct expansion *expansion) {
  return expansion->findings->undecided || findings_have_error(expansion->findings) || expansion_must_stop(expansion);
}

static unsigned flags_of(const struct expansion *expansion, enum ending ending) {
  switch (ending) {
  case ENDING_NONE: return expansion->choices.open ? NODE_END : 0;
  case ENDING_COMPLETE: return NODE_END | NODE_COMPLETE;
  case ENDING_DEADLOCK: assert(is_accounted_for(expansion) || findings_latest_is_ignored(expansion->findings)); break;
  case ENDING_STOPPED: assert(is_accounted_for(expansion)); break;
  }
  return NODE_END;
}

static void choose(struct expansion *expansion, uint32_t state, bool fully) {
  struct choices *choices = &expansion->choices;
  const words *chosen = &expansion->stubborn.chosen;
  cursor_load(expansion->cursor, graph_state(&expansion->graph, state), true);
  cursor_choices(expansion->cursor, choices);
  enum ending ending = cursor_judge(expansion->cursor, choices);
  if (fully || ending != ENDING_NONE || !expansion->options.reduction)
    stubborn_choose_all(&expansion->stubborn, choices);
  else
    stubborn_choose(&expansion->stubborn, expansion->cursor, choices);
  bool reduced = chosen->count < choices->transitions.count;
  if (expansion->options.self_check && expansion->options.reduction) {
    if (!expansion->has_unsettled) audit_settled(&expansion->audit, graph_state(&expansion->graph, state));
    if (reduced && !(choices->transitions.items[chosen->items[0]].flags & TRANSITION_SERVES))
      audit_set(&expansion->audit, graph_state(&expansion->graph, state), choices, chosen);
  }
  expansion->graph.nodes.items[state].flags |= flags_of(expansion, ending) | (reduced ? 0 : NODE_FULL);
  expansion->has_ended |= ending != ENDING_NONE;
}

// A parked rank's no needs no edge, unless nothing else has to happen: then the state is a cycle by itself.
static void list_branches(struct expansion *expansion, struct plan *plan) {
  bool parks = false, moves = false;
  const uint32_t *state = graph_state(&expansion->graph, plan->from.state);
  plan->branches.count = 0;
  array_reserve(&plan->branches, expansion->stubborn.chosen.count);
  array_each(index, &expansion->stubborn.chosen) {
    const struct transition *transition = &expansion->choices.transitions.items[*index];
    parks |= (transition->flags & TRANSITION_PARKED) != 0;
    if (transition->flags & TRANSITION_PARKED) continue;
    moves |= !(transition->flags & TRANSITION_REFUSABLE);
    struct branch *branch = &plan->branches.items[plan->branches.count++];
    branch->transition = *transition;
    branch->choice = *index;
    branch->key = expansion->options.reduction
                      ? shortcuts_key(&expansion->shortcuts, expansion->cursor, state, transition)
                      : (struct shortcut_key){0};
  }
  plan->loops = parks && !moves;
}

static void note_branching(struct expansion *expansion, const struct plan *plan) {
  cursor_keep(expansion->cursor);
  expansion->branchings++;
  array_each(branch, &plan->branches) {
    uint32_t site = cursor_choice_site(expansion->cursor, &branch->transition);
    array_extend(&expansion->choices_by_site, (size_t)site + 1);
    expansion->choices_by_site.items[site]++;
  }
}

static void make_plan(struct expansion *expansion, struct plan *plan, struct pending from, bool fully) {
  plan->from = from;
  choose(expansion, from.state, fully);
  list_branches(expansion, plan);
  if (plan->branches.count > 1) note_branching(expansion, plan);
  expansion_explain(expansion, from.state, NULL);
}

bool planning_choose(struct expansion *expansion, struct plan *plan, struct pending from) {
  assert(!(expansion->graph.nodes.items[from.state].flags & NODE_EXPANDED));
  expansion->depth = from.depth;
  if (from.depth > expansion->deepest) expansion->deepest = from.depth;
  if (expansion_pass_checkpoint(expansion, from.state)) return false;
  make_plan(expansion, plan, from, false);
  return true;
}

void planning_expand_fully(struct expansion *expansion, uint32_t state) {
  struct plan plan = {0};
  expansion->has_unsettled |= (expansion->graph.nodes.items[state].flags & NODE_CHECKPOINT) != 0;
  make_plan(expansion, &plan, (struct pending){state, expansion->depth}, true);
  expansion_follow(expansion, &plan);
  free(plan.branches.items);
}
