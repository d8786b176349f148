// A deque holds what a plain array does, whatever is inserted and removed.
#include "random.h"
#include "support/deque.h"

static void holds_what_an_array_does(void **state) {
  (void)state;
  uint64_t seed = 1;
  DEQUE(uint32_t) deque = {0};
  words array = {0};
  for (uint32_t i = 0; i < 20000; i++) {
    size_t at = below(&seed, 2) ? below(&seed, array.count + 1) : below(&seed, 2) * array.count;
    if (below(&seed, 100) < (i / 2000 % 2 ? 55 : 75)) {
      deque_insert(&deque, at, i);
      array_insert(&array, at, i);
    } else {
      size_t count = below(&seed, array.count - at < 4 ? array.count - at + 1 : 5);
      deque_remove_range(&deque, at, at + count);
      while (count--) array_remove(&array, at);
    }
    assert_int_equal(deque.count, array.count);
    assert_true(!array.count || memcmp(deque.items, array.items, array.count * sizeof *array.items) == 0);
  }
  deque_free(&deque);
  free(array.items);
}

static void a_queue_stays_small(void **state) {
  (void)state;
  DEQUE(uint32_t) deque = {0};
  for (uint32_t i = 0; i < 100000; i++) {
    deque_push(&deque, i);
    if (deque.count > 100) deque_remove(&deque, 0);
  }
  assert_int_equal(deque.items[0], 100000 - 100);
  assert_true(deque.block.size <= 300 * sizeof *deque.items);
  deque_free(&deque);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(holds_what_an_array_does), cmocka_unit_test(a_queue_stays_small)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
