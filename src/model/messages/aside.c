#include "model/messages/aside.h"

#include "model/messages/matching.h"
#include "model/state/lessons.h"

static bool leaves_some(const struct cursor *cursor, uint32_t receive, uint64_t size) {
  const struct receive_head *head = receive_head(cursor, receive);
  return head->sets_aside && size < head->capacity;
}

uint32_t aside_post(const struct cursor *cursor, uint32_t receive) {
  if (!leaves_some(cursor, receive, 0) || !cursor->model->options.reduces ||
      lessons_cover(cursor, LESSON_UNFILLED, receive))
    return receive;
  struct intern *records = &cursor->store->records;
  return intern_add_words(records, intern_words(records, receive).items, RECORD_HEADER_WORDS + RECEIVE_ASIDE);
}

void aside_fill(struct cursor *cursor, uint32_t receive, uint64_t size) {
  if (!leaves_some(cursor, receive, size) || record_field(cursor->store, receive, RECEIVE_ASIDE)) return;
  assert(!lessons_cover(cursor, LESSON_UNFILLED, receive));
  lessons_note(cursor, LESSON_UNFILLED, receive);
  cursor->halted = true;
}

void aside_give_back(struct cursor *cursor, uint32_t receive, uint64_t size) {
  if (!leaves_some(cursor, receive, size)) return;
  struct bytes aside = record_bytes(cursor->store, receive, RECEIVE_ASIDE);
  assert(aside.size == receive_head(cursor, receive)->capacity);
  reply_add(&cursor->reply, (const char *)aside.bytes + size, aside.size - size);
}
