// Where the libraries lie that ranks load with dlopen. A library has one place in all states and workers, since a
// worker keeps each one mapped.
#ifndef AISLINN_FILES_SLOTS_H
#define AISLINN_FILES_SLOTS_H

#include "protocol/files.h"
#include "support/array.h"

struct slot_range {
  char *path;
  uint64_t first, count;
};

typedef ARRAY(struct slot_range) slot_ranges;

// The answer to FILE_PLACE.
int64_t slots_place(slot_ranges *taken, const char *path, struct file_request request);

void slots_free(slot_ranges *taken);

#endif
