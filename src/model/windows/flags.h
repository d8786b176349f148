// On x86-64 an atomic load, and a store that only releases, are plain moves. They are known by their source, or by a
// place in shared memory that something else has used as a flag. None of this is part of a state: it only leads to
// lessons.
#ifndef AISLINN_MODEL_WINDOWS_FLAGS_H
#define AISLINN_MODEL_WINDOWS_FLAGS_H

#include "model/state/state.h"

enum {
  WORDING_ATOMIC = 1,     // it lies in a function or a macro of C's, C++'s or the compiler's atomics
  WORDING_ARITHMETIC = 2, // its line adds to something, or the like
};

struct flags *flags_new(void);
void flags_free(struct flags *flags);

unsigned flags_wording(const struct cursor *cursor, uint32_t stack);

// The address is in the rank's mirror.
void flags_note(const struct cursor *cursor, int rank, uint64_t address);
bool flags_have(const struct cursor *cursor, int rank, uint64_t address);

#endif
