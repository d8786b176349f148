// A set of spans answers as a list does, and has one shape for the same members.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "mpi/calls/spans.h"

enum { SPANS = 200, ROUNDS = 20000, ADDRESSES = 1000 };

static bool is_even(const struct span *span, const void *context) {
  (void)context;
  return span->number % 2 == 0;
}

static void make_spans(struct span *spans, unsigned seed) {
  for (size_t i = 0; i < SPANS; i++) {
    uintptr_t first = rand_r(&seed) % ADDRESSES;
    spans[i] = (struct span){first, first + 1 + rand_r(&seed) % (i % 20 ? 5 : 100), .number = i};
  }
}

static void finds_the_lowest_that_overlaps(void **state) {
  (void)state;
  struct span spans[SPANS], *root = NULL;
  bool present[SPANS] = {0};
  unsigned seed = 1, hits = 0;
  make_spans(spans, seed);
  for (int round = 0; round < ROUNDS; round++) {
    size_t changed = rand_r(&seed) % SPANS;
    if (present[changed])
      spans_remove(&root, &spans[changed]);
    else
      spans_insert(&root, &spans[changed]);
    present[changed] = !present[changed];
    uintptr_t first = rand_r(&seed) % ADDRESSES, end = first + 1 + rand_r(&seed) % 5;
    const struct span *lowest = NULL;
    for (const struct span *span = spans; span < spans + SPANS; span += 2)
      if (present[span->number] && span->first < end && first < span->end && (!lowest || span->first < lowest->first))
        lowest = span;
    assert_ptr_equal(spans_find(root, first, end, is_even, NULL), lowest);
    hits += lowest != NULL;
  }
  assert_in_range(hits, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

static uint64_t number_of(const struct span *span) {
  return span ? span->number : SPANS;
}

static void has_one_shape(void **state) {
  (void)state;
  struct span forwards[SPANS], backwards[SPANS], *roots[2] = {0};
  make_spans(forwards, 2);
  make_spans(backwards, 2);
  for (size_t i = 0; i < SPANS; i++) spans_insert(&roots[1], &backwards[SPANS - 1 - i]);
  for (size_t i = 0; i < SPANS; i++)
    if (i % 3)
      spans_insert(&roots[0], &forwards[i]);
    else
      spans_remove(&roots[1], &backwards[i]);
  for (size_t i = 0; i < SPANS; i++)
    for (int side = 0; i % 3 && side < 2; side++)
      assert_int_equal(number_of(forwards[i].children[side]), number_of(backwards[i].children[side]));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_lowest_that_overlaps), cmocka_unit_test(has_one_shape)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
