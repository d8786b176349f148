#include "model/windows.h"

#include "model/accesses.h"
#include "model/closing.h"
#include "model/epochs.h"
#include "model/regions.h"
#include "model/uses.h"

struct windows *windows_new(void) {
  struct windows *windows = alloc_zeroed(1, sizeof *windows);
  intern_init(&windows->uses);
  return windows;
}

void windows_free(struct windows *windows) {
  intern_free(&windows->uses);
  free(windows->marks.items);
  free(windows->rivals.items);
  free(windows->ranges.items);
  free(windows->unpolled.items);
  free(windows->bytes.items);
  free(windows->polled.items);
  free(windows);
}

void windows_apply(struct model *model, int rank, enum record_kind kind, struct entry entry) {
  model->has_windows = true;
  switch (kind) {
  case RECORD_EXPOSE: regions_expose(model, rank, entry); break;
  case RECORD_CONCEAL: regions_conceal(model, rank, entry); break;
  case RECORD_TOUCH: regions_touch(model, rank, entry.record); break;
  case RECORD_ACCESS: accesses_issue(model, rank, entry); break;
  default: epochs_apply(model, rank, entry); break;
  }
}

enum readiness windows_readiness(struct model *model, int rank, const struct entry *request) {
  if (request->kind == REQUEST_EPOCH) return closing_readiness(model, rank, request);
  return access_fetches(access_head(model, request)) ? BLOCKED : model->options.leeway;
}

void windows_retire(struct model *model, int rank, const struct entry *request) {
  (request->kind == REQUEST_EPOCH ? closing_retire : accesses_retire)(model, rank, request);
}

void windows_release(struct model *model, int rank, const struct entry *request) {
  if (request->kind == REQUEST_ACCESS) accesses_unlink(model, rank, request);
}

void windows_need_completion(struct model *model, int rank, const struct entry *request, struct closure *closure) {
  if (request->kind == REQUEST_EPOCH)
    closing_need_completion(model, rank, request, closure);
  else
    need(closure, access_group(model, rank, accesses_find(model, rank, request)));
}

const char *windows_partners(struct model *model, int rank, const struct entry *request, words *ranks) {
  if (request->kind == REQUEST_EPOCH) return closing_partners(model, rank, request, ranks);
  const struct access_head *head = access_head(model, request);
  return epochs_opening_partners(model, rank, head->window, head->target, ranks);
}

bool windows_take_forced(struct model *model) {
  bool moved = false;
  for (int rank = 0; rank < model->size; rank++) {
    moved |= epochs_grant_forced(model, rank);
    moved |= accesses_take_forced(model, rank);
  }
  return moved;
}

void windows_offer(struct model *model, int rank, struct choices *choices) {
  for (uint32_t i = 0; i < view(model, rank, ACCESSES)->count; i++)
    if (accesses_enabled(model, rank, i))
      array_push(&choices->transitions, {TRANSITION_ACCESS, 0, rank, access_group(model, rank, i), .first = i});
  for (uint32_t i = 0; i < view(model, rank, EPOCHS)->count; i++)
    if (epochs_grantable(model, rank, i))
      array_push(&choices->transitions, {TRANSITION_GRANT, 0, rank, epoch_group(model, rank, i), .first = i});
}

void windows_take(struct model *model, const struct transition *transition) {
  (transition->kind == TRANSITION_GRANT ? epochs_grant : accesses_take)(model, transition->rank, transition->first);
}

void windows_needs(struct model *model, int rank, uint32_t group, struct closure *closure) {
  if (group < epoch_group(model, rank, 0))
    accesses_needs(model, rank, group - access_group(model, rank, 0), closure);
  else
    epochs_needs(model, rank, group - epoch_group(model, rank, 0), closure);
}

void windows_need_writers(struct model *model, int rank, struct closure *closure) {
  for (int origin = 0; origin < model->size; origin++) {
    need_rank(model, origin, closure);
    const entries *accesses = view(model, origin, ACCESSES);
    for (size_t i = 0; i < accesses->count; i++)
      if (accesses->items[i].peer == rank) need(closure, access_group(model, origin, i));
  }
}

void windows_collect(struct model *model) {
  uses_collect(model);
  for (int rank = 0; rank < model->size; rank++) {
    regions_collect(model, rank);
    epochs_collect(model, rank);
  }
}
