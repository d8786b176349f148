// Sets of texts against sets of numbers: a text over "ab" is a binary number with a leading 1.
#include "random.h"
#include "search/texts.h"

enum { LONGEST = 9, NUMBERS = 2 << LONGEST, SETS = 400 };

struct set {
  uint32_t id;
  int longest;
  bool members[NUMBERS];
};

static void tick_off(void *members, struct bytes text) {
  size_t number = 1;
  for (size_t i = text.size; i--;) number = 2 * number + (((const char *)text.bytes)[i] == 'b');
  assert_true(((bool *)members)[number]);
  ((bool *)members)[number] = false;
}

static void assert_holds(const struct texts *texts, struct set set) {
  int count = 0;
  for (int i = 0; i < NUMBERS; i++) count += set.members[i];
  assert_int_equal((int)texts_count(texts, set.id), count);
  texts_list(texts, set.id, SIZE_MAX, tick_off, set.members);
  for (int i = 0; i < NUMBERS; i++) assert_false(set.members[i]);
}

static struct set prepend(struct texts *texts, struct store *store, const struct set *set, int length, uint32_t bits) {
  char piece[LONGEST];
  for (int i = 0; i < length; i++) piece[i] = bits >> i & 1 ? 'b' : 'a';
  struct set result = {texts_prepend(texts, intern_add(&store->fields, piece, (size_t)length), set->id),
                       .longest = set->longest + length};
  for (uint32_t i = 0; i < NUMBERS; i++)
    if (set->members[i]) result.members[i << length | bits] = true;
  return result;
}

static struct set unite(struct texts *texts, const struct set *left, const struct set *right) {
  struct set result = {texts_unite(texts, left->id, right->id),
                       .longest = left->longest > right->longest ? left->longest : right->longest};
  for (int i = 0; i < NUMBERS; i++) result.members[i] = left->members[i] || right->members[i];
  return result;
}

static void texts_count_once_however_they_were_cut(void **state) {
  (void)state;
  static struct set sets[SETS] = {{0}, {TEXTS_NOTHING_PRINTED, 0, {[1] = true}}};
  for (uint64_t run = 0; run < 20; run++) {
    uint64_t seed = run;
    struct store store;
    struct texts texts;
    store_init(&store);
    texts_init(&texts, &store);
    for (uint32_t i = 2; i < SETS; i++) {
      const struct set *some = &sets[below(&seed, i)], *other = &sets[below(&seed, i)];
      int length = (int)below(&seed, 4);
      bool grows = some->longest + length <= LONGEST && below(&seed, 2);
      sets[i] = grows ? prepend(&texts, &store, some, length, below(&seed, 1U << length)) : unite(&texts, some, other);
      assert_holds(&texts, sets[i]);
    }
    texts_free(&texts);
    store_free(&store);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(texts_count_once_however_they_were_cut)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
