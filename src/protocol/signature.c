// Compares signatures without expanding them, however differently they are grouped.
//
// A signature is read as a string that has, for each packed byte, the basic type to which it belongs. A polynomial hash
// of any prefix follows from the terms along one path, so bisection finds the first byte at which two strings differ.
#include "protocol/signature.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "protocol/basic_types.h"
#include "protocol/functions.h"

#define PRIME ((UINT64_C(1) << 61) - 1)
#define BASE UINT64_C(0x0b3c5d7e91a2f467)

enum {
  MOST_UNTYPED_RUNS = 256, // that one comparison skips; types with more repeat themselves in practice
  MOST_PRINTED_TERMS = 8,
};

static uint64_t add(uint64_t left, uint64_t right) {
  return (left + right) % PRIME;
}

static uint64_t multiply(uint64_t left, uint64_t right) {
  unsigned __int128 product = (unsigned __int128)left * right;
  return add((uint64_t)product & PRIME, (uint64_t)(product >> 61));
}

// The hash of a string, and BASE to the power of its length.
struct digest {
  uint64_t hash, shift;
};

static const struct digest EMPTY = {0, 1};

static struct digest concatenate(struct digest left, struct digest right) {
  return (struct digest){add(left.hash, multiply(left.shift, right.hash)), multiply(left.shift, right.shift)};
}

static struct digest repeat(struct digest unit, uint64_t count) {
  struct digest result = EMPTY;
  for (; count; count >>= 1, unit = concatenate(unit, unit))
    if (count & 1) result = concatenate(result, unit);
  return result;
}

static struct digest digest_units(const struct term *term, uint64_t count) {
  if (!term->length) return repeat((struct digest){term->first, BASE}, count * term->bytes);
  return repeat((struct digest){term->hash, repeat((struct digest){0, BASE}, term->bytes).shift}, count);
}

struct term signature_group(const struct term *terms, uint32_t first, uint32_t length) {
  struct term group = {.count = 1, .first = first, .length = length};
  struct digest digest = EMPTY;
  for (const struct term *term = terms + first; term < terms + first + length; term++) {
    group.bytes += term->count * term->bytes;
    group.elements += term->count * term->elements;
    digest = concatenate(digest, digest_units(term, term->count));
  }
  group.hash = digest.hash;
  return group;
}

static const struct term *whole(struct signature signature) {
  return (const struct term *)signature.bytes + signature.size / sizeof(struct term) - 1;
}

uint64_t signature_bytes(struct signature signature) {
  return signature.size ? whole(signature)->count * whole(signature)->bytes : 0;
}

// One byte of a signature.
struct position {
  struct digest through; // of all up to and including it
  uint64_t element;
  uint64_t run; // the bytes from it to the end of its term
  uint32_t type;
};

static struct position locate(struct signature signature, uint64_t offset) {
  struct position position = {.through = EMPTY};
  const struct term *term = whole(signature);
  while (term->length || offset >= term->count * term->bytes) {
    bool passed = offset >= term->count * term->bytes;
    uint64_t units = passed ? term->count : offset / term->bytes;
    position.through = concatenate(position.through, digest_units(term, units));
    position.element += units * term->elements;
    offset -= units * term->bytes;
    term = passed ? term + 1 : (const struct term *)signature.bytes + term->first;
  }
  position.through = concatenate(position.through, repeat((struct digest){term->first, BASE}, offset + 1));
  position.element += offset / term->bytes;
  position.run = term->count * term->bytes - offset;
  position.type = term->first;
  return position;
}

// The difference of the hashes of two prefixes. It stays the same along a stretch where the strings agree.
static uint64_t gap(struct signature left, struct signature right, uint64_t length) {
  if (!length) return 0;
  return add(locate(left, length - 1).through.hash, PRIME - locate(right, length - 1).through.hash);
}

// The first offset in [from, end) at which they differ, or `end`.
static uint64_t next_difference(struct signature left, struct signature right, uint64_t from, uint64_t end) {
  uint64_t initial = gap(left, right, from);
  if (gap(left, right, end) == initial) return end;
  while (end - from > 1) {
    uint64_t middle = from + (end - from) / 2;
    *(gap(left, right, middle) == initial ? &from : &end) = middle;
  }
  return from;
}

static bool have_same_unit(struct signature left, struct signature right) {
  const struct term *a = whole(left), *b = whole(right);
  return left.size == right.size && a->first == b->first && a->length == b->length &&
         !memcmp(left.bytes, right.bytes, left.size - sizeof *a);
}

static bool is_untyped(uint32_t type) {
  return type == ABI(MPI_BYTE) || type == ABI(MPI_PACKED);
}

enum signature_match signature_compare(struct signature left, struct signature right,
                                       struct signature_difference *difference) {
  uint64_t end = signature_bytes(left) < signature_bytes(right) ? signature_bytes(left) : signature_bytes(right);
  if (!end || have_same_unit(left, right)) return SIGNATURE_AGREES;
  enum signature_match match = SIGNATURE_AGREES;
  uint64_t offset = 0;
  for (int runs = 0; runs < MOST_UNTYPED_RUNS && offset < end; runs++) {
    offset = next_difference(left, right, offset, end);
    if (offset == end) break;
    struct position a = locate(left, offset), b = locate(right, offset);
    bool typed = !is_untyped(a.type) && !is_untyped(b.type);
    bool packed = a.type == ABI(MPI_PACKED) || b.type == ABI(MPI_PACKED);
    if (typed || (!packed && match == SIGNATURE_AGREES)) {
      if (difference) *difference = (struct signature_difference){a.element, a.type, b.type};
      if (typed) return SIGNATURE_DIFFERS;
      match = SIGNATURE_UNTYPED;
    }
    offset += is_untyped(a.type) ? a.run : b.run;
  }
  return match;
}

static void print_term(const struct term *terms, const struct term *term, bool outermost, int *budget, FILE *out) {
  --*budget;
  if (term->count != 1 || outermost) fprintf(out, "%" PRIu64 " x ", term->count);
  if (!term->length) {
    fputs(handle_name(term->first), out);
    return;
  }
  fputc('(', out);
  for (uint32_t i = 0; i < term->length; i++) {
    if (i) fputs(", ", out);
    if (*budget <= 0) {
      fputs("...", out);
      break;
    }
    print_term(terms, &terms[term->first + i], false, budget, out);
  }
  fputc(')', out);
}

void signature_print(struct signature signature, FILE *out) {
  int budget = MOST_PRINTED_TERMS;
  if (signature_bytes(signature))
    print_term(signature.bytes, whole(signature), true, &budget, out);
  else
    fputs("no data", out);
}
