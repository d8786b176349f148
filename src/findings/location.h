// A place in one rank's run.
#ifndef AISLINN_FINDINGS_LOCATION_H
#define AISLINN_FINDINGS_LOCATION_H

#include "protocol/store.h"

struct location {
  int rank;       // or NO_RANK
  uint32_t stack; // a field
  uint32_t event; // if the location is a call in the trace
  struct bytes label;
  int thread; // of a rank's own finding, or one that is stuck
};

typedef ARRAY(struct location) locations;

static inline struct bytes label(const char *text) {
  return (struct bytes){text, strlen(text)};
}

#endif
