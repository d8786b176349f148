#include "model/former.h"

#include "model/lessons.h"

enum { FORMER_FIELD = 3 };

static bool leaves_some(const struct model *model, uint32_t receive, uint64_t size) {
  const struct receive_head *head = record_head(model->store, receive);
  return head->sets_aside && size < head->capacity;
}

uint32_t former_post(struct model *model, uint32_t receive) {
  if (!leaves_some(model, receive, 0) || !model->options.reduces || lessons_cover(model, LESSON_UNFILLED, receive))
    return receive;
  struct intern *records = &model->store->records;
  return intern_add_words(records, intern_words(records, receive).items, RECORD_HEADER_WORDS + FORMER_FIELD);
}

void former_fill(struct model *model, uint32_t receive, uint64_t size) {
  if (!leaves_some(model, receive, size) || record_field(model->store, receive, FORMER_FIELD)) return;
  lessons_note(model, LESSON_UNFILLED, receive);
  model->halted = true;
}

void former_give_back(struct model *model, uint32_t receive, uint64_t size) {
  if (!leaves_some(model, receive, size)) return;
  struct bytes former = record_bytes(model->store, receive, FORMER_FIELD);
  reply_add(&model->reply, (const char *)former.bytes + size, former.size - size);
}
