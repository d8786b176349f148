// Puts, gets and atomic operations. One takes effect, as a whole, at any time after its epoch has opened at the
// target. That is forced unless the model has learnt that its order among other atomic operations matters.
#ifndef AISLINN_MODEL_ACCESSES_H
#define AISLINN_MODEL_ACCESSES_H

#include "model/windows.h"

// An entry of ACCESSES has its use as the result, and its target as the peer.
static inline const struct access_head *access_head(const struct model *model, const struct entry *entry) {
  return record_head(model->store, entry->record);
}

static inline bool access_fetches(const struct access_head *head) {
  return head->kind != ACCESS_PUT && head->kind != ACCESS_ACCUMULATE;
}

void accesses_issue(struct model *model, int rank, struct entry access);

// The index of an incomplete request's access.
size_t accesses_find(const struct model *model, int rank, const struct entry *request);

void accesses_unlink(struct model *model, int rank, const struct entry *request);
void accesses_retire(struct model *model, int rank, const struct entry *request);

bool accesses_enabled(const struct model *model, int rank, size_t index);
void accesses_take(struct model *model, int rank, size_t index);
bool accesses_take_forced(struct model *model, int rank);
void accesses_needs(struct model *model, int rank, size_t index, struct closure *closure);

#endif
