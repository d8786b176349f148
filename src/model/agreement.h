// Whether the members of a collective agree. One comparison of descriptors serves every collective.
#ifndef AISLINN_MODEL_AGREEMENT_H
#define AISLINN_MODEL_AGREEMENT_H

#include "model/collectives.h"
#include "model/edges.h"

// How two members differ.
struct disagreement {
  enum finding_kind kind;
  const struct member *left, *right; // for data, the sender and the receiver
  struct edge_pair edges;
  struct signature_difference element;
  struct bytes term, left_value, right_value;
};

// Compares a newcomer with all who have joined, itself included. Raises warnings, and returns false for errors.
bool agreement_holds(struct model *model, const member_list *members, const struct member *newcomer);

// Raises the errors, the most basic first. Halts the schedule if the collective can't be carried out.
void agreement_report(struct model *model, const member_list *members);

#endif
