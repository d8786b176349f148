// All calls, matches and choices of one schedule. Unlike a trace it has no gap, and it lives only while a cause is
// sought. Its ids of events are those of the trace.
#ifndef AISLINN_CAUSES_CHRONICLE_H
#define AISLINN_CAUSES_CHRONICLE_H

#include "model/cursor.h"

enum role { ROLE_SEND, ROLE_RECEIVE, ROLE_JOIN, ROLES }; // a probe counts as a receive

// A rank's end is an entry too, with neither a site nor a place.
struct entry {
  uint32_t event, site;
  uint32_t place;          // shared by the calls of one function from the same places in the source, in any chronicle
  uint32_t ordinal;        // among the rank's calls from that place, from 1
  uint32_t sends;          // see struct citation
  uint32_t records[ROLES]; // its first in each role, or 0
  int rank;
};

// A receive has taken a message, a probe has found one, or something else has gone one of several ways.
struct pick {
  uint32_t event, call, send; // `send` may be 0
  char *choice;               // or NULL
};

// It must stay where it was begun.
struct chronicle {
  struct findings *findings;
  struct trace trace;
  ARRAY(struct entry) entries; // in the order of their events
  ARRAY(struct pick) picks;    // likewise
  words places;                // by site, or 0
  words sends;                 // by rank
};

// Returns what the cursor that follows the schedule must be given. The findings are that cursor's.
struct observer chronicle_begin(struct chronicle *chronicle, struct findings *findings);
void chronicle_free(struct chronicle *chronicle);

// NULL if the event is no call and no end.
const struct entry *chronicle_find(const struct chronicle *chronicle, uint32_t event);

// Whom a send, a receive, a probe or a join is for.
struct envelope {
  enum role role; // ROLES for any other record
  uint64_t context;
  int peer, tag; // may be ANY_RANK and ANY_TAG; NO_RANK and 0 for a join
};

struct envelope envelope_of(const struct store *store, uint32_t record);

static inline struct citation entry_cite(const struct entry *entry) {
  return entry ? (struct citation){entry->rank, entry->site, entry->event, entry->ordinal, entry->sends}
               : (struct citation){0};
}

#endif
