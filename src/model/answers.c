#include "model/answers.h"

#include "model/collectives.h"
#include "model/delivery.h"
#include "model/files.h"
#include "model/former.h"
#include "model/narration.h"
#include "model/order.h"
#include "model/regions.h"
#include "model/spin.h"
#include "model/waits.h"
#include "model/windows.h"

// An item of waits->reported is the position in the call plus 1, or 0 for a released receive, above a request's index.
#define NO_REQUEST UINT32_MAX

static uint64_t reported_item(size_t position, size_t request) {
  return (uint64_t)(position + 1) << 32 | request;
}

static int compare_items(const void *left, const void *right) {
  uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
  return (first > second) - (first < second);
}

static void list_reported(struct model *model, int rank, bool from_wait) {
  struct waits *waits = model->waits;
  const entries *requests = view(model, rank, REQUESTS);
  waits->reported.count = 0;
  for (size_t i = 0; i < requests->count; i++) {
    const struct entry *request = &requests->items[i];
    size_t position = from_wait ? waits_position(waits, request) : NONE;
    bool arrived =
        request->flags & RELEASED && request->flags & COMPLETE && call_kind(model, rank) != RECORD_WINDOW_POLL;
    if (position == NONE ? arrived : waits->awaited.items[position].chosen)
      array_push(&waits->reported, reported_item(position, i));
  }
  for (size_t i = 0; from_wait && waits->local && i < waits->slots.count; i++)
    if (waits->slots.items[i] == NO_SLOT && waits->awaited.items[i].chosen)
      array_push(&waits->reported, reported_item(i, NO_REQUEST));
  if (waits->reported.count > 1) qsort(waits->reported.items, waits->reported.count, sizeof(uint64_t), compare_items);
}

static void note_assumption(struct model *model, int rank, uint32_t record) {
  order_renew(model, rank, (struct entry){record, .kind = FACT_ASSUMED});
}

// Has the rank learn what the request tells it. A freed receive tells nothing, since no call waits for it.
static void retire(struct model *model, int rank, struct entry *request) {
  if (request->kind >= REQUEST_ACCESS) {
    windows_retire(model, rank, request);
  } else if (!(request->flags & COMPLETE)) {
    if (request->kind == REQUEST_SEND) messages_unlink(model, rank, request);
    if (request->kind == REQUEST_JOIN) collectives_leave(model, rank, request);
    if (request->kind == REQUEST_DRAIN) delivery_drain(model, rank, request);
  }
  if (!(request->flags & RELEASED)) order_learn(model, rank, request->clock);
  if (request->flags & HOLDS_ROOM)
    order_add(model, rank, (struct entry){request->result, .kind = FACT_RECEIVED, .peer = request->peer});
  if (request->flags & ASSUMED) note_assumption(model, rank, request->record);
}

// Epochs come last, since they pass on what the rank has learnt from the others.
static void retire_reported(struct model *model, int rank, bool epochs) {
  struct entry *requests = edit(model, rank, REQUESTS)->items;
  array_each(item, &model->waits->reported) {
    uint32_t index = (uint32_t)*item;
    if (index != NO_REQUEST && (requests[index].kind == REQUEST_EPOCH) == epochs) retire(model, rank, &requests[index]);
  }
}

static struct completion describe_message(const struct model *model, uint32_t send, int sender) {
  const struct send_head *head = record_head(model->store, send);
  return (struct completion){.source = sender, .tag = head->tag, .size = record_bytes(model->store, send, 2).size};
}

static void add_receive(struct model *model, uint32_t index, const struct entry *request) {
  struct completion completion = {.flags = COMPLETION_CANCELLED};
  if (!(request->flags & CANCELLED)) completion = describe_message(model, request->result, request->peer);
  uint64_t capacity = ((const struct receive_head *)record_head(model->store, request->record))->capacity;
  if (completion.size > capacity) {
    completion.size = capacity;
    completion.flags |= COMPLETION_TRUNCATED;
  }
  if (request->flags & RELEASED) completion.flags |= COMPLETION_RELEASED;
  completion.index = request->flags & RELEASED ? request->slot : index;
  reply_add(&model->reply, &completion, sizeof completion);
  if (completion.size) reply_add_field(&model->reply, record_field(model->store, request->result, 2), completion.size);
  former_give_back(model, request->record, completion.size);
}

static void add_completion(struct model *model, uint32_t index, const struct entry *request) {
  if (request->kind == REQUEST_RECEIVE) {
    add_receive(model, index, request);
    return;
  }
  struct word_list data = {&request->result, request->kind == REQUEST_ACCESS};
  if (request->kind == REQUEST_JOIN) data = intern_words(&model->lists, request->result);
  struct completion completion = {index, .flags = request->flags & CANCELLED ? COMPLETION_CANCELLED : 0};
  for (size_t i = 0; i < data.count; i++) completion.size += store_field(model->store, data.items[i]).size;
  reply_add(&model->reply, &completion, sizeof completion);
  for (size_t i = 0; i < data.count; i++)
    reply_add_field(&model->reply, data.items[i], store_field(model->store, data.items[i]).size);
}

static struct completion find_message(struct model *model, int rank, size_t index) {
  const struct entry *message = &view(model, rank, INBOX)->items[index];
  uint32_t slot = ((const struct probe_head *)record_head(model->store, model->rank[rank].call))->slot;
  order_learn(model, rank, message->clock);
  if (slot != NO_SLOT) {
    struct entry *claimed = &edit_inbox(model, rank, message->peer)->items[index];
    claimed->flags |= CLAIMED;
    claimed->slot = slot;
  }
  return describe_message(model, message->record, message->peer);
}

static void add_reported(struct model *model, entries *requests) {
  array_each(item, &model->waits->reported) {
    struct entry none = {0}, *request = (uint32_t)*item == NO_REQUEST ? &none : &requests->items[(uint32_t)*item];
    add_completion(model, (uint32_t)(*item >> 32) - 1, request);
    request->record = 0;
  }
  entries_sweep(requests);
}

static void answer_mpi(struct model *model, const struct transition *answer, enum record_kind kind) {
  int rank = answer->rank;
  bool yes = answer->kind == TRANSITION_ANSWER, found = yes && kind == RECORD_PROBE;
  if (yes && kind == RECORD_WAIT) waits_choose(model, answer);
  if (model->observer.trace) narration_answer(model, answer);
  list_reported(model, rank, yes && kind == RECORD_WAIT);
  entries *requests = edit(model, rank, REQUESTS);
  retire_reported(model, rank, false);
  if (model->has_windows) retire_reported(model, rank, true);
  struct completion probed = found ? find_message(model, rank, answer->first) : (struct completion){0};
  if (answer->flags & TRANSITION_ASSUMES) note_assumption(model, rank, model->rank[rank].call);
  bool news = yes && kind == RECORD_WINDOW_POLL && spin_read_news(model, rank);
  if (news || (yes && kind != RECORD_WINDOW_POLL)) model->rank[rank].lists[POLLS].count = 0;

  struct reply_head head = {yes && kind != RECORD_WINDOW_POLL, 0, (uint32_t)model->waits->reported.count + found,
                            yes ? 0 : answer->first};
  reply_add(&model->reply, &head, sizeof head);
  if (model->has_windows) {
    head.patches = regions_add_patches(model, rank);
    memcpy(model->reply.words.items + 1, &head, sizeof head);
  }
  add_reported(model, requests);
  if (found) reply_add(&model->reply, &probed, sizeof probed);
}

uint32_t answers_give(struct model *model, const struct transition *answer) {
  enum record_kind kind = call_kind(model, answer->rank);
  model->reply.words.count = 0;
  if (kind == RECORD_START) {
    reply_add(&model->reply, &(struct start_reply){answer->rank, model->size}, sizeof(struct start_reply));
    reply_add(&model->reply, model->options.input.bytes, model->options.input.size);
  } else if (kind == RECORD_FILE) {
    files_answer(model, answer->rank);
  } else if (kind != RECORD_PAUSE) {
    answer_mpi(model, answer, kind);
  }
  return ranks_reply(model->ranks, &model->reply);
}
