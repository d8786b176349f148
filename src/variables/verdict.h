// What the comparison of a buffer with the program's variables comes to.
#ifndef AISLINN_VARIABLES_VERDICT_H
#define AISLINN_VARIABLES_VERDICT_H

#include <stdbool.h>

#include "findings/bound_kinds.h"
#include "findings/kinds.h"

enum outcome { OUTCOME_FINE, OUTCOME_UNKNOWN, OUTCOME_FINDING };

struct verdict {
  enum outcome outcome;
  enum bound_kind bound;     // why it is unknown
  enum finding_kind finding; // what was found
  char *text;                // owned: the finding's message, or the bound's subject, or NULL
  bool is_passing;           // holds for this record only, and not for all with its key
  bool is_fatal;             // what the rank does after it means nothing
};

static inline struct verdict verdict_fine(void) {
  return (struct verdict){.outcome = OUTCOME_FINE};
}

static inline struct verdict verdict_unknown(enum bound_kind bound) {
  return (struct verdict){.outcome = OUTCOME_UNKNOWN, .bound = bound};
}

static inline struct verdict verdict_finding(enum finding_kind finding, char *message) {
  return (struct verdict){.outcome = OUTCOME_FINDING, .finding = finding, .text = message};
}

#endif
