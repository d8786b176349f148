// Images against a plain array.
#include "random.h"
#include "support/image.h"

enum { SIZE = 20000, WRITES = 500 };

// Far from 0, and across the boundary of a large subtree.
static const uint64_t BASE = ((uint64_t)1 << 45) - SIZE / 2;

static void holds_what_was_written_and_equal_contents_are_one_image(void **state) {
  (void)state;
  uint64_t seed = 1;
  struct images images;
  images_init(&images);
  static char expected[SIZE], before[SIZE], found[SIZE];
  uint32_t image = 0;
  for (int i = 0; i < WRITES; i++) {
    uint32_t offset = below(&seed, SIZE), size = below(&seed, i % 2 ? SIZE - offset : (SIZE - offset) / 100 + 1);
    uint32_t former = image, erases = !below(&seed, 4);
    memcpy(before, expected, SIZE);
    for (uint32_t j = 0; j < size; j++) expected[offset + j] = (char)(erases ? 0 : below(&seed, 3));
    image = image_write(&images, image, BASE + offset, erases ? NULL : expected + offset, size);

    image_read(&images, image, BASE, found, SIZE);
    assert_memory_equal(found, expected, SIZE);
    image_read(&images, former, BASE, found, SIZE);
    assert_memory_equal(found, before, SIZE);
    assert_int_equal(image, image_write(&images, 0, BASE, expected, SIZE));
  }
  assert_int_equal(image_write(&images, image, BASE, NULL, SIZE), 0);
  images_free(&images);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(holds_what_was_written_and_equal_contents_are_one_image)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
