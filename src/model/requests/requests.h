// What is asked of a request, whatever its kind. Each function passes it on to the room of that kind.
#ifndef AISLINN_MODEL_REQUESTS_REQUESTS_H
#define AISLINN_MODEL_REQUESTS_REQUESTS_H

#include "model/state/state.h"

enum readiness requests_readiness(struct cursor *cursor, int rank, const struct request *request);

// These apply a RECORD_DRAIN, a RECORD_CANCEL and a RECORD_RELEASE.
void requests_post_drain(struct cursor *cursor, struct effect drain);
void requests_cancel_slot(struct cursor *cursor, struct effect cancel);
void requests_free_slot(struct cursor *cursor, struct effect release);

// Has the rank learn what the request tells it, as an answer reports it. The caller removes it afterwards.
void requests_retire(struct cursor *cursor, int rank, struct request *request);

// Adds a retired request's completion and data to the cursor's reply. `position` is that of its slot in the call.
void requests_add_completion(struct cursor *cursor, uint32_t position, const struct request *request);

#endif
