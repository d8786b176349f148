#include "model/state/lookup.h"

#include "support/multimap.h"

enum { SCANS_PER_INDEX = 32 };

// The list under the key that is COVERED has the number of the last entry that the index has seen.
struct index_key {
  uint32_t purpose, rank, sender, covered;
  struct lookup_key key;
};

enum { COVERED = 1 };

struct lookups {
  struct multimap numbers;
  uint64_t scanned; // entries
  uint32_t generation;
};

struct lookups *lookups_new(void) {
  struct lookups *lookups = alloc_zeroed(1, sizeof *lookups);
  multimap_init(&lookups->numbers, sizeof(struct index_key) / sizeof(uint32_t));
  return lookups;
}

void lookups_free(struct lookups *lookups) {
  multimap_free(&lookups->numbers);
  free(lookups);
}

void lookups_forget(struct lookups *lookups) {
  lookups->scanned = 0;
  lookups->generation++;
  if (!lookups->numbers.keys.count) return;
  multimap_free(&lookups->numbers);
  multimap_init(&lookups->numbers, sizeof(struct index_key) / sizeof(uint32_t));
}

uint32_t lookups_generation(const struct lookups *lookups) {
  return lookups->generation;
}

bool lookups_have_been_paid(struct lookups *lookups, size_t count) {
  lookups->scanned += count;
  return lookups->scanned > SCANS_PER_INDEX * count;
}

static uint32_t number_of(const struct lookup *lookup, size_t index) {
  if (lookup->number_at == NONE) return (uint32_t)index + 1;
  return *(const uint32_t *)((const char *)lookup->entries + index * lookup->size + lookup->number_at);
}

// The first entry whose number is at least this one.
static size_t index_from(const struct lookup *lookup, uint32_t number) {
  size_t low = 0, high = lookup->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (number_of(lookup, middle) < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static size_t place_from(const word_deque *numbers, uint32_t number) {
  return index_from(&(struct lookup){.entries = numbers->items, numbers->count, sizeof(uint32_t), .number_at = 0},
                    number);
}

static word_deque *numbers_under(const struct cursor *cursor, const struct lookup *lookup, uint32_t covered,
                                 struct lookup_key key) {
  union {
    struct index_key key;
    uint32_t words[sizeof(struct index_key) / sizeof(uint32_t)];
  } whole = {{lookup->purpose, (uint32_t)lookup->rank, (uint32_t)lookup->sender, covered, key}};
  return multimap_at(&cursor->lookups->numbers, whole.words);
}

static void catch_up(const struct cursor *cursor, const struct lookup *lookup) {
  word_deque *covered = numbers_under(cursor, lookup, COVERED, (struct lookup_key){0});
  if (!covered->count) deque_push(covered, 0);
  size_t first = index_from(lookup, covered->items[0] + 1);
  if (first < lookup->count) covered->items[0] = number_of(lookup, lookup->count - 1);
  for (size_t index = first; index < lookup->count; index++) {
    assert(!index || number_of(lookup, index - 1) < number_of(lookup, index));
    struct lookup_key key;
    if (!lookup->key_of(cursor, (const char *)lookup->entries + index * lookup->size, &key)) continue;
    word_deque *numbers = numbers_under(cursor, lookup, 0, key);
    deque_push(numbers, number_of(lookup, index));
  }
}

// NONE if the entry has gone, or has lost the key.
static size_t find_number(const struct cursor *cursor, const struct lookup *lookup, struct lookup_key key,
                          uint32_t number) {
  size_t index = index_from(lookup, number);
  return index < lookup->count && number_of(lookup, index) == number && lookup_has_key(cursor, lookup, index, key)
             ? index
             : NONE;
}

// The first and the last of them are still there.
static const word_deque *numbers_with(const struct cursor *cursor, const struct lookup *lookup, struct lookup_key key) {
  catch_up(cursor, lookup);
  word_deque *numbers = numbers_under(cursor, lookup, 0, key);
  while (numbers->count && find_number(cursor, lookup, key, numbers->items[0]) == NONE) deque_remove(numbers, 0);
  while (numbers->count && find_number(cursor, lookup, key, numbers->items[numbers->count - 1]) == NONE)
    numbers->count--;
  return numbers;
}

size_t lookup_in_index(const struct cursor *cursor, const struct lookup *lookup, struct lookup_key key, size_t from) {
  if (from >= lookup->count) return NONE;
  const word_deque *numbers = numbers_with(cursor, lookup, key);
  size_t found = NONE;
  for (size_t at = place_from(numbers, number_of(lookup, from)); found == NONE && at < numbers->count; at++)
    found = find_number(cursor, lookup, key, numbers->items[at]);
  assert(!cursor->model->options.self_check || found == lookup_scan(cursor, lookup, key, from));
  return found;
}

static size_t scan_back(const struct cursor *cursor, const struct lookup *lookup, struct lookup_key key) {
  for (size_t index = lookup->count; index--;)
    if (lookup_has_key(cursor, lookup, index, key)) return index;
  return NONE;
}

size_t lookup_last(const struct cursor *cursor, struct lookup lookup, struct lookup_key key) {
  if (!lookup_uses_index(cursor, lookup.count)) return scan_back(cursor, &lookup, key);
  const word_deque *numbers = numbers_with(cursor, &lookup, key);
  size_t found = numbers->count ? index_from(&lookup, numbers->items[numbers->count - 1]) : NONE;
  assert(!cursor->model->options.self_check || found == scan_back(cursor, &lookup, key));
  return found;
}

static size_t scan_to_nth(const struct cursor *cursor, const struct lookup *lookup, struct lookup_key key,
                          size_t ordinal) {
  size_t index = lookup_scan(cursor, lookup, key, 0);
  while (index != NONE && ordinal--) index = lookup_scan(cursor, lookup, key, index + 1);
  return index;
}

size_t lookup_nth(const struct cursor *cursor, struct lookup lookup, struct lookup_key key, size_t ordinal) {
  if (!lookup_uses_index(cursor, lookup.count)) return scan_to_nth(cursor, &lookup, key, ordinal);
  const word_deque *numbers = numbers_with(cursor, &lookup, key);
  size_t found = ordinal < numbers->count ? find_number(cursor, &lookup, key, numbers->items[ordinal]) : NONE;
  assert(!cursor->model->options.self_check || found == scan_to_nth(cursor, &lookup, key, ordinal));
  return found;
}

size_t lookup_ordinal(const struct cursor *cursor, struct lookup lookup, struct lookup_key key, size_t index) {
  if (lookup_uses_index(cursor, lookup.count))
    return place_from(numbers_with(cursor, &lookup, key), number_of(&lookup, index));
  size_t ordinal = 0;
  for (size_t earlier = 0; earlier < index; earlier++) ordinal += lookup_has_key(cursor, &lookup, earlier, key);
  return ordinal;
}

static bool record_of_request(const struct cursor *cursor, const void *entry, struct lookup_key *key) {
  const struct request *request = entry;
  (void)cursor;
  *key = (struct lookup_key){{request->record}};
  return !request->complete;
}

struct request *lookup_open_request(const struct cursor *cursor, int rank, uint32_t record) {
  const request_list *requests = &view(cursor, rank)->requests;
  size_t index = lookup_first(cursor, LOOKUP(REQUESTS_BY_RECORD, rank, requests, record_of_request),
                              (struct lookup_key){{record}}, 0);
  assert(index != NONE);
  return &requests->items[index];
}

static bool slot_of_request(const struct cursor *cursor, const void *entry, struct lookup_key *key) {
  const struct request *request = entry;
  (void)cursor;
  *key = (struct lookup_key){{request->slot}};
  return !request->freed;
}

size_t lookup_slot(const struct cursor *cursor, int rank, uint32_t slot, size_t from) {
  return lookup_first(cursor, LOOKUP(REQUESTS_BY_SLOT, rank, &view(cursor, rank)->requests, slot_of_request),
                      (struct lookup_key){{slot}}, from);
}
