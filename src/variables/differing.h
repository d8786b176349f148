// Names the variables in which two local states with the same stack differ.
#ifndef AISLINN_VARIABLES_DIFFERING_H
#define AISLINN_VARIABLES_DIFFERING_H

#include "debuginfo/places.h"
#include "protocol/differences.h"
#include "support/intern.h"

struct locals;

// Gets each variable's name and its entry in the debug information.
typedef void differing_visitor(void *context, const char *name, Dwarf_Die *entry);

// The fields are those of each state's comparison with the other.
void differing_find(struct locals *locals, struct places *places, const struct bytes *one, const struct bytes *other,
                    differing_visitor *visit, void *context);

#endif
