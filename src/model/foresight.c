#include "model/foresight.h"

#include "model/answers.h"
#include "model/messages.h"
#include "model/waits.h"

void foresight_init(struct model *model) {
  const struct findings *heard = model->findings;
  findings_init(&model->unheard, (struct finding_policy){.keep_going = true}, heard->store, heard->places);
  model->unheard.refresh_places = heard->refresh_places;
  model->unheard.context = heard->context;
}

bool model_needs_new_steps(struct model *model) {
  return ranks_meet_new_steps(model->ranks);
}

// Windows are left out, since their rules take steps to see whether a loop spins.
bool model_can_foresee(const struct model *model) {
  return model->options.parallel && !model->has_windows;
}

static bool is_plain_call(const struct model *model, int rank) {
  return call_kind(model, rank) != RECORD_FILE && call_kind(model, rank) != RECORD_WINDOW_POLL;
}

static void foresee_answer(struct model *model, const struct transition *answer, unsigned lane) {
  struct origin from = {model->rank[answer->rank].local, answers_give(model, answer)};
  if (!model->halted) ranks_foresee(model->ranks, answer->rank, from, lane);
}

static void foresee_round(struct model *model, unsigned lane) {
  for (int rank = 0; (rank = bits_next(model->awake_to_match, rank, model->size)) < model->size; rank++)
    messages_match_forced(model, rank);
  for (int rank = 0; (rank = bits_next(model->awake_to_answer, rank, model->size)) < model->size; rank++) {
    struct transition answer;
    bool plain = is_plain_call(model, rank) && !waits_poll_flags(model, model->rank[rank].call);
    if (plain && !model->halted && waits_forced(model, rank, &answer)) foresee_answer(model, &answer, lane);
  }
}

void model_foresee(struct model *model, const struct transition *transition, unsigned lane) {
  struct findings *heard = model->findings;
  bool had_facts = model->has_facts;
  model->findings = &model->unheard;
  if (transition->kind == TRANSITION_MATCH) {
    messages_match(model, transition);
    foresee_round(model, lane);
  } else if (transition->kind == TRANSITION_ANSWER && !transition->detour && is_plain_call(model, transition->rank)) {
    foresee_answer(model, transition, lane);
  }
  model->findings = heard;
  model->has_facts = had_facts;
}
