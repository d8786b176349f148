// Whether an oddity accounts for something that an error's schedule has left open.
#ifndef AISLINN_CAUSES_ACCOUNTS_H
#define AISLINN_CAUSES_ACCOUNTS_H

#include "causes/oddities.h"

struct books {
  const struct scene *scene;
  struct trails trails;
  oddities oddities;
};

// The call that does: one of the usual ones if they are missing, else the odd one. NULL if none does.
const struct entry *accounts_explaining_call(const struct books *books, const struct oddity *oddity);

#endif
