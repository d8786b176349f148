#include "search/audit.h"

#include "model/likeness.h"

enum { WALKS = 3, LONGEST_WALK = 24 };

void audit_init(struct audit *audit, struct model *model, const struct findings *heard, struct watch *watch) {
  *audit = (struct audit){0};
  trial_init(&audit->trial, model, heard, watch);
}

void audit_free(struct audit *audit) {
  trial_free(&audit->trial);
  free(audit->choices.transitions.items);
  free(audit->set.items);
  free(audit->walk.items);
  free(audit->outside.items);
  free(audit->before.items);
  free(audit->after.items);
}

static size_t random_below(struct audit *audit, size_t count) {
  assert(count > 0);
  return (size_t)nrand48(audit->random) % count;
}

// False if the walk has strayed: the search promises only to reach that error or lesson, and nothing beyond it.
static bool list_choices(struct audit *audit) {
  if (!trial_has_strayed(&audit->trial)) cursor_choices(audit->trial.cursor, &audit->choices);
  return !trial_has_strayed(&audit->trial);
}

static bool go_back(struct audit *audit, const uint32_t *state) {
  trial_load(&audit->trial, state, true);
  return list_choices(audit);
}

static bool take(struct audit *audit, struct decision decision) {
  const struct transition *still_enabled = decisions_find(audit->trial.cursor, &audit->choices, decision);
  assert(still_enabled);
  cursor_take(audit->trial.cursor, still_enabled);
  return list_choices(audit);
}

// Lists the enabled transitions whose groups aren't in the set.
static void compare_with_set(struct audit *audit) {
  size_t still_enabled = 0;
  audit->outside.count = 0;
  for (uint32_t i = 0; i < audit->choices.transitions.count; i++) {
    struct decision decision = decisions_describe(audit->trial.cursor, &audit->choices.transitions.items[i]);
    bool is_member = false, is_alternative = false;
    array_each(member, &audit->set) {
      is_member |= !memcmp(member, &decision, sizeof decision);
      is_alternative |= decisions_are_alternatives(*member, decision);
    }
    bool is_late_sender = audit->assumed && decisions_are_alternatives(*audit->assumed, decision);
    assert(is_member || !is_alternative || is_late_sender);
    still_enabled += is_member;
    if (!is_alternative) array_push(&audit->outside, i);
  }
  assert(still_enabled == audit->set.count);
}

static bool walk_outside(struct audit *audit) {
  audit->walk.count = 0;
  compare_with_set(audit);
  for (size_t left = 1 + random_below(audit, LONGEST_WALK); left && audit->outside.count; left--) {
    uint32_t index = audit->outside.items[random_below(audit, audit->outside.count)];
    array_push(&audit->walk, decisions_describe(audit->trial.cursor, &audit->choices.transitions.items[index]));
    if (!take(audit, audit->walk.items[audit->walk.count - 1])) return false;
    compare_with_set(audit);
  }
  return true;
}

static void walk_once(struct audit *audit, const uint32_t *state) {
  struct decision member = audit->set.items[random_below(audit, audit->set.count)];
  if (!go_back(audit, state) || !walk_outside(audit) || !take(audit, member)) return;
  likeness_of(audit->trial.cursor, &audit->after);
  if (!go_back(audit, state) || !take(audit, member)) return;
  array_each(decision, &audit->walk) {
    if (!take(audit, *decision)) return;
  }
  likeness_of(audit->trial.cursor, &audit->before);
  bool commutes = audit->before.count == audit->after.count &&
                  !memcmp(audit->before.items, audit->after.items, audit->after.count * sizeof(uint32_t));
  assert(commutes);
}

void audit_settled(struct audit *audit, const uint32_t *state) {
  trial_load(&audit->trial, state, false);
  bool has_forced_transition = cursor_round(audit->trial.cursor);
  assert(!has_forced_transition);
}

void audit_set(struct audit *audit, const uint32_t *state, const struct choices *choices, const words *chosen) {
  if (!go_back(audit, state)) return;
  assert(audit->choices.transitions.count == choices->transitions.count);
  array_reserve(&audit->set, chosen->count);
  audit->set.count = 0;
  audit->assumed = NULL;
  array_each(index, chosen) {
    const struct transition *transition = &choices->transitions.items[*index];
    if (transition->flags & TRANSITION_ASSUMES) audit->assumed = &audit->set.items[audit->set.count];
    audit->set.items[audit->set.count++] = decisions_describe(audit->trial.cursor, transition);
  }
  for (int walks = 0; walks < WALKS; walks++) walk_once(audit, state);
}
