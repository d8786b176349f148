#include "model/services/routines.h"

#include "model/messages/aside.h"
#include "model/messages/matching.h"
#include "model/polling/loops.h"
#include "protocol/names.h"

static void add_bytes(const void *bytes, size_t size, words *out) {
  size_t at = out->count;
  array_extend(out, at + size / sizeof(uint32_t));
  memcpy(out->items + at, bytes, size);
}

static void add_operation(const struct cursor *cursor, uint32_t record, const void *head, size_t size, words *out) {
  add_bytes(head, size, out);
  bool is_send = record_kind(cursor->store, record) == RECORD_SEND;
  for (size_t i = 1; i < record_field_count(cursor->store, record); i++) {
    struct name name = is_send && i == SEND_DATA ? name_of_number(send_size(cursor, record))
                                                 : names_field(cursor->store, record_field(cursor->store, record, i));
    add_bytes(&name, sizeof name, out);
  }
  array_push(out, UINT32_MAX);
}

bool routines_leave(const struct cursor *cursor, uint32_t send) {
  return cursor->model->options.rules.answer_slots && send_head(cursor, send)->slot >= FIRST_ANSWER_SLOT;
}

// The other modes are judged by what their rank knows at the time.
static bool add_send(const struct cursor *cursor, uint32_t send, words *slots, words *out) {
  struct send_head head = *send_head(cursor, send);
  if (!routines_leave(cursor, send)) {
    array_push(slots, head.slot);
    head.slot = 0;
  }
  add_operation(cursor, send, &head, sizeof head, out);
  return head.mode == SEND_STANDARD || head.mode == SEND_SYNCHRONOUS;
}

static void add_receive(const struct cursor *cursor, uint32_t receive, words *slots, words *out) {
  struct receive_head head = *receive_head(cursor, receive);
  array_push(slots, head.slot);
  head.slot = 0;
  add_operation(cursor, aside_post(cursor, receive), &head, sizeof head, out);
}

static bool add_wait(const struct cursor *cursor, uint32_t wait, words *slots, words *out) {
  struct word_list awaited = record_words(cursor->store, wait, 1);
  const struct wait_head *head = record_head(cursor->store, wait);
  for (size_t i = 0; i < awaited.count; i++) {
    size_t before = slots->count;
    for (size_t at = before; at--;) {
      if (slots->items[at] != awaited.items[i]) continue;
      array_push(out, (uint32_t)at);
      array_remove(slots, at);
    }
    if (slots->count == before) return false;
    array_push(out, UINT32_MAX);
  }
  return !head->poll && (head->mode == WAIT_ALL || awaited.count == 1);
}

static bool add_effect(const struct cursor *cursor, uint32_t record, words *slots, words *out) {
  enum record_kind kind = record_kind(cursor->store, record);
  if ((kind == RECORD_WAIT || kind == RECORD_PROBE) && loops_poll_flags(cursor, record)) {
    array_push(out, UINT32_MAX);
    return !slots->count;
  }
  array_push(out, kind);
  if (kind == RECORD_SEND) return add_send(cursor, record, slots, out);
  if (kind == RECORD_WAIT) return add_wait(cursor, record, slots, out);
  if (kind == RECORD_RECEIVE) add_receive(cursor, record, slots, out);
  return kind == RECORD_RECEIVE;
}

uint32_t routines_describe(const struct cursor *cursor, struct step step, words *slots) {
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  words out = {0};
  bool allowed = true;
  for (size_t i = 0; allowed && i < effects.count; i++)
    allowed = add_effect(cursor, effect_record(effects.items[i]), slots, &out);
  uint32_t id = allowed ? intern_add_words(&cursor->model->lists, out.items, out.count) : 0;
  free(out.items);
  return id;
}
