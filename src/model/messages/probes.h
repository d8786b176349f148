// The answers of a RECORD_PROBE, which is the rank's call or one that it would come to.
#ifndef AISLINN_MODEL_MESSAGES_PROBES_H
#define AISLINN_MODEL_MESSAGES_PROBES_H

#include "model/state/state.h"

bool probes_can_find(const struct cursor *cursor, int rank, uint32_t probe);

// Whether it accepts a message that an earlier probe has found, and so can't say no (MPI 4.1, 3.8.1).
bool probes_must_find(const struct cursor *cursor, int rank, uint32_t probe);

// Whether a blocking probe has only one answer, now and later.
bool probes_forced(const struct cursor *cursor, int rank, uint32_t probe, struct answer *answer);

void probes_offer(const struct cursor *cursor, int rank, uint32_t probe, struct choices *choices);

// Has the rank's call find the message, and claim it if it is a matched probe.
struct completion probes_find(struct cursor *cursor, int rank, struct answer answer);

#endif
