// The tool's store of pages and its trees, against plain arrays; and each version of its wide loops against the others.
#include "base/base.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <cmocka.h>

#include "snapshot/tree.h"

enum { CONTENTS = 3000, SLOTS = 600, TREES = 40, LONGEST = 1300 };

static struct channel settings = {.self_check = true};
struct channel *channel = &settings;

size_t base_capacity(size_t wanted, size_t item_size, enum space_share share) {
  (void)wanted, (void)item_size, (void)share;
  return 1 << 15;
}

void *base_reserve(Addr start, size_t size) {
  return mmap((void *)start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

long base_syscall(long number, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f) {
  (void)number, (void)a, (void)b, (void)c, (void)d, (void)e, (void)f;
  return 0;
}

void base_fail(const char *format, ...) {
  base_break(format, __FILE__, __LINE__);
}

void base_break(const char *condition, const char *file, int line) {
  print_error("%s:%d: %s\n", file, line, condition);
  abort();
}

static size_t draw(size_t limit) {
  static uint64_t count;
  return scramble(++count) % limit;
}

static struct page *page_of(uint32_t content, bool are_many) {
  uint32_t words[PAGE_BYTES / sizeof content] = {content, [PAGE_BYTES / sizeof content - 1] = content};
  struct page *page;
  pages_intern_several((const void *[]){words}, 1, are_many, &page);
  assert_memory_equal(page->bytes, words, PAGE_BYTES);
  return page;
}

static void compare_tree(const struct tree *tree, const uint32_t contents[SLOTS]) {
  for (size_t i = 0; i < SLOTS; i++) {
    struct page *page = contents[i] ? page_of(contents[i], false) : NULL;
    assert_ptr_equal(tree_get(tree, i), page);
    if (page) pages_release(page);
  }
}

static void trees_keep_their_pages_and_leave_none(void **state) {
  (void)state;
  static struct tree trees[TREES];
  static uint32_t contents[TREES][SLOTS];
  for (int round = 0; round < 3000; round++) {
    size_t from = draw(TREES), to = draw(TREES);
    struct tree copy = trees[from];
    tree_retain(copy);
    (draw(4) ? tree_release_soon : tree_release)(trees[to]);
    trees[to] = copy;
    memmove(contents[to], contents[from], sizeof *contents);
    for (size_t changes = draw(draw(20) ? 4 : SLOTS), slot; changes--;) {
      contents[to][slot = draw(SLOTS)] = (uint32_t)draw(CONTENTS);
      tree_set(&trees[to], slot, contents[to][slot] ? page_of(contents[to][slot], draw(2)) : NULL);
    }
    tree_carry_on();
    if (round % 10 == 0) compare_tree(&trees[from], contents[from]);
  }
  for (size_t i = 0; i < TREES; i++) tree_release_soon(trees[i]);
  for (int level = 0; level < 6; level++) tree_carry_on();
  assert_int_equal(tree_memory(), 0);
  for (uint32_t content = 1; content < CONTENTS; content++) assert_int_equal(page_of(content, false)->references, 1);
}

static void try_size(const struct wide *wide, size_t size) {
  static uint8_t one[LONGEST + 2], other[LONGEST + 2];
  size_t place = 1 + draw(size);
  memset(other, 9, sizeof other);
  for (size_t i = 0; i < sizeof one; i++) one[i] = (uint8_t)draw(128);
  assert_true(wide->hash(one + 1, size) == wide_sse2.hash(one + 1, size));
  if (size < WIDE_BYTES) return;
  wide->copy(other + 1, one + 1, size);
  assert_true(!memcmp(one + 1, other + 1, size) && wide->equal(one + 1, other + 1, size));
  assert_int_equal(wide->find(one + 1, 128, size), size);
  one[place] |= 128;
  assert_true(!wide->equal(one + 1, other + 1, size) && wide->find(one + 1, 128, size) < place);
  wide->fill(other + 1, 7, size);
  for (size_t i = 0; i < sizeof other; i++) assert_int_equal(other[i], i && i <= size ? 7 : 9);
}

static void all_widths_agree(void **state) {
  (void)state;
  for (size_t size = 1; size <= LONGEST; size++) {
    try_size(&wide_sse2, size);
    if (__builtin_cpu_supports("avx2")) try_size(&wide_avx2, size);
    if (__builtin_cpu_supports("avx512bw")) try_size(&wide_avx512, size);
  }
}

int main(void) {
  bytes_init();
  pages_init();
  tree_init();
  const struct CMUnitTest tests[] = {cmocka_unit_test(trees_keep_their_pages_and_leave_none),
                                     cmocka_unit_test(all_widths_agree)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
