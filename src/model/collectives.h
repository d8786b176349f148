// Collectives: who has joined which, who may leave, and with what data. The n-th join of each member with one context
// forms one collective, which stays in the members' JOINS until all have joined.
#ifndef AISLINN_MODEL_COLLECTIVES_H
#define AISLINN_MODEL_COLLECTIVES_H

#include "model/state.h"

struct member {
  int rank;
  struct entry *join; // NULL if it hasn't joined
};

typedef ARRAY(struct member) member_list;

struct collectives {
  member_list members; // as collectives_gather left them
  words places;        // by rank: its index among them
  struct tuples sorted_fields;
  words sorted; // by the same ids: see edges.h
  words data;
};

struct collectives *collectives_new(void);
void collectives_free(struct collectives *collectives);

static inline const struct join_head *join_head(const struct model *model, const struct entry *join) {
  return record_head(model->store, join->record);
}

// The members of the collective that this entry of the rank's JOINS is part of. Valid until a collective changes.
const member_list *collectives_gather(struct model *model, int rank, const struct entry *join);

// The entry in JOINS of an incomplete request.
struct entry *collectives_join_of(struct model *model, int rank, const struct entry *request);

void collectives_post(struct model *model, int rank, struct entry join);

// These are for incomplete requests.
enum readiness collectives_readiness(struct model *model, int rank, const struct entry *request);
void collectives_leave(struct model *model, int rank, struct entry *request);

// Sets `ranks` to the members that haven't joined. With `needed`, only those without whom it stays blocked.
void collectives_missing(struct model *model, int rank, const struct entry *request, bool needed, words *ranks);

// Whether a collective with a mismatch has members still to come, who would make its report more complete.
bool collectives_mismatch_awaits_members(struct model *model);
void collectives_report_mismatches(struct model *model);

#endif
