// Turns the records of a step, as a worker delivers them, into a list of interned records: the step's effects.
#ifndef AISLINN_RANKS_DECODE_H
#define AISLINN_RANKS_DECODE_H

#include "findings/bounds.h"
#include "ranks/steps.h"
#include "variables/variables.h"

struct decoder {
  struct store *store;
  struct variables *variables;
  struct worker *worker;     // whose step is decoded; NULL for one from a journal
  bool has_used_worker;      // its memory may have been read since this was cleared
  uint32_t streams[STREAMS]; // where the text of each stream goes
  struct bounds bounds;      // of all steps so far
  bool keeps_leaps;
  ARRAY(struct leap) leaps; // of all steps since then
  bool has_cut;             // the last step, at an error after which its records mean nothing
  words effects, record;
  ARRAY(struct bytes) fields;
};

// Fills decoder->effects. A RECORD_BUFFER becomes a finding, which may end the rank, or nothing, and a RECORD_PROFILE
// gets a second field, the step's number of sites in MPI calls as a uint64_t.
void decode_step(struct decoder *decoder, const uint8_t *records, size_t size);

// The field at this place in a worker's records, which it moves on.
struct bytes decode_field(const uint8_t **at);

// Sets decoder->effects to those of a step that can't be followed.
void decode_failure(struct decoder *decoder, const char *reason);

void decoder_free(struct decoder *decoder);

#endif
