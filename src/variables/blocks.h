// Judges a buffer on the heap by the types of the pointers to its block.
#ifndef AISLINN_VARIABLES_BLOCKS_H
#define AISLINN_VARIABLES_BLOCKS_H

#include "variables/use.h"

struct verdict blocks_judge(const struct use *use, const struct buffer_key *key, const struct link *links,
                            size_t count);

#endif
