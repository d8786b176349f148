#include "model/state/lessons.h"

enum { LESSON_KIND, LESSON_KEY, LESSON_WORDS };

_Static_assert(LESSON_TOPICS + TOPICS <= LESSON_WIDE, "each kind of lesson has its own number");

struct lessons *lessons_new(void) {
  struct lessons *lessons = alloc_zeroed(1, sizeof *lessons);
  tuples_init(&lessons->known, LESSON_WORDS);
  return lessons;
}

void lessons_free(struct lessons *lessons) {
  tuples_free(&lessons->known);
  free(lessons->keys.items);
  free(lessons);
}

// It is the same in every run of the executable. If two stacks share one, a lesson only covers more than it must.
static uint32_t key_of(const struct cursor *cursor, uint32_t stack) {
  words *keys = &cursor->model->lessons->keys;
  array_extend(keys, (size_t)stack + 1);
  if (!keys->items[stack]) {
    struct bytes frames = store_field(cursor->store, stack);
    keys->items[stack] = places_key(cursor->model->places, frames.bytes, frames.size / sizeof(uint64_t)) | 1;
  }
  return keys->items[stack];
}

static bool is_adopted(const struct lessons *lessons, enum lesson_kind kind, uint32_t key) {
  return tuples_find(&lessons->known, (uint32_t[LESSON_WORDS]){kind, key}) < lessons->adopted;
}

bool lessons_have(const struct cursor *cursor, enum lesson_kind kind, uint32_t stack) {
  return is_adopted(cursor->model->lessons, kind, key_of(cursor, stack));
}

static void learn(struct cursor *cursor, enum lesson_kind kind, uint32_t key) {
  struct lessons *lessons = cursor->model->lessons;
  if (cursor->role == CURSOR_SEARCHES)
    tuples_add(&lessons->known, (uint32_t[LESSON_WORDS]){kind, key});
  else if (!is_adopted(lessons, kind, key))
    cursor->has_new_lesson = true;
}

void lessons_learn(struct cursor *cursor, enum lesson_kind kind) {
  learn(cursor, kind, 0);
}

void lessons_learn_at(struct cursor *cursor, enum lesson_kind kind, uint32_t stack) {
  learn(cursor, kind, key_of(cursor, stack));
}

bool lessons_learn_topic(struct cursor *cursor, enum topic topic, uint32_t key) {
  learn(cursor, LESSON_TOPICS + topic, key);
  return !is_adopted(cursor->model->lessons, LESSON_TOPICS + topic, key);
}

void lessons_tell(struct cursor *cursor, enum topic topic) {
  const struct lessons *lessons = cursor->model->lessons;
  for (uint32_t i = 0; i < lessons->adopted; i++) {
    const uint32_t *lesson = tuples_get(&lessons->known, i);
    if (lesson[LESSON_KIND] == LESSON_TOPICS + topic) reply_add(&cursor->reply, &lesson[LESSON_KEY], sizeof *lesson);
  }
}

void lessons_adopt(struct lessons *lessons) {
  for (; lessons->adopted < lessons->known.count; lessons->adopted++)
    lessons->kinds |= 1U << tuples_get(&lessons->known, (uint32_t)lessons->adopted)[LESSON_KIND];
}

void lessons_pack(const struct lessons *lessons, struct packer *packer) {
  pack_words(packer, lessons->known.data.items, lessons->known.count * LESSON_WORDS);
}

void lessons_unpack(struct lessons *lessons, struct unpacker *unpacker) {
  struct word_list all = unpack_words(unpacker);
  for (size_t i = 0; i < all.count; i += LESSON_WORDS) tuples_add(&lessons->known, all.items + i);
}

// A stored lesson is its kind, 0, its key and 0.
json_t *lessons_write(const struct lessons *lessons) {
  json_t *stored = json_array();
  for (uint32_t i = 0; i < lessons->adopted; i++) {
    const uint32_t *lesson = tuples_get(&lessons->known, i);
    json_array_append_new(stored, json_pack("[iiIi]", lesson[LESSON_KIND], 0, (json_int_t)lesson[LESSON_KEY], 0));
  }
  return stored;
}

static bool is_kind(int number) {
  switch ((enum lesson_kind)number) {
  case LESSON_CANCELLED:
  case LESSON_LATE_SENDER:
  case LESSON_READY_SENDS:
  case LESSON_CONTENDED:
  case LESSON_SHARED_FILE:
  case LESSON_UNFILLED:
  case LESSON_FREED_SEND:
  case LESSON_FIRST_COME:
  case LESSON_TRIED_LOCKS:
  case LESSON_UNORDERED_FILE:
  case LESSON_SHARED_POINTER:
  case LESSON_WIDE:
  case LESSON_ORDER_MATTERS:
  case LESSON_TOPICS:
  case LESSON_FREED_RECEIVES: return true;
  }
  return number > LESSON_TOPICS && number < LESSON_TOPICS + TOPICS;
}

bool lessons_read(struct lessons *lessons, const json_t *stored) {
  for (size_t i = 0; i < json_array_size(stored); i++) {
    int kind;
    json_int_t key, unused;
    if (json_unpack(json_array_get(stored, i), "[iIII!]", &kind, &unused, &key, &unused) || !is_kind(kind) || key < 0 ||
        key > UINT32_MAX)
      return false;
    tuples_add(&lessons->known, (uint32_t[LESSON_WORDS]){(uint32_t)kind, (uint32_t)key});
  }
  lessons_adopt(lessons);
  return json_is_array(stored);
}
