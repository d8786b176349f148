// The kinds of bounds: what a check can assume or skip. The table is bound_kinds.def.
#ifndef AISLINN_FINDINGS_BOUND_KINDS_H
#define AISLINN_FINDINGS_BOUND_KINDS_H

enum bound_kind {
#define BOUND(id, kind, text, remedy) BOUND_##id,
#include "findings/bound_kinds.def"
#undef BOUND
  BOUND_KINDS
};

#endif
