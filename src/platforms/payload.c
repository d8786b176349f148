#include "platforms/payload.h"

#include <math.h>

#include "protocol/basic_types.h"
#include "protocol/signature.h"
#include "support/invariant.h"

enum { SEND_SIGNATURE = 1, WILD_INTEGER = 1 << 24, LONG_DOUBLE_BYTES = 10 };
static const double WILD_REAL = 1e15;

struct walk {
  const struct term *terms;
  const char *first, *second;
  uint64_t element;
  struct payload_difference difference;
};

#define READ(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))

static bool is_wild_integer(int64_t value) {
  return value < -WILD_INTEGER || value > WILD_INTEGER;
}

// Whether the number counts, and differs. Sets `wild` in any case.
static bool differs(enum representation representation, const char *first, const char *second, bool *wild) {
  *wild = true;
  switch (representation) {
  case AS_U8:
  case AS_U16:
  case AS_I8:
  case AS_I16: return false;
  case AS_U32:
  case AS_I32: *wild = is_wild_integer(READ(int32_t, first)); return memcmp(first, second, 4) != 0;
  case AS_U64:
  case AS_I64: *wild = is_wild_integer(READ(int64_t, first)); return memcmp(first, second, 8) != 0;
  case AS_F32: *wild = !(fabsf(READ(float, first)) < WILD_REAL); return memcmp(first, second, 4) != 0;
  case AS_F64: *wild = !(fabs(READ(double, first)) < WILD_REAL); return memcmp(first, second, 8) != 0;
  case AS_F80: return memcmp(first, second, LONG_DOUBLE_BYTES) != 0;
  case AS_I128:
  case AS_F128: return memcmp(first, second, 16) != 0;
  }
  UNREACHABLE();
}

static void compare_element(struct walk *walk, const struct basic_type *type) {
  size_t parts = type->family == FAMILY_COMPLEX ? 2 : 1;
  for (size_t at = 0; at < type->width && type->family != FAMILY_PAIR; at += type->width / parts) {
    bool wild;
    if (!differs(type->representation, walk->first + at, walk->second + at, &wild)) continue;
    if (!walk->difference.found) walk->difference.element = walk->element;
    walk->difference.found = true;
    walk->difference.wild |= wild;
  }
}

static void pass(struct walk *walk, const struct term *term) {
  walk->first += term->bytes;
  walk->second += term->bytes;
  walk->element += term->elements;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the datatype
static void compare_term(struct walk *walk, const struct term *term) {
  for (uint64_t i = 0; term->bytes && i < term->count && !walk->difference.wild; i++) {
    if (term->length && memcmp(walk->first, walk->second, term->bytes) != 0) {
      for (uint32_t j = 0; j < term->length; j++) compare_term(walk, &walk->terms[term->first + j]);
      continue;
    }
    if (!term->length) compare_element(walk, basic_type(term->first));
    pass(walk, term);
  }
}

struct payload_difference payload_compare(const struct store *store, uint32_t first, uint32_t second) {
  enum record_kind kind = record_kind(store, first);
  struct walk walk = {0};
  size_t count = kind == RECORD_SEND || kind == RECORD_JOIN ? record_field_count(store, first) : 0;
  for (size_t i = kind == RECORD_SEND ? SEND_SIGNATURE : JOIN_BLOCKS; i + 1 < count; i += 2) {
    struct bytes terms = record_bytes(store, first, i), one = record_bytes(store, first, i + 1);
    if (record_field(store, first, i) != record_field(store, second, i) || !one.size ||
        record_field(store, first, i + 1) == record_field(store, second, i + 1))
      continue;
    struct bytes other = record_bytes(store, second, i + 1);
    assert(one.size == other.size && one.size == signature_bytes((struct signature){terms.bytes, terms.size}));
    walk = (struct walk){terms.bytes, one.bytes, other.bytes, .difference = walk.difference};
    compare_term(&walk, &walk.terms[terms.size / sizeof(struct term) - 1]);
  }
  return walk.difference;
}
