// What a check leaves to the MPI library, and what the model may leave out.
#ifndef AISLINN_MODEL_STATE_OPTIONS_H
#define AISLINN_MODEL_STATE_OPTIONS_H

#include <stdbool.h>

#include "protocol/rules.h"
#include "support/intern.h"

// How far a request is. In between, it may count as complete, but an MPI library can refuse that for ever.
enum readiness { BLOCKED, REFUSABLE, READY };

// Of two requests together.
static inline enum readiness readiness_of_both(enum readiness one, enum readiness other) {
  return one == BLOCKED || other == BLOCKED ? BLOCKED : one == REFUSABLE ? REFUSABLE : other;
}

static inline enum readiness readiness_of_either(enum readiness one, enum readiness other) {
  return one == READY || other == READY ? READY : one == REFUSABLE ? REFUSABLE : other;
}

struct model_options {
  struct rules rules;
  bool restates_rules; // they aren't those of the launch, so each rank gets them in its start reply
  int size;
  uint64_t buffered_below, synchronous_from; // the bytes of a standard send
  enum readiness leeway;                     // of other calls that may return before their partners have come
  uint32_t max_polls;
  bool reduces;       // may leave out what polling/loops.h and messages/aside.h describe
  bool cuts_spins;    // see twins_were_cut; its errors then have to be confirmed
  bool self_check;    // runs each step again, and recomputes each saved part
  struct bytes input; // follows each rank's start reply
};

#endif
