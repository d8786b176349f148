// However the dives take turns and share, each state is taken once.
#include "random.h"
#include "search/strategies/dives.h"

enum { STATES = 50000 };

static void take_each_state_once(void **state) {
  (void)state;
  for (uint64_t first_seed = 0; first_seed < 8; first_seed++) {
    uint64_t seed = first_seed;
    struct dives dives = {0};
    uint8_t *times = alloc_zeroed(STATES, 1);
    bool used[DIVES] = {0};
    uint32_t added = 0;
    dives_add(&dives, (struct pending){added++, 0});
    for (struct pending next; dives_take(&dives, &next); dives_turn(&dives, below(&seed, 2))) {
      times[next.state]++;
      used[dives.current] = true;
      for (uint32_t left = below(&seed, 4) + !dives.pending; left && added < STATES; left--)
        dives_add(&dives, (struct pending){added++, next.depth + 1});
      dives.spread = added > first_seed * STATES / 10;
    }
    for (size_t i = 0; i < STATES; i++) assert_int_equal(times[i], 1);
    assert_null(memchr(used, false, sizeof used));
    free(times);
    dives_free(&dives);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(take_each_state_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
