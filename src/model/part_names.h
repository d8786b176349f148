// The name (support/name.h) of a rank's part of a saved state.
#ifndef AISLINN_MODEL_PART_NAMES_H
#define AISLINN_MODEL_PART_NAMES_H

#include "model/model.h"
#include "support/name.h"

struct part_names;

struct part_names *part_names_new(struct model *model);
void part_names_free(struct part_names *namer);

struct name part_names_of(struct part_names *namer, uint32_t part);

#endif
