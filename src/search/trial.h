// A cursor whose findings nobody hears. What it finds or learns is found again by the search, when that counts.
#ifndef AISLINN_SEARCH_TRIAL_H
#define AISLINN_SEARCH_TRIAL_H

#include "model/cursor.h"

// It must stay where it was initialised.
struct trial {
  struct findings unheard;
  struct cursor *cursor;
};

// The cursor stops at the first error.
void trial_init(struct trial *trial, struct model *model, const struct findings *heard, struct watch *watch);
void trial_free(struct trial *trial);

void trial_load(struct trial *trial, const uint32_t *state, bool settled);

// Whether it has come to an error, a lesson or something undecided since it was loaded.
bool trial_has_strayed(const struct trial *trial);

#endif
