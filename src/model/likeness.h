// What of a state must not depend on the order of independent transitions, for the audit of stubborn sets.
//
// That is less than the saved state. When facts are collected depends on the order, and so do the clocks that count
// them. And a patch may bring a rank bytes that a concurrent access has written too: the rank can't load those without
// a race, and gets them again later, but until then its local state depends on which came first.
#ifndef AISLINN_MODEL_LIKENESS_H
#define AISLINN_MODEL_LIKENESS_H

#include "model/cursor.h"

// Sets `likeness` to words that are equal for states that are alike.
void likeness_of(const struct cursor *cursor, words *likeness);

#endif
