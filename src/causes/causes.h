// Seeks the causes of a check's errors, once its searches are over, and within a time that is bounded. Each kind of
// evidence has a module, and docs/causes.md says what it takes for one to count.
#ifndef AISLINN_CAUSES_CAUSES_H
#define AISLINN_CAUSES_CAUSES_H

#include "platforms/lab.h"

// Changes nothing of the findings but their causes, and leaves the watch as it was.
void causes_find(const struct lab *lab);

#endif
