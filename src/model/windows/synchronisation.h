// The synchronisation calls of windows other than a fence's join: what they open, and when they may return.
#ifndef AISLINN_MODEL_WINDOWS_SYNCHRONISATION_H
#define AISLINN_MODEL_WINDOWS_SYNCHRONISATION_H

#include "model/windows/heads.h"

// Applies a RECORD_EPOCH.
void synchronisation_post(struct cursor *cursor, struct effect call);

// The call of a request, with the ranks that it concerns.
struct synchronisation {
  int rank;
  uint32_t record;
  uint64_t window;
  enum epoch_action action;
  struct word_list peers;
};

struct synchronisation synchronisation_of(const struct cursor *cursor, int rank, const struct request *request);
bool synchronisation_concerns(const struct synchronisation *call, int peer);

enum readiness synchronisation_readiness(const struct cursor *cursor, struct synchronisation call);

// For one that is blocked.
void synchronisation_needs(const struct cursor *cursor, struct synchronisation call, struct closure *closure);

// Adds the ranks that it waits for, and returns what for.
const char *synchronisation_partners(struct cursor *cursor, struct synchronisation call, words *ranks);

#endif
