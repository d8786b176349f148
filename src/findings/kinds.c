#include "findings/kinds.h"

#define ERROR true
#define WARNING false

static const struct finding_type TYPES[] = {
#define FINDING(id, key, class, severity, name, hint) {key, class, name, hint, severity},
#include "findings/kinds.def"
#undef FINDING
};

const struct finding_type *finding_type(enum finding_kind kind) {
  return &TYPES[kind];
}
