// Judges the number and the kinds of the arguments of a call from Fortran, which mpif.h lets no compiler check.
#ifndef AISLINN_VARIABLES_CALLS_H
#define AISLINN_VARIABLES_CALLS_H

#include "variables/use.h"

struct verdict calls_judge(const struct use *use, const struct passed *passed, size_t count);

#endif
