// The constants of an ABI other than the standard one, which are generated from its table. foreign.c converts by them.
#ifndef AISLINN_MPI_FOREIGN_H
#define AISLINN_MPI_FOREIGN_H

#include "mpi/abis/abi.h"

#define NO_VALUE INTPTR_MIN

struct constant {
  intptr_t ours;                     // NO_VALUE if it isn't modelled
  intptr_t theirs[LANGUAGE_F08 + 1]; // by language
  const char *name;
};

// By meaning. Where two constants have one value, the first is given out.
extern const struct family {
  size_t count;
  const struct constant *constants;
} families[MEANING_TEXT_LENGTH + 1];

#endif
