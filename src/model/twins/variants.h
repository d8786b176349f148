// Twins that services have united may send other bytes than the search has seen, as when a buffer for answers keeps the
// end of a longer one. Those bytes are a *variant* of the message's data. Each step whose reply holds that data must
// then be run with the variant too, and lead to a twin.
#ifndef AISLINN_MODEL_TWINS_VARIANTS_H
#define AISLINN_MODEL_TWINS_VARIANTS_H

#include "model/state/state.h"

// A reply that one of the twins' edges might have had.
struct variation {
  int rank;
  uint32_t edge, reply;
  uint32_t place; // to blame
};

struct variant {
  int rank; // that receives it
  uint32_t of, field;
  uint32_t place;
};

// It must stay where it was initialised.
struct variants {
  struct tuples data; // the rank that receives it, a field
  ARRAY(struct datum) lists;
  struct tuples pairs;       // an index of `data`, a field
  ARRAY(struct variant) all; // by the ids of those
  ARRAY(struct variation) due;
};

void variants_init(struct variants *variants);
void variants_free(struct variants *variants);

// Each of these adds to what is due. The first takes two sends that differ at most in their data.
void variants_add(struct variants *variants, const struct cursor *cursor, uint32_t send, uint32_t other,
                  uint32_t place);
void variants_note_reply(struct variants *variants, const struct cursor *cursor, struct variation use);

// Adds one with which all replies so far have been tried. Says whether it is new.
bool variants_trust(struct variants *variants, struct variant variant);

#endif
