#include "findings/bounds.h"

#include "support/invariant.h"

static const struct bound_type TYPES[] = {
#define BOUND(id, kind, text, remedy) {kind, text, remedy},
#include "findings/bound_kinds.def"
#undef BOUND
};

const struct bound_type *bound_type(enum bound_kind kind) {
  assert(kind < BOUND_KINDS);
  return &TYPES[kind];
}

void bounds_free(struct bounds *bounds) {
  free(bounds->all.items);
  tuples_free(&bounds->seen);
  array_each(text, &bounds->contraries) free(*text);
  array_each(text, &bounds->layouts) free(*text);
  free(bounds->contraries.items);
  free(bounds->layouts.items);
}

void bounds_add(struct bounds *bounds, struct bound bound) {
  assert(bound.kind < BOUND_KINDS);
  if (!bounds->seen.width) tuples_init(&bounds->seen, 3);
  bound.where.event = 0; // a bound belongs to no trace
  if (tuples_add(&bounds->seen, (uint32_t[]){bound.kind, bound.where.stack, bound.subject}) == bounds->all.count)
    array_push(&bounds->all, bound);
}

bool bounds_have(const struct bounds *bounds, enum bound_kind kind) {
  array_each(bound, &bounds->all) {
    if (bound->kind == kind) return !bounds->lifted[kind];
  }
  return false;
}
