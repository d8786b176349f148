#include "mpi/calls/object.h"

#include <string.h>

#include "mpi/calls/edition.h"
#include "mpi/calls/entry.h"

enum { FIRST_PLACES = 16, WORD_BITS = 64, MOST_PLACES = HANDLE_MARKED };

// Small tables need no allocation, whose address would depend on the schedule.
static struct table {
  struct object *first[FIRST_PLACES], **more;
  uint32_t capacity; // of `more`, which is followed by a bit for each of its places, set if that is taken
  uint32_t end, lowest_free, count;
} tables[HANDLE_KINDS];

static struct object **cell(struct table *table, uint32_t place) {
  return place < FIRST_PLACES ? &table->first[place] : &table->more[place - FIRST_PLACES];
}

static uint64_t *taken_bits(const struct table *table) {
  return (uint64_t *)(table->more + table->capacity);
}

static void grow(struct table *table) {
  struct table old = *table;
  table->capacity = old.capacity ? 2 * old.capacity : WORD_BITS;
  table->more = allocate(table->capacity + table->capacity / WORD_BITS, sizeof(uint64_t));
  if (!old.more) return;
  memcpy(table->more, old.more, old.capacity * sizeof *old.more);
  memcpy(taken_bits(table), taken_bits(&old), old.capacity / CHAR_BIT);
  guest_free(old.more);
}

static void set_cell(struct table *table, uint32_t place, struct object *object) {
  assert(!*cell(table, place) != !object);
  *cell(table, place) = object;
  if (place < FIRST_PLACES) return;
  place -= FIRST_PLACES;
  taken_bits(table)[place / WORD_BITS] ^= UINT64_C(1) << place % WORD_BITS;
}

// There is one below the table's end, and none below this place.
static uint32_t next_free(const struct table *table, uint32_t place) {
  for (; place < FIRST_PLACES; place++)
    if (!table->first[place]) return place;
  const uint64_t *bits = taken_bits(table), *word = bits + (place - FIRST_PLACES) / WORD_BITS;
  while (*word == UINT64_MAX) word++;
  return FIRST_PLACES + (word - bits) * WORD_BITS + __builtin_ctzll(~*word);
}

static uint32_t occupy(struct table *table, struct object *object) {
  uint32_t place = table->lowest_free;
  if (place == MOST_PLACES) entry_undecided("the program holds more than 8 million handles of one kind");
  if (place == FIRST_PLACES + table->capacity) grow(table);
  if (place == table->end) table->end++;
  set_cell(table, place, object);
  table->lowest_free = ++table->count == table->end ? table->end : next_free(table, place);
  return place;
}

// Leaves the lowest free place as it is, which lies below.
static uint32_t occupy_from(struct table *table, struct object *object, uint32_t place) {
  while (place < table->end && *cell(table, place)) place++;
  while (place >= FIRST_PLACES + table->capacity) grow(table);
  if (place >= table->end) table->end = place + 1;
  set_cell(table, place, object);
  table->count++;
  return place;
}

static void vacate(struct table *table, uint32_t place) {
  set_cell(table, place, NULL);
  table->count--;
  if (place < table->lowest_free) table->lowest_free = place;
  while (table->end && !*cell(table, table->end - 1)) table->end--;
  if (table->end || !table->more) return;
  guest_free(table->more);
  table->more = NULL;
  table->capacity = 0;
}

static intptr_t first_handle(enum handle_kind kind) {
  return FIRST_HANDLE + ((intptr_t)kind << HANDLE_INDEX_BITS);
}

void *object_new(enum handle_kind kind, size_t size, void (*clear)(void *)) {
  struct object *object = allocate(1, size);
  object->kind = kind;
  object->references = 1;
  object->clear = clear;
  return object;
}

void *object_retain(void *pointer) {
  struct object *object = pointer;
  if (!object || object->permanent) return object;
  assert(object->references);
  if (!++object->references) entry_undecided("the program holds 2^32 references to one MPI object");
  return object;
}

void object_release(void *pointer) {
  struct object *object = pointer;
  if (!object || object->permanent) return;
  assert(object->references > object->copies);
  if (--object->references) return;
  if (object->clear) object->clear(object);
  guest_free(object);
}

// The mark is made of what the object keeps anyway, so it parts no states. A count of the place's uses would.
static uint32_t index_of(struct object *object, uint32_t place) {
  const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
  if (!object->creator) object->mark = ((object->mark * mixer >> 17) + entry_stack()) * mixer >> 32;
  if (place >= MARKED_PLACES || !edition_marks_handles()) return place;
  return HANDLE_MARKED | object->mark * MARKED_PLACES % HANDLE_MARKED | place;
}

void *object_hand_out(void *object) {
  return object_hand_out_from(object, 0);
}

void *object_hand_out_from(void *pointer, uint32_t floor) {
  struct object *object = pointer;
  struct table *table = &tables[object->kind];
  if (!object->permanent && !object->copies++) {
    uint32_t place = floor > table->lowest_free ? occupy_from(table, object, floor) : occupy(table, object);
    object->handle = first_handle(object->kind) + index_of(object, place);
    object->creator = entry_name();
    object->stack = entry_stack();
  }
  return (void *)object->handle;
}

void object_withdraw(void *pointer) {
  struct object *object = pointer;
  assert(object->permanent || object->copies);
  if (!object->permanent && !--object->copies) {
    vacate(&tables[object->kind], object_place(object));
    object->handle = 0;
  }
  object_release(object);
}

void *object_find(enum handle_kind kind, const void *handle) {
  uint32_t place = handle_place((uintptr_t)handle);
  struct object *object = place < tables[kind].end ? *cell(&tables[kind], place) : NULL;
  return object && object->handle == (intptr_t)handle && !object->hidden ? object : NULL;
}

uint32_t object_places(enum handle_kind kind) {
  return tables[kind].end;
}

void *object_at(enum handle_kind kind, uint32_t place) {
  assert(place < tables[kind].end);
  return *cell(&tables[kind], place);
}

uint32_t object_place(const void *object) {
  return handle_place(((const struct object *)object)->handle);
}
