// Type signatures: the sequence of basic types in a message, kept compressed. An empty field is the empty signature.
#ifndef AISLINN_PROTOCOL_SIGNATURE_H
#define AISLINN_PROTOCOL_SIGNATURE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "protocol/rules.h"

// A signature's bytes, aligned to 8.
struct signature {
  const void *bytes;
  size_t size;
};

// A signature is an array of terms, of which the last is the whole. A term repeats a unit, which is a basic type or
// a stretch of earlier terms, so a signature is no larger than the description of its datatype.
struct term {
  uint64_t count;
  uint64_t bytes, elements; // of the unit
  uint64_t hash;            // of a unit that is a stretch
  uint64_t depth;           // of the stretches within each other
  uint32_t first, length;   // the stretch; with a length of 0, `first` is the ABI value of a basic type
};

static inline uint64_t term_bytes(const struct term *term) {
  return term->count * term->bytes;
}

// The term that has a stretch of terms, once, as its unit.
struct term signature_group(const struct term *terms, uint32_t first, uint32_t length);

enum signature_match {
  SIGNATURE_AGREES,   // as far as the shorter one goes; MPI_PACKED agrees with anything, unless its contents are known
  SIGNATURE_SYNONYMS, // some basic types differ in name only (basic_types.h)
  SIGNATURE_UNTYPED,  // one has MPI_BYTE where the other has typed data, and nothing else differs
  SIGNATURE_DIFFERS,
};

// The first edition of the rules knew no synonyms.
static inline enum signature_match signature_match_in(uint64_t edition, enum signature_match match) {
  return match == SIGNATURE_SYNONYMS && edition == FIRST_EDITION ? SIGNATURE_DIFFERS : match;
}

struct signature_difference {
  uint64_t element;     // the first that differs
  uint32_t left, right; // ABI values of its basic types
};

enum signature_match signature_compare(struct signature left, struct signature right,
                                       struct signature_difference *difference);

// The signature of MPI_PACKED data may begin with that of what was packed, or of its first bytes. This gives those
// contents, or the signature itself if it is typed; it is empty if they aren't known.
struct signature signature_contents(struct signature signature);

// A place in a term that refers to `terms`.
struct signature_place {
  const struct term *terms, *term;
  uint64_t offset;
};

// Compares the next bytes at two places, run by run. The element of the difference counts from the left one's term.
enum signature_match signature_compare_from(struct signature_place left, struct signature_place right, uint64_t bytes,
                                            struct signature_difference *difference);

// The size of the packed data that it describes.
uint64_t signature_bytes(struct signature signature);

// Prints a short form, such as "3 x MPI_INT" or "4 x (MPI_INT, MPI_FLOAT)".
void signature_print(struct signature signature, FILE *out);

#endif
