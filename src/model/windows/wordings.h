// What the source says of an instruction. On x86-64 an atomic load, and a store that only releases, are plain moves.
#ifndef AISLINN_MODEL_WINDOWS_WORDINGS_H
#define AISLINN_MODEL_WINDOWS_WORDINGS_H

#include "model/state/state.h"

enum {
  WORDING_ATOMIC = 1,     // it lies in a function or a macro of C's, C++'s or the compiler's atomics
  WORDING_ARITHMETIC = 2, // its line adds to something, or the like
};

// Remembers that for each stack.
struct wordings *wordings_new(void);
void wordings_free(struct wordings *wordings);

unsigned wordings_of(const struct cursor *cursor, uint32_t stack);

#endif
