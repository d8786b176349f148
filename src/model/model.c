#include "model/model.h"

#include "model/answers.h"
#include "model/collectives.h"
#include "model/effects.h"
#include "model/files.h"
#include "model/footprint.h"
#include "model/foresight.h"
#include "model/laps.h"
#include "model/lessons.h"
#include "model/order.h"
#include "model/polling.h"
#include "model/waits.h"
#include "model/windows.h"

enum {
  MISMATCH_ROUNDS = 64, // for other members to arrive at a collective with a mismatch
  PREFETCHED = 16,
};

struct model *model_new(struct model_options options, struct ranks *ranks, struct findings *findings) {
  struct model *model = alloc_zeroed(1, sizeof *model);
  *model = (struct model){options, ranks->store, ranks, findings, .size = options.size};
  state_init(model);
  model->lessons = lessons_new();
  model->waits = waits_new();
  model->laps = laps_new(model);
  model->collectives = collectives_new();
  model->windows = windows_new();
  model->file_system = files_new();
  foresight_init(model);
  return model;
}

void model_free(struct model *model) {
  findings_free(&model->unheard);
  files_free(model->file_system);
  windows_free(model->windows);
  collectives_free(model->collectives);
  laps_free(model->laps);
  waits_free(model->waits);
  lessons_free(model->lessons);
  state_free(model);
  free(model);
}

void model_start(struct model *model) {
  state_clear(model);
  for (int rank = 0; rank < model->size; rank++) effects_boot(model, rank);
}

bool model_is_stopped(const struct model *model) {
  return model->ranks->pool.watch->reason;
}

bool model_interrupted(const struct model *model) {
  return model->findings->stop || model_is_stopped(model);
}

static bool match_forced(struct model *model) {
  bool moved = false;
  for (int rank = 0; (rank = bits_next(model->awake_to_match, rank, model->size)) < model->size; rank++) {
    footprint_note_rank(model, rank);
    moved |= messages_match_forced(model, rank);
    bits_clear(model->awake_to_match, rank);
  }
  return moved;
}

// All replies are built before any step runs, so that the steps can run side by side.
static bool answer_forced(struct model *model) {
  model->departures.count = 0;
  for (int rank = 0; (rank = bits_next(model->awake_to_answer, rank, model->size)) < model->size && goes_on(model);
       rank++) {
    footprint_note_rank(model, rank);
    struct transition answer;
    if (waits_forced(model, rank, &answer)) array_push(&model->departures, {rank, answers_give(model, &answer)});
    bits_clear(model->awake_to_answer, rank);
  }
  const struct departure *departures = model->departures.items;
  for (size_t i = 0, count = model->departures.count; i < count && goes_on(model); i++) {
    for (size_t j = i; model->options.parallel && j < count && j < i + PREFETCHED; j++)
      ranks_prefetch(model->ranks, departures[j].rank, model->rank[departures[j].rank].local, departures[j].reply);
    effects_step(model, departures[i].rank, departures[i].reply);
  }
  return model->departures.count;
}

static bool take_forced(struct model *model) {
  if (!goes_on(model)) return false;
  bool moved = match_forced(model);
  if (model->has_windows) {
    moved |= windows_take_forced(model);
    wake_all(model);
  }
  return answer_forced(model) || moved;
}

static void tidy(struct model *model) {
  if (model->mismatch_pending) {
    for (int i = 0; i < MISMATCH_ROUNDS && collectives_mismatch_awaits_members(model) && take_forced(model);) i++;
    collectives_report_mismatches(model);
  }
  if (model->has_windows && goes_on(model)) windows_collect(model);
  order_collect(model);
}

bool model_round(struct model *model) {
  if (!take_forced(model)) return false;
  tidy(model);
  return true;
}

// What the others then wait for in vain is no fault of its own.
static bool has_stopped_early(const struct model *model, int rank) {
  enum record_kind kind = call_kind(model, rank);
  if (kind != RECORD_EXIT) return record_ends_rank(kind);
  return *(const int32_t *)record_head(model->store, model->rank[rank].call) && !model->ignores_exit_status;
}

void model_choices(struct model *model, struct choices *choices) {
  choices->transitions.count = 0;
  choices->groups = (size_t)model->size;
  choices->open = false;
  if (model->halted) return;
  array_extend(&model->first_group, (size_t)model->size);
  for (int rank = 0; rank < model->size; rank++) {
    model->first_group.items[rank] = (uint32_t)choices->groups;
    choices->groups +=
        view(model, rank, REQUESTS)->count + view(model, rank, ACCESSES)->count + view(model, rank, EPOCHS)->count;
    choices->open |= has_stopped_early(model, rank);
    messages_offer(model, rank, choices);
    waits_offer(model, rank, choices);
    if (model->has_windows) windows_offer(model, rank, choices);
  }
  polling_close_offers(model, choices);
}

void model_take(struct model *model, const struct transition *transition) {
  if (transition->flags & TRANSITION_ASSUMES) model->has_assumed = true;
  switch (transition->kind) {
  case TRANSITION_MATCH: messages_match(model, transition); break;
  case TRANSITION_CANCEL: messages_cancel(model, transition->rank, transition->first); break;
  case TRANSITION_NO: polling_say_no(model, transition); break;
  case TRANSITION_IDLE: polling_idle(model); break;
  case TRANSITION_ANSWER: {
    polling_make_detour(model, transition);
    if (!goes_on(model)) break;
    uint32_t reply = answers_give(model, transition);
    if (goes_on(model)) effects_step(model, transition->rank, reply);
    break;
  }
  default: windows_take(model, transition); break;
  }
  tidy(model);
}

void model_keep(struct model *model) {
  for (int rank = 0; rank < model->size; rank++) ranks_keep(model->ranks, model->rank[rank].local);
}

uint32_t model_choice_site(const struct model *model, const struct transition *transition) {
  uint32_t record = model->rank[transition->rank].call;
  if (transition->kind == TRANSITION_MATCH || transition->kind == TRANSITION_CANCEL)
    record = view(model, transition->rank, REQUESTS)->items[transition->first].record;
  else if (transition->kind == TRANSITION_GRANT || transition->kind == TRANSITION_ACCESS)
    record = view(model, transition->rank, transition->kind == TRANSITION_GRANT ? EPOCHS : ACCESSES)
                 ->items[transition->first]
                 .record;
  return record_site(model->store, record);
}

void model_locate_ranks(const struct model *model, locations *where) {
  for (int rank = 0; rank < model->size; rank++)
    if (!has_ended(model, rank) && record_stack(model->store, model->rank[rank].call))
      array_push(where, call_location(model, rank, "is here"));
}

words *model_label(struct model *model) {
  return &model->label;
}

uint64_t model_calls(const struct model *model) {
  return model->calls;
}

void model_observe(struct model *model, struct observer observer) {
  model->observer = observer;
}
