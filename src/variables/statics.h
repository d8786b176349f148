// Judges a buffer by the static variable that holds it.
#ifndef AISLINN_VARIABLES_STATICS_H
#define AISLINN_VARIABLES_STATICS_H

#include "variables/fit.h"

// Returns whether the debug information has a static variable at an address.
bool statics_find(struct locals *locals, uint64_t address, struct variable *variable);

// Walks over all that hold an address, since Fortran's may overlap. `span` starts as NULL.
struct statics {
  struct locals *locals;
  uint64_t address;
  const struct span *span;
};

bool statics_next(struct statics *statics, struct variable *variable);

// Returns whether an address lies in a common block, and gives that as its longest declaration has it.
bool statics_common_block(struct locals *locals, uint64_t address, struct variable *block);

struct verdict statics_judge(const struct use *use);

#endif
