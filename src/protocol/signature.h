// Type signatures: the sequence of basic types in a message, kept compressed. An empty field is the empty signature.
#ifndef AISLINN_PROTOCOL_SIGNATURE_H
#define AISLINN_PROTOCOL_SIGNATURE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// A signature's bytes, aligned to 8.
struct signature {
  const void *bytes;
  size_t size;
};

enum signature_match {
  SIGNATURE_AGREES,  // as far as the shorter one goes; MPI_PACKED agrees with anything
  SIGNATURE_UNTYPED, // one has MPI_BYTE where the other has typed data, and nothing else differs
  SIGNATURE_DIFFERS,
};

struct signature_difference {
  uint64_t element;     // the first that differs
  uint32_t left, right; // ABI values of its basic types
};

enum signature_match signature_compare(struct signature left, struct signature right,
                                       struct signature_difference *difference);

// The size of the packed data that it describes.
uint64_t signature_bytes(struct signature signature);

// Prints a short form, such as "3 x MPI_INT" or "4 x (MPI_INT, MPI_FLOAT)".
void signature_print(struct signature signature, FILE *out);

#endif
