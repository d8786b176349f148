// Compares signatures without expanding them, however differently they are grouped.
//
// A signature is read as a string that has, for each packed byte, the basic type to which it belongs. A polynomial hash
// of any prefix follows from the terms along one path, so bisection finds the first byte at which two strings differ.
// Untyped bytes match anything, which no hash shows: from the first of them, both strings are read run by run.
#include "protocol/signature.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "protocol/basic_types.h"
#include "protocol/functions.h"
#include "support/invariant.h"

#define PRIME ((UINT64_C(1) << 61) - 1)
#define BASE UINT64_C(0x0b3c5d7e91a2f467)

enum { MOST_PRINTED_TERMS = 8 };

static uint64_t least(uint64_t left, uint64_t right) {
  return left < right ? left : right;
}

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
    if (term->depth >= group.depth) group.depth = term->depth + 1;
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

// Of all bytes up to and including the one at this offset.
static uint64_t hash_through(struct signature signature, uint64_t offset) {
  struct digest digest = EMPTY;
  const struct term *term = whole(signature);
  while (term->length || offset >= term_bytes(term)) {
    bool passed = offset >= term_bytes(term);
    uint64_t units = passed ? term->count : offset / term->bytes;
    digest = concatenate(digest, digest_units(term, units));
    offset -= units * term->bytes;
    term = passed ? term + 1 : (const struct term *)signature.bytes + term->first;
  }
  return concatenate(digest, repeat((struct digest){term->first, BASE}, offset + 1)).hash;
}

// The length of the longest common prefix, up to `end`.
static uint64_t common_prefix(struct signature left, struct signature right, uint64_t end) {
  if (hash_through(left, end - 1) == hash_through(right, end - 1)) return end;
  uint64_t same = 0;
  while (end - same > 1) {
    uint64_t middle = same + (end - same) / 2;
    *(hash_through(left, middle - 1) == hash_through(right, middle - 1) ? &same : &end) = middle;
  }
  return same;
}

static bool have_same_unit(struct signature left, struct signature right) {
  const struct term *a = whole(left), *b = whole(right);
  return left.size == right.size && a->first == b->first && a->length == b->length &&
         !memcmp(left.bytes, right.bytes, left.size - sizeof *a);
}

// A term, and how far a reader has come in it.
struct level {
  const struct term *term;
  uint64_t offset, elements_before;
};

// Stands at one byte of a signature. Its levels lead from the whole to the term of that byte's basic type.
struct reader {
  const struct term *terms;
  struct level *top, *bottom;
};

// Goes down from the bottom level, whose offset lies within its term, to a basic type.
static void descend(struct reader *reader) {
  for (struct level *level = reader->bottom; level->term->length; level = ++reader->bottom) {
    const struct term *term = level->term;
    struct level next = {reader->terms + term->first, level->offset % term->bytes,
                         level->elements_before + level->offset / term->bytes * term->elements};
    for (; next.offset >= term_bytes(next.term); next.term++) {
      next.offset -= term_bytes(next.term);
      next.elements_before += next.term->count * next.term->elements;
    }
    level[1] = next;
  }
}

// Stays within a stretch for as long as it can, so reading one through costs no more than its length.
static void advance(struct reader *reader, uint64_t bytes) {
  for (struct level *level = reader->top; level <= reader->bottom; level++) level->offset += bytes;
  for (struct level *level = reader->bottom; level->offset >= term_bytes(level->term); level = reader->bottom) {
    assert(level > reader->top);
    const struct term *group = level[-1].term;
    if (level->term + 1 == reader->terms + group->first + group->length) {
      reader->bottom--;
      continue;
    }
    level->offset -= term_bytes(level->term);
    level->elements_before += level->term->count * level->term->elements;
    level->term++;
  }
  descend(reader);
}

static struct reader start_reader(struct signature_place place, struct level *levels) {
  struct reader reader = {place.terms, levels, levels};
  *levels = (struct level){place.term, place.offset, 0};
  descend(&reader);
  return reader;
}

static uint64_t rest_of_run(const struct reader *reader) {
  return term_bytes(reader->bottom->term) - reader->bottom->offset;
}

// Whether the rest of the run can't change the result, whatever it meets.
static bool is_settled(uint32_t type, enum signature_match match) {
  return type == ABI(MPI_PACKED) || (type == ABI(MPI_BYTE) && match == SIGNATURE_UNTYPED);
}

// Of two that aren't the same.
static enum signature_match compare_types(uint32_t left, uint32_t right) {
  if (left == ABI(MPI_BYTE) || right == ABI(MPI_BYTE)) return SIGNATURE_UNTYPED;
  return basic_types_are_synonyms(left, right) ? SIGNATURE_SYNONYMS : SIGNATURE_DIFFERS;
}

static enum signature_match compare_runs(struct reader *left, struct reader *right, uint64_t bytes,
                                         struct signature_difference *difference) {
  for (enum signature_match match = SIGNATURE_AGREES;;) {
    const struct level *at = left->bottom;
    uint32_t a = at->term->first, b = right->bottom->term->first;
    if (a != b && !is_settled(a, match) && !is_settled(b, match)) {
      enum signature_match own = compare_types(a, b);
      if (own != SIGNATURE_SYNONYMS || match == SIGNATURE_AGREES) {
        *difference = (struct signature_difference){at->elements_before + at->offset / at->term->bytes, a, b};
        match = own;
      }
      if (match == SIGNATURE_DIFFERS) return match;
    }
    uint64_t step = least(rest_of_run(left), rest_of_run(right));
    if (is_settled(a, match)) step = rest_of_run(left);
    if (is_settled(b, match) && rest_of_run(right) > step) step = rest_of_run(right);
    if (step >= bytes) return match;
    bytes -= step;
    advance(left, step);
    advance(right, step);
  }
}

enum signature_match signature_compare_from(struct signature_place left, struct signature_place right, uint64_t bytes,
                                            struct signature_difference *difference) {
  assert(bytes && left.offset + bytes <= term_bytes(left.term) && right.offset + bytes <= term_bytes(right.term));
  struct level left_levels[left.term->depth + 1], right_levels[right.term->depth + 1];
  struct reader readers[] = {start_reader(left, left_levels), start_reader(right, right_levels)};
  return compare_runs(&readers[0], &readers[1], bytes, difference);
}

// Each repeats its unit, so after a common multiple of the two the same pairs of types come again.
static uint64_t common_period(struct signature left, struct signature right) {
  uint64_t divisor = whole(left)->bytes, period;
  for (uint64_t other = whole(right)->bytes, rest; other; divisor = other, other = rest) rest = divisor % other;
  return __builtin_mul_overflow(whole(left)->bytes / divisor, whole(right)->bytes, &period) ? UINT64_MAX : period;
}

static enum signature_match compare(struct signature left, struct signature right, uint64_t end,
                                    struct signature_difference *difference) {
  end = least(end, least(signature_bytes(left), signature_bytes(right)));
  if (!end || have_same_unit(left, right)) return SIGNATURE_AGREES;
  end = least(end, common_period(left, right));
  uint64_t same = common_prefix(left, right, end);
  if (same == end) return SIGNATURE_AGREES;
  return signature_compare_from((struct signature_place){left.bytes, whole(left), same},
                                (struct signature_place){right.bytes, whole(right), same}, end - same, difference);
}

static bool is_packed(struct signature signature) {
  return signature.size && !whole(signature)->length && whole(signature)->first == ABI(MPI_PACKED);
}

// Programs also move packed data as characters or bytes, which says nothing about it.
struct signature signature_contents(struct signature signature) {
  if (is_packed(signature)) return (struct signature){signature.bytes, signature.size - sizeof(struct term)};
  return signature.size && whole(signature)->bytes == 1 ? (struct signature){0} : signature;
}

enum signature_match signature_compare(struct signature left, struct signature right,
                                       struct signature_difference *difference) {
  struct signature_difference unwanted;
  if (!difference) difference = &unwanted;
  uint64_t end = least(signature_bytes(left), signature_bytes(right));
  if (!is_packed(left) && !is_packed(right)) return compare(left, right, end, difference);
  bool differs = compare(signature_contents(left), signature_contents(right), end, difference) == SIGNATURE_DIFFERS;
  return differs ? SIGNATURE_DIFFERS : SIGNATURE_AGREES;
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
