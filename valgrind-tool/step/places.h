// Places that have no address, such as the lines of a script. Each gets a made-up one, which is the same in every
// worker, and is told to the explorer once (struct named_place in channel.h).
#ifndef AISLINN_TOOL_PLACES_H
#define AISLINN_TOOL_PLACES_H

#include "base/base.h"
#include "protocol/python.h"

#define NAMED_PLACE (1UL << 63)

static inline bool places_hold(Addr address) {
  return address & NAMED_PLACE;
}

void places_init(void);
Addr places_name(const struct python_place *place);

#endif
