// Compressed signatures compare as their expansions do.
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "protocol/basic_types.h"
#include "protocol/signature.h"

enum { MOST_TERMS = 64, MOST_ELEMENTS = 1 << 14, ROUNDS = 20000 };

struct sample {
  struct term terms[MOST_TERMS];
  uint32_t count;
};

static struct term basic_term(uint32_t type, uint64_t count) {
  return (struct term){count, basic_type(type)->width, .elements = 1, .first = type};
}

// Mostly one type, so that differences come late.
static struct term random_term(struct sample *sample, int depth, unsigned *seed) {
  uint64_t count = 1 + rand_r(seed) % 3;
  if (!depth || rand_r(seed) % 4 == 0) return basic_term(rand_r(seed) % 8 ? ABI(MPI_INT) : ABI(MPI_DOUBLE), count);
  struct term members[3];
  uint32_t length = 2 + rand_r(seed) % 2;
  for (uint32_t i = 0; i < length; i++) members[i] = random_term(sample, depth - 1, seed);
  for (uint32_t i = 0; i < length; i++) sample->terms[sample->count++] = members[i];
  struct term group = signature_group(sample->terms, sample->count - length, length);
  group.count = count;
  return group;
}

static size_t expand(const struct sample *sample, struct term term, uint32_t *elements, size_t count) {
  for (uint64_t repeat = 0; repeat < term.count; repeat++) {
    if (!term.length) elements[count++] = term.first;
    for (uint32_t i = 0; i < term.length; i++) count = expand(sample, sample->terms[term.first + i], elements, count);
  }
  return count;
}

static struct signature finish(struct sample *sample, struct term whole) {
  sample->terms[sample->count++] = whole;
  return (struct signature){sample->terms, sample->count * sizeof whole};
}

static void finds_the_first_difference(void **state) {
  (void)state;
  static uint32_t elements[2][MOST_ELEMENTS];
  unsigned seed = 1, agreements = 0;
  for (int round = 0; round < ROUNDS; round++) {
    struct sample samples[2] = {0};
    struct signature signatures[2];
    size_t shortest = SIZE_MAX, same = 0;
    for (int side = 0; side < 2; side++) {
      struct term whole = random_term(&samples[side], 3, &seed);
      signatures[side] = finish(&samples[side], whole);
      size_t count = expand(&samples[side], whole, elements[side], 0);
      if (count < shortest) shortest = count;
    }
    while (same < shortest && elements[0][same] == elements[1][same]) same++;
    struct signature_difference difference;
    assert_int_equal(signature_compare(signatures[0], signatures[1], &difference),
                     same == shortest ? SIGNATURE_AGREES : SIGNATURE_DIFFERS);
    agreements += same == shortest;
    if (same == shortest) continue;
    assert_int_equal(difference.element, same);
    assert_int_equal(difference.left, elements[0][same]);
    assert_int_equal(difference.right, elements[1][same]);
  }
  assert_in_range(agreements, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

// A trillion pairs of an int and a double, against an int, one pair fewer the other way round, and a float.
static void compares_without_expanding(void **state) {
  (void)state;
  const uint64_t pairs = UINT64_C(1) << 40;
  struct sample left = {{basic_term(ABI(MPI_INT), 1), basic_term(ABI(MPI_DOUBLE), 1)}, 2};
  struct term whole = signature_group(left.terms, 0, 2);
  whole.count = pairs;
  struct sample right = {{left.terms[1], left.terms[0], left.terms[0], {0}, basic_term(ABI(MPI_FLOAT), 1)}, 5};
  right.terms[3] = signature_group(right.terms, 0, 2);
  right.terms[3].count = pairs - 1;
  struct signature_difference difference;
  assert_int_equal(
      signature_compare(finish(&left, whole), finish(&right, signature_group(right.terms, 2, 3)), &difference),
      SIGNATURE_DIFFERS);
  assert_int_equal(difference.element, 2 * pairs - 1);
}

static struct term random_untyped_term(struct sample *sample, unsigned *seed) {
  static const MPI_Datatype types[] = {MPI_BYTE, MPI_BYTE, MPI_BYTE, MPI_PACKED,
                                       MPI_CHAR, MPI_CHAR, MPI_CHAR, MPI_INT8_T};
  struct term whole = random_term(sample, 3, seed);
  sample->terms[sample->count] = whole;
  for (struct term *term = sample->terms; term <= sample->terms + sample->count; term++) {
    uint64_t count = term->count;
    *term = term->length ? signature_group(sample->terms, term->first, term->length)
                         : basic_term(ABI(types[rand_r(seed) % 8]), 1);
    term->count = count;
  }
  return sample->terms[sample->count];
}

static enum signature_match compare_expansions(const uint32_t *left, const uint32_t *right, size_t count, size_t *at) {
  enum signature_match match = SIGNATURE_AGREES;
  for (size_t i = 0; i < count; i++) {
    if (left[i] == right[i] || left[i] == ABI(MPI_PACKED) || right[i] == ABI(MPI_PACKED)) continue;
    bool typed = left[i] != ABI(MPI_BYTE) && right[i] != ABI(MPI_BYTE);
    if (typed || match == SIGNATURE_AGREES) *at = i;
    if (typed) return SIGNATURE_DIFFERS;
    match = SIGNATURE_UNTYPED;
  }
  return match;
}

static void skips_untyped_bytes(void **state) {
  (void)state;
  static uint32_t elements[2][MOST_ELEMENTS];
  unsigned seed = 2, agreeing = 0, differing = 0;
  for (int round = 0; round < ROUNDS; round++) {
    struct sample samples[2] = {0};
    struct signature signatures[2];
    size_t shortest = SIZE_MAX, at = 0;
    for (int side = 0; side < 2; side++) {
      struct term whole = random_untyped_term(&samples[side], &seed);
      signatures[side] = finish(&samples[side], whole);
      size_t count = expand(&samples[side], whole, elements[side], 0);
      if (count < shortest) shortest = count;
    }
    struct signature_difference difference = {0};
    enum signature_match match = compare_expansions(elements[0], elements[1], shortest, &at);
    assert_int_equal(signature_compare(signatures[0], signatures[1], &difference), match);
    assert_int_equal(difference.element, at);
    agreeing += match == SIGNATURE_AGREES;
    differing += match == SIGNATURE_DIFFERS;
  }
  assert_true(agreeing > ROUNDS / 20 && differing > ROUNDS / 20 && ROUNDS - agreeing - differing > ROUNDS / 20);
}

// Pairs of a byte and a char and then an int, against chars and then a float.
static void finds_a_difference_after_many_untyped_runs(void **state) {
  (void)state;
  const uint64_t pairs = 100000;
  struct sample left = {{basic_term(ABI(MPI_BYTE), 1), basic_term(ABI(MPI_CHAR), 1), {0}, basic_term(ABI(MPI_INT), 1)},
                        4};
  left.terms[2] = signature_group(left.terms, 0, 2);
  left.terms[2].count = pairs;
  struct sample right = {{basic_term(ABI(MPI_CHAR), 2 * pairs), basic_term(ABI(MPI_FLOAT), 1)}, 2};
  struct signature_difference difference;
  assert_int_equal(signature_compare(finish(&left, signature_group(left.terms, 2, 2)),
                                     finish(&right, signature_group(right.terms, 0, 2)), &difference),
                   SIGNATURE_DIFFERS);
  assert_int_equal(difference.element, 2 * pairs);
}

// An int and a double were packed. A message of the int alone suits a receive of ints, and one of both doesn't.
static void compares_what_was_packed(void **state) {
  (void)state;
  struct sample packed = {{basic_term(ABI(MPI_INT), 1), basic_term(ABI(MPI_DOUBLE), 1)}, 2}, ints = {0}, chars = {0};
  finish(&packed, signature_group(packed.terms, 0, 2));
  struct signature sent = finish(&packed, basic_term(ABI(MPI_PACKED), sizeof(int)));
  struct signature wanted = finish(&ints, basic_term(ABI(MPI_INT), 3));
  assert_int_equal(signature_compare(sent, wanted, NULL), SIGNATURE_AGREES);
  packed.terms[packed.count - 1].count += sizeof(double);
  assert_int_equal(signature_compare(sent, wanted, NULL), SIGNATURE_DIFFERS);
  assert_int_equal(signature_compare(sent, finish(&chars, basic_term(ABI(MPI_CHAR), 12)), NULL), SIGNATURE_AGREES);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_first_difference),
                                     cmocka_unit_test(compares_without_expanding),
                                     cmocka_unit_test(skips_untyped_bytes), cmocka_unit_test(compares_what_was_packed),
                                     cmocka_unit_test(finds_a_difference_after_many_untyped_runs)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
