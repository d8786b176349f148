#include "mpi/standalone/alone.h"

#include "mpi/standalone/disk.h"
#include "mpi/standalone/exposure.h"
#include "mpi/standalone/failure.h"
#include "mpi/standalone/joins.h"
#include "mpi/standalone/mailbox.h"
#include "mpi/standalone/patience.h"
#include "support/invariant.h"

static struct reply_head *head_of(struct record *reply) {
  return (struct reply_head *)reply->bytes;
}

static void add_completion(struct record *reply, struct completion completion) {
  head_of(reply)->completions++;
  record_append(reply, &completion, sizeof completion);
}

// Frees them too.
static void add_operations(struct record *reply, struct operation *first, uint32_t position) {
  for (struct operation *operation = first, *next; operation; operation = next) {
    next = operation->next;
    operation->completion.index = operation->freed ? operation->slot : position;
    if (operation->freed) operation->completion.flags |= COMPLETION_RELEASED;
    add_completion(reply, operation->completion);
    if (operation->data) record_append(reply, operation->data->bytes, operation->data->size);
    if (operation->kind == RECORD_SEND) mailbox_part_with(operation);
    operations_free(operation);
  }
}

static struct record *begin_reply(const struct record *call, bool yes) {
  struct record *reply = record_new(call->kind, call->function);
  record_add_field(reply);
  record_append(reply, &(struct reply_head){.yes = yes}, sizeof(struct reply_head));
  add_operations(reply, operations_take_abandoned(), 0);
  return reply;
}

static struct record *say_no(const struct record *call) {
  patience_try(call->function);
  return begin_reply(call, false);
}

static noreturn void fail_to_wait(const struct record *wait, const struct operation *open) {
  const char *cause = open->kind == RECORD_RECEIVE ? "no matching message has been sent"
                      : open->kind == RECORD_SEND  ? "no matching receive has been posted"
                                                   : "the rank has not made the matching call on the window";
  if (open->function == wait->function)
    failure_mistake(FINDING_DEADLOCK, "%s can never return: %s, and there is no other rank.", wait->function, cause);
  failure_mistake(FINDING_DEADLOCK, "%s can never complete the request of %s: %s, and there is no other rank.",
                  wait->function, open->function, cause);
}

static struct record *answer_wait(const struct record *wait) {
  const struct wait_head *head = record_first(wait);
  struct guest_field field = record_field_at(wait, 1);
  const uint32_t *slots = field.bytes;
  size_t count = field.size / sizeof *slots, ready = 0;
  const struct operation *open = NULL;
  for (size_t i = 0; i < count && !(ready && head->mode == WAIT_ANY); i++) {
    ready += !operations_open_in(slots[i]);
    if (!open) open = operations_open_in(slots[i]);
  }
  if (open && (head->mode == WAIT_ALL || !ready)) {
    if (!head->poll) fail_to_wait(wait, open);
    return say_no(wait);
  }
  struct record *reply = begin_reply(wait, true);
  for (uint32_t i = 0; ready; i++) {
    if (operations_open_in(slots[i])) continue;
    if (slots[i] == NO_SLOT) add_completion(reply, (struct completion){.index = i});
    add_operations(reply, operations_take(slots[i]), i);
    ready--;
  }
  return reply;
}

// The library also probes, in no context, when it waits for a request that only the program can complete.
static struct record *answer_probe(const struct record *probe) {
  const struct probe_head *head = record_first(probe);
  struct completion found;
  if (mailbox_probe(head, &found)) {
    struct record *reply = begin_reply(probe, true);
    add_completion(reply, found);
    return reply;
  }
  if (head->poll) return say_no(probe);
  failure_mistake(FINDING_DEADLOCK, "%s can never return: %s.", probe->function,
                  head->context ? "no matching message has been sent, and there is no other rank"
                                : "only a later call of this rank could complete the request");
}

static uint32_t slot_of(const struct record *record) {
  return *(const uint32_t *)record_first(record);
}

static void cancel(uint32_t slot) {
  for (struct operation *operation = operations_in(slot); operation; operation = operation->next)
    mailbox_cancel(operation);
}

// A send has given its data away, and so is over for its rank.
static void release(uint32_t slot, bool keeps_slot) {
  for (struct operation *operation = operations_take(slot), *next; operation; operation = next) {
    next = operation->next;
    if (operation->kind == RECORD_SEND) {
      mailbox_part_with(operation);
      operation->complete = true;
    }
    if (operation->kind == RECORD_RECEIVE || keeps_slot)
      operations_abandon(operation);
    else
      operations_free(operation);
  }
}

// Warnings, and errors whose code the program gets, are for a check to tell.
static void judge(const struct record *finding) {
  const struct finding_head *head = record_first(finding);
  struct guest_field message = record_field_at(finding, 1);
  if (failure_is_error(head->kind) && !head->returned)
    failure_mistake(head->kind, "%.*s", (int)message.size, (const char *)message.bytes);
}

bool alone_needs(enum record_kind kind) {
  return kind != RECORD_SITE && kind != RECORD_BUFFER && kind != RECORD_BOUND && kind != RECORD_OCCUPY;
}

static struct record *dispatch(const struct record *record) {
  switch (record->kind) {
  case RECORD_WAIT: return answer_wait(record);
  case RECORD_PROBE: return answer_probe(record);
  case RECORD_WINDOW_POLL: return begin_reply(record, false);
  case RECORD_FINDING: judge(record); return NULL;
  case RECORD_JOIN: joins_perform(record); return NULL;
  case RECORD_IO: disk_perform(record); return NULL;
  case RECORD_DRAIN: mailbox_drain(record); return NULL;
  case RECORD_CANCEL: cancel(slot_of(record)); return NULL;
  case RECORD_RELEASE: release(slot_of(record), record_field_at(record, 1).size); return NULL;
  case RECORD_EXPOSE: exposure_add_region(record_first(record)); return NULL;
  case RECORD_CONCEAL: exposure_remove_region(record_first(record)); return NULL;
  case RECORD_ACCESS: exposure_access(record); return NULL;
  case RECORD_EPOCH: exposure_synchronise(record); return NULL;
  case RECORD_UNDECIDED: failure_stop(FAILED_BY_LIMIT, "%.*s", (int)record->size, record->bytes);
  case RECORD_SEND:
  case RECORD_RECEIVE: // the mailbox has these
  case RECORD_PAUSE:
  case RECORD_DEAD: // an error has ended the rank before these
  case RECORD_SITE:
  case RECORD_BUFFER:
  case RECORD_BOUND:
  case RECORD_OCCUPY: // these aren't needed
  case RECORD_TEXT:
  case RECORD_PROFILE:
  case RECORD_LEAPS:
  case RECORD_THREAD:
  case RECORD_TURN:
  case RECORD_HANDOVER:
  case RECORD_LESSON:
  case RECORD_ATOMIC:
  case RECORD_STUDY:
  case RECORD_SWITCH:
  case RECORD_TOUCH:
  case RECORD_START:
  case RECORD_FILE:
  case RECORD_EXIT: break; // and only the tool emits these
  }
  UNREACHABLE();
}

struct record *alone_act(struct record *record) {
  enum record_kind kind = record->kind;
  struct record *reply = NULL;
  if (kind == RECORD_SEND) {
    mailbox_send(record);
  } else if (kind == RECORD_RECEIVE) {
    mailbox_receive(record);
  } else {
    reply = dispatch(record);
    record_free(record);
  }
  if (!reply || head_of(reply)->yes) patience_renew();
  return reply;
}
