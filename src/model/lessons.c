#include "model/lessons.h"

#include "model/foresight.h"

union lesson_words {
  struct lesson lesson;
  uint32_t words[sizeof(struct lesson) / sizeof(uint32_t)];
};

struct lessons *lessons_new(void) {
  struct lessons *lessons = alloc_zeroed(1, sizeof *lessons);
  tuples_init(&lessons->known, sizeof(struct lesson) / sizeof(uint32_t));
  return lessons;
}

void lessons_free(struct lessons *lessons) {
  tuples_free(&lessons->known);
  free(lessons->keys.items);
  free(lessons);
}

static struct lesson lesson_at(const struct lessons *lessons, size_t index) {
  struct lesson lesson;
  memcpy(&lesson, tuples_get(&lessons->known, (uint32_t)index), sizeof lesson);
  return lesson;
}

void model_adopt(struct model *model) {
  struct lessons *lessons = model->lessons;
  model->has_facts = model->has_windows = model->has_assumed = model->has_sights = false;
  for (; lessons->adopted < lessons->known.count; lessons->adopted++)
    lessons->kinds |= 1U << lesson_at(lessons, lessons->adopted).kind;
}

bool lessons_have(const struct model *model, struct lesson lesson) {
  return lessons_any(model, lesson.kind) &&
         tuples_find(&model->lessons->known, (union lesson_words){lesson}.words) < model->lessons->adopted;
}

void lessons_learn(struct model *model, struct lesson lesson) {
  if (!foresight_is_on(model)) tuples_add(&model->lessons->known, (union lesson_words){lesson}.words);
}

struct lesson lesson_of_stack(struct model *model, enum lesson_kind kind, uint32_t stack) {
  array_extend(&model->lessons->keys, (size_t)stack + 1);
  uint32_t *key = &model->lessons->keys.items[stack];
  if (!*key) {
    struct bytes frames = store_field(model->store, stack);
    *key = places_key(model->ranks->places, frames.bytes, frames.size / sizeof(uint64_t)) | 1;
  }
  return (struct lesson){.kind = kind, .key = *key};
}

bool model_has_learnt(const struct model *model) {
  return model->lessons->adopted < model->lessons->known.count;
}

json_t *model_lessons(const struct model *model) {
  json_t *all = json_array();
  for (size_t i = 0; i < model->lessons->adopted; i++) {
    struct lesson lesson = lesson_at(model->lessons, i);
    json_array_append_new(all, json_pack("[iiII]", lesson.kind, lesson.rank, lesson.key, lesson.size));
  }
  return all;
}

bool model_adopt_lessons(struct model *model, const json_t *lessons) {
  for (size_t i = 0; i < json_array_size(lessons); i++) {
    struct lesson lesson;
    if (json_unpack(json_array_get(lessons, i), "[iiII]", &lesson.kind, &lesson.rank, &lesson.key, &lesson.size) ||
        lesson.kind > LESSON_UNFILLED)
      return false;
    lessons_learn(model, lesson);
  }
  model_adopt(model);
  return json_is_array(lessons);
}
