// The kinds of findings. Each row of the tables is FINDING(id, key, class, severity, name, hint); the hint is the
// usual fix, in a sentence. Keys and names are stable: users' scripts rely on them.
#ifndef AISLINN_FINDINGS_KINDS_H
#define AISLINN_FINDINGS_KINDS_H

#include <stdbool.h>

enum finding_kind {
#define FINDING(id, key, class, severity, name, hint) FINDING_##id,
#include "findings/kinds.def"
#undef FINDING
  FINDING_KINDS
};

struct finding_type {
  const char *key, *class, *name, *hint;
  bool is_error;
};

const struct finding_type *finding_type(enum finding_kind kind);

#endif
