// The lists of epochs and notices: finding, adding and removing their entries.
#ifndef AISLINN_MODEL_WINDOWS_EPOCHS_H
#define AISLINN_MODEL_WINDOWS_EPOCHS_H

#include "model/state/state.h"

// These give NULL if there is none.
struct epoch *epochs_find(const struct cursor *cursor, int rank, enum epoch_opening opening, uint64_t window,
                          int target);
struct notice *epochs_find_notice(const struct cursor *cursor, int rank, enum notice_kind kind, uint64_t window,
                                  int peer);

// The rank's lock or start on this target, or NULL.
struct epoch *epochs_towards(const struct cursor *cursor, int rank, uint64_t window, int target);

void epochs_add(struct cursor *cursor, int rank, struct epoch epoch);
void epochs_remove(struct cursor *cursor, int rank, const struct epoch *epoch);

void epochs_notify(struct cursor *cursor, int rank, struct notice notice);
void epochs_remove_notice(struct cursor *cursor, int rank, const struct notice *notice);

// Removes the notices of unlocks that teach nothing any more.
void epochs_collect(struct cursor *cursor, int rank);

#endif
