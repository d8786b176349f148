// The kinds of bounds: what a check can assume or skip. The table is bounds.def.
#ifndef AISLINN_FINDINGS_BOUND_KINDS_H
#define AISLINN_FINDINGS_BOUND_KINDS_H

enum bound_kind {
#define BOUND(id, kind, text, remedy) BOUND_##id,
#include "findings/bounds.def"
#undef BOUND
  BOUND_KINDS
};

#endif
