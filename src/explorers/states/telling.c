#include "explorers/states/telling.h"

#include "model/briefing.h"
#include "ranks/sightings.h"
#include "search/stored.h"

void telling_init(struct telling *telling, struct post *post, struct expansion *expansion) {
  *telling = (struct telling){post, expansion, .knowledge = briefing_measure_knowledge(expansion->model)};
}

// What was found after a lesson is found again in the next stint, if it is there.
static bool is_void(const struct telling *telling) {
  const struct expansion *expansion = telling->expansion;
  return model_has_learnt(expansion->model) || expansion->watch->reason || briefing_is_lacking(expansion->model);
}

void telling_pack_finding(struct packer *packer, const struct findings *findings, uint32_t index,
                          bool has_told_schedule) {
  struct word_list identity = intern_words(&findings->identities, index + 1);
  pack_word(packer, has_told_schedule);
  pack_word(packer, (uint32_t)identity.count);
  pack_word(packer, identity.items[0]);
  for (size_t i = 1; i < identity.count; i++) pack_field(packer, identity.items[i]);
}

static void tell_findings(struct telling *telling, bool has_told_schedule) {
  const struct findings *findings = telling->expansion->findings;
  while (telling->findings < findings->all.count)
    telling_pack_finding(post_tidings(telling->post, TIDINGS_FINDING), findings, (uint32_t)telling->findings++,
                         has_told_schedule);
}

static void tell_stored(struct telling *telling, const json_t *stored, enum schedule_end end) {
  char *text = alloc_checked(json_dumps(stored, JSON_COMPACT));
  struct packer *packer = post_tidings(telling->post, TIDINGS_SCHEDULE);
  pack_word(packer, end);
  pack_text(packer, text);
  free(text);
}

// If it can't, the explorer halts, and the lead has a doubt.
static void tell_schedule(struct telling *telling, uint32_t state, const struct move *move) {
  const struct expansion *expansion = telling->expansion;
  schedule moves = {0};
  schedule_to(&expansion->graph, state, &moves);
  if (move) array_push(&moves, *move);
  json_t *stored = stored_write_if_fits(expansion->model, expansion->findings, &moves);
  free(moves.items);
  expansion->findings->stop |= !stored;
  if (stored) tell_stored(telling, stored, telling->ends);
  json_decref(stored);
}

void telling_of_move(struct telling *telling, uint32_t state, const struct move *move) {
  struct expansion *expansion = telling->expansion;
  if (briefing_is_lacking(expansion->model) && telling->ends != ENDS_IN_LACK) {
    telling->ends = ENDS_IN_LACK;
    tell_schedule(telling, state, move);
    expansion->findings->stop = true;
  }
  uint64_t insights = briefing_insights(expansion->model);
  if ((telling->findings == expansion->findings->all.count && telling->insights == insights) || is_void(telling))
    return;
  telling->insights = insights;
  tell_schedule(telling, state, move);
  tell_findings(telling, true);
}

void telling_of_hunt(struct telling *telling) {
  const struct findings *findings = telling->expansion->findings;
  if (telling->findings == findings->all.count || is_void(telling)) return;
  for (size_t i = telling->findings; i < findings->all.count; i++) {
    const struct finding *finding = findings->all.items[i];
    if (finding->schedule)
      tell_stored(telling, finding->schedule, finding->kind == FINDING_LIVELOCK ? ENDS_IN_LIVELOCK : ENDS_PLAINLY);
  }
  tell_findings(telling, false);
}

void telling_pass_over(struct telling *telling) {
  if (is_void(telling)) return;
  telling->insights = briefing_insights(telling->expansion->model);
  tell_findings(telling, false);
}

void telling_pack_undecided(struct packer *packer, const struct findings *findings) {
  pack_text(packer, findings->undecided);
  struct bound place = {.where.rank = NO_RANK};
  if (findings->undecided_at.count) place.where = findings->undecided_at.items[0];
  sightings_pack_bound(packer, place);
}

void telling_of_the_rest(struct telling *telling) {
  const struct model *model = telling->expansion->model;
  const struct findings *findings = telling->expansion->findings;
  if (telling->knowledge != briefing_measure_knowledge(model)) {
    telling->knowledge = briefing_measure_knowledge(model);
    briefing_pack_knowledge(model, post_to_peer(telling->post, EVERYBODY, PEER_KNOWLEDGE));
    briefing_pack_knowledge(model, post_tidings(telling->post, TIDINGS_KNOWLEDGE));
  }
  if (is_void(telling)) return;
  while (telling->bounds < findings->bounds.all.count)
    sightings_pack_bound(post_tidings(telling->post, TIDINGS_BOUND), findings->bounds.all.items[telling->bounds++]);
  if (findings->undecided && !telling->undecided)
    telling_pack_undecided(post_tidings(telling->post, TIDINGS_UNDECIDED), findings);
  telling->undecided = findings->undecided != NULL;
}
