#include "search/stored.h"

#include "model/decisions.h"

enum { MOST_ADDED_NOS = 1 << 16 };

static size_t moves_to_last_choice(const schedule *moves) {
  size_t count = moves->count;
  while (count && moves->items[count - 1].choice == NO_CHOICE) count--;
  return count;
}

static bool write_path(struct model *model, struct follower *follower, const schedule *moves, json_t *path) {
  for (size_t i = 0, followed = moves_to_last_choice(moves); i < moves->count; i++) {
    struct move move = moves->items[i];
    if (i < followed) follower_begin_move(follower, move.choice != NO_CHOICE);
    if (move.choice != NO_CHOICE) {
      if (move.choice >= follower->choices.transitions.count) return false;
      const struct transition *chosen = &follower->choices.transitions.items[move.choice];
      json_array_append_new(path, decisions_write(model, decisions_describe(follower->cursor, chosen)));
    }
    json_array_append_new(path, json_integer(move.rounds));
    if (i + 1 < followed && !follower_end_move(follower, move)) return false;
  }
  return true;
}

// Decisions count a rank's calls and operations, which states don't hold, so the schedule is followed once more. That
// needs no new step, and so it goes on even if the check was stopped meanwhile.
json_t *stored_write_if_fits(struct model *model, const struct findings *heard, const schedule *moves) {
  struct findings unheard;
  struct watch endless = {0};
  findings_init_beside(&unheard, (struct finding_policy){.keep_going = true}, heard);
  struct follower follower = follower_new(model, &unheard, &endless);
  json_t *path = json_array();
  json_t *stored = write_path(model, &follower, moves, path)
                       ? json_pack("{sOso}", "path", path, "lessons", model_lessons(model))
                       : NULL;
  json_decref(path);
  follower_free(&follower);
  findings_free(&unheard);
  return stored;
}

json_t *stored_write(struct model *model, const struct findings *heard, const schedule *moves) {
  json_t *as_in_the_search = stored_write_if_fits(model, heard, moves);
  assert(as_in_the_search);
  return as_in_the_search;
}

static bool read_rounds(const json_t *number, struct move *move) {
  move->rounds = (uint32_t)json_integer_value(number);
  return json_is_integer(number) && json_integer_value(number) == move->rounds;
}

static const struct transition *find_no(const struct choices *choices, struct decision before) {
  array_each(transition, &choices->transitions) {
    bool helps = before.kind == TRANSITION_IDLE ? !transition->flags : transition->rank == before.rank;
    if (transition->kind == TRANSITION_NO && helps) return transition;
  }
  return NULL;
}

static const struct transition *find_loosely(struct follower *follower, struct decision decision) {
  for (int nos = 0; nos < MOST_ADDED_NOS && !cursor_interrupted(follower->cursor); nos++) {
    const struct transition *found = decisions_find_loosely(follower->cursor, &follower->choices, decision);
    const struct transition *no =
        decision.failed_polls || decision.kind == TRANSITION_IDLE ? find_no(&follower->choices, decision) : NULL;
    if (found || !no) return found;
    decision.failed_polls -= decision.failed_polls > 0;
    follower_end_move(follower, (struct move){(uint32_t)(no - follower->choices.transitions.items), 0});
    follower_begin_move(follower, true);
  }
  return NULL;
}

static bool find_choice(struct model *model, struct follower *follower, json_t *stored, bool is_loose,
                        struct move *move) {
  struct decision decision;
  if (!decisions_read(model, stored, &decision)) return false;
  const struct transition *found =
      is_loose ? find_loosely(follower, decision) : decisions_find(follower->cursor, &follower->choices, decision);
  if (found) move->choice = (uint32_t)(found - follower->choices.transitions.items);
  return found;
}

static bool follow_path(struct model *model, struct follower *follower, const json_t *path, bool is_loose) {
  for (size_t i = 0; i < json_array_size(path) && !cursor_interrupted(follower->cursor);) {
    struct move move = {.choice = NO_CHOICE};
    bool chooses = json_is_object(json_array_get(path, i));
    follower_begin_move(follower, chooses);
    if (chooses && !find_choice(model, follower, json_array_get(path, i++), is_loose, &move)) return false;
    if (!read_rounds(json_array_get(path, i++), &move) || !follower_end_move(follower, move)) return false;
  }
  return json_array_size(path) && !cursor_interrupted(follower->cursor);
}

// Pairs of a choice, -1 for none, and its rounds.
static bool follow_indices(struct follower *follower, const json_t *numbers) {
  for (size_t i = 0; i < json_array_size(numbers); i += 2) {
    struct move move = {.choice = (uint32_t)json_integer_value(json_array_get(numbers, i))};
    if (!json_is_integer(json_array_get(numbers, i)) || !read_rounds(json_array_get(numbers, i + 1), &move) ||
        !follower_follow(follower, &move, 1))
      return false;
  }
  return json_array_size(numbers);
}

bool stored_follow(struct model *model, struct follower *follower, json_t *stored) {
  const json_t *path = json_object_get(stored, "path");
  if (!model_adopt_lessons(model, json_object_get(stored, "lessons")) ||
      !(path ? follow_path(model, follower, path, false) : follow_indices(follower, json_object_get(stored, "moves"))))
    return false;
  follower_judge(follower);
  return true;
}

bool stored_follow_loosely(struct model *model, struct follower *follower, json_t *stored) {
  if (!model_adopt_lessons(model, json_object_get(stored, "lessons")) ||
      !follow_path(model, follower, json_object_get(stored, "path"), true))
    return false;
  follower_judge(follower);
  return true;
}
