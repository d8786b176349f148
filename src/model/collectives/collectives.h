// Joining a collective and leaving it: who may leave, and with what data.
#ifndef AISLINN_MODEL_COLLECTIVES_COLLECTIVES_H
#define AISLINN_MODEL_COLLECTIVES_COLLECTIVES_H

#include "model/collectives/gathering.h"

// Returns the rank's new join.
struct join *collectives_post(struct cursor *cursor, struct effect join);

// What the members of a full collective knew when they joined.
uint32_t collectives_clock(struct cursor *cursor, const struct gathering *gathering);

// Completes the requests of a full collective, and removes its joins. `rank` came last, and `clock` is theirs.
void collectives_close(struct cursor *cursor, int rank, const struct gathering *gathering, uint32_t clock);

// The rest is for incomplete requests.
enum readiness collectives_readiness(struct cursor *cursor, int rank, const struct request *request);

// Completes it before all have joined.
void collectives_leave(struct cursor *cursor, int rank, struct request *request);

// Lets the join go on without its request, which the caller removes.
void collectives_detach(struct cursor *cursor, int rank, const struct request *request);

// Sets `ranks` to members without each of whom it stays blocked.
void collectives_needed(struct cursor *cursor, int rank, const struct request *request, words *ranks);

#endif
