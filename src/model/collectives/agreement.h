// Whether the members of a collective agree. One comparison of descriptors serves every collective.
#ifndef AISLINN_MODEL_COLLECTIVES_AGREEMENT_H
#define AISLINN_MODEL_COLLECTIVES_AGREEMENT_H

#include "model/collectives/gathering.h"
#include "model/collectives/routes.h"
#include "protocol/details.h"

// In what two members can differ.
enum aspect {
  ASPECT_FUNCTION,
  ASPECT_MODE,
  ASPECT_MEMBERS,
  ASPECT_ROOT,
  ASPECT_OPERATION,
  ASPECT_PLACE,
  ASPECT_TERMS,
  ASPECT_TYPE,
  ASPECT_COUNT,
  ASPECT_USER_OPERATION,
  ASPECT_UNTYPED,
  ASPECT_SYNONYMS,
};

struct agreement_rule {
  enum aspect aspect;
  enum finding_kind kind;
  bool halts; // the collective can't be carried out
};

struct disagreement {
  const struct agreement_rule *rule; // NULL if there is none
  const struct member *left, *right; // for data, the sender and the receiver
  struct route_pair routes;
  struct signature_difference element;
  char term[DETAIL_NAME_SIZE]; // its name
};

enum { AGREEMENT_RULES = 12 };

// The first disagreement under each rule, the most basic rule first.
struct disagreements {
  size_t count, errors; // the rest are warnings
  struct disagreement by_rule[AGREEMENT_RULES];
};

// Compares a newcomer with all who have joined, itself included.
void agreement_of_newcomer(const struct cursor *cursor, const struct gathering *gathering, int newcomer,
                           struct disagreements *found);

void agreement_of_all(const struct cursor *cursor, const struct gathering *gathering, struct disagreements *found);

#endif
