// Writes down what one rank gets along a schedule, for its native replay: see protocol/recording.h.
#ifndef AISLINN_RECORDER_H
#define AISLINN_RECORDER_H

#include <stdio.h>

#include "model/cursor.h"
#include "protocol/threads.h"
#include "ranks/ranks.h"

struct recorder {
  struct ranks *ranks;
  int rank;
  FILE *out;
  reply_pieces pieces;
  ARRAY(struct handover) handovers;
};

// Returns what the cursor that follows the schedule is to be observed with.
struct observer recorder_begin(struct recorder *recorder, struct ranks *ranks, int rank, FILE *out);
void recorder_end(struct recorder *recorder);

#endif
