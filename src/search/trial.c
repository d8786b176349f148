#include "search/trial.h"

void trial_init(struct trial *trial, struct model *model, const struct findings *heard, struct watch *watch) {
  findings_init_beside(&trial->unheard, (struct finding_policy){0}, heard);
  trial->cursor = cursor_new(model, CURSOR_TRIES, &trial->unheard, watch);
}

void trial_free(struct trial *trial) {
  cursor_free(trial->cursor);
  findings_free(&trial->unheard);
}

void trial_load(struct trial *trial, const uint32_t *state, bool settled) {
  free(trial->unheard.undecided);
  trial->unheard.undecided = NULL;
  trial->unheard.undecided_at.count = 0;
  trial->unheard.stop = false;
  cursor_load(trial->cursor, state, settled);
}

bool trial_has_strayed(const struct trial *trial) {
  return cursor_has_strayed(trial->cursor) || trial->unheard.undecided;
}
