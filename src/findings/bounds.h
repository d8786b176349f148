// What was assumed or skipped for this program, and where. The same kind, stack and subject count once.
#ifndef AISLINN_FINDINGS_BOUNDS_H
#define AISLINN_FINDINGS_BOUNDS_H

#include "findings/bound_kinds.h"
#include "findings/location.h"

struct bound_type {
  const char *kind, *text, *remedy;
};

const struct bound_type *bound_type(enum bound_kind kind);

struct bound {
  enum bound_kind kind;
  struct location where; // its stack is 0 if the bound has no place
  uint32_t subject;      // a field with the name of what it concerns, such as a module or a variable; or 0
};

// A zeroed one is empty.
struct bounds {
  ARRAY(struct bound) all; // in the order of their arrival
  struct tuples seen;
  bool lifted[BOUND_KINDS];
  ARRAY(char *) contraries, layouts; // in words, those that were tried instead of assumed
};

void bounds_free(struct bounds *bounds);

void bounds_add(struct bounds *bounds, struct bound bound);
bool bounds_have(const struct bounds *bounds, enum bound_kind kind);

// Says that the kind no longer applies, whatever was added or will be.
static inline void bounds_lift(struct bounds *bounds, enum bound_kind kind) {
  bounds->lifted[kind] = true;
}

#endif
