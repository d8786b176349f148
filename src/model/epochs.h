// The synchronisation of windows: fences, locks, and post, start, complete and wait. Only a grant is a transition:
// that of a lock, or of a start by its target's post. The calls that close epochs do so as they return.
#ifndef AISLINN_MODEL_EPOCHS_H
#define AISLINN_MODEL_EPOCHS_H

#include "model/windows.h"

void epochs_apply(struct model *model, int rank, struct entry epoch);

// When all have joined a collective, which may be a fence. `clock` is what they knew.
void epochs_close_fence(struct model *model, int rank, const struct entry *join, uint32_t clock);

// Whether the rank can't access the window again before all others have completed their accesses to it.
bool epochs_is_closing_fence(const struct model *model, int rank, uint64_t window);

// Whether the access's epoch has opened at its target. If so, sets `clock` to what that teaches.
bool epochs_are_open(const struct model *model, int rank, const struct access_head *access, uint32_t *clock);
void epochs_need_opening(const struct model *model, int rank, const struct access_head *access,
                         struct closure *closure);
const char *epochs_opening_partners(struct model *model, int rank, uint64_t window, int target, words *ranks);

// Raises a finding if the target has asserted that nobody writes.
void epochs_check_write(struct model *model, int rank, const struct entry *access);

// The index is in EPOCHS.
bool epochs_grantable(const struct model *model, int rank, size_t index);
void epochs_grant(struct model *model, int rank, size_t index);
bool epochs_grant_forced(struct model *model, int rank);
void epochs_needs(struct model *model, int rank, size_t index, struct closure *closure);

void epochs_collect(struct model *model, int rank);

// For closing.c. An entry's kind in EPOCHS; it is COMPLETE once granted, and then its clock is what that teaches.
enum { IN_FENCE, IN_LOCK, IN_START, IN_EXPOSURE };

// In NOTICES, which is sorted by kind, window and peer.
enum { NOTICE_POST, NOTICE_COMPLETE, NOTICE_UNLOCK, NOTICE_EXCLUSIVE_UNLOCK };

static inline const struct epoch_head *epoch_head(const struct model *model, const struct entry *entry) {
  return record_head(model->store, entry->record);
}

// The heads of joins, epochs and accesses all begin with it.
static inline uint64_t window_of(const struct model *model, const struct entry *entry) {
  return *(const uint64_t *)record_head(model->store, entry->record);
}

// In EPOCHS or NOTICES; NULL if there is none. Fences, exposures and unlocks have the rank itself as the peer.
struct entry *epochs_find(const struct model *model, int rank, enum list list, unsigned kind, uint64_t window,
                          int peer);

// The rank's lock or start on this target, or NULL.
struct entry *epochs_towards(const struct model *model, int rank, uint64_t window, int target);

void epochs_notify(struct model *model, int rank, struct entry notice);

#endif
