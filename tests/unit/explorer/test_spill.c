// A spilling array keeps its items, wherever they lie.
#include <signal.h>
#include <sys/resource.h>

#include "random.h"
#include "support/spill.h"

enum { ITEMS = 3 << 20, MEGABYTE = 1 << 20 };

// Says whether they ended in a file.
static bool fill_and_compare(void) {
  SPILLING_ARRAY(uint32_t) array = {0};
  uint64_t seed = 1;
  for (size_t i = 0; i < ITEMS; i++) spill_push(&array, below(&seed, UINT32_MAX));
  spill_extend(&array, (size_t)2 * ITEMS);
  size_t wrong = 0;
  seed = 1;
  for (size_t i = 0; i < array.count; i++) wrong += array.items[i] != (i < ITEMS ? below(&seed, UINT32_MAX) : 0);
  assert_int_equal(wrong, 0);
  bool spilt = array.spill.file;
  spill_free(&array);
  return spilt;
}

static void moves_to_a_file(void **state) {
  (void)state;
  assert_true(fill_and_compare());
}

static void comes_back_when_the_file_cannot_grow(void **state) {
  (void)state;
  struct rlimit former;
  getrlimit(RLIMIT_FSIZE, &former);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)7 * MEGABYTE, former.rlim_max});
  bool spilt = fill_and_compare();
  setrlimit(RLIMIT_FSIZE, &former);
  assert_false(spilt);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(moves_to_a_file),
                                     cmocka_unit_test(comes_back_when_the_file_cannot_grow)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
