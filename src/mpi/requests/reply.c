#include "mpi/requests/reply.h"

#include "mpi/buffers/parcel.h"
#include "mpi/buffers/region.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/entry.h"
#include "mpi/calls/library.h"
#include "mpi/calls/sort.h"
#include "mpi/calls/threads.h"
#include "mpi/requests/choice.h"

enum { FEW_REQUESTS = 8 };

static uint32_t begin_call(bool poll) {
  region_report_losses(false);
  parcel_sweep();
  if (poll) choice_note_poll(false);
  return poll ? POLL | (guest_clock_was_read() ? POLL_READ_CLOCK : 0) : 0;
}

uint32_t reply_begin_call(bool poll) {
  choice_before_probe();
  return begin_call(poll);
}

static void take_completion(struct request *request, const struct completion *completion) {
  request->chosen = true;
  if (request->progress != POSTED) return;
  if (request->class->take) request->class->take(request, completion);
  request->completions++;
}

SIDE_PATH static void take_released(const struct completion *completion) {
  struct request *request = object_at(HANDLE_REQUEST, completion->index - 1);
  assert(request && request->object.hidden && request->progress == POSTED);
  take_completion(request, completion);
  request_free(request);
}

static bool read_reply(struct request *const *requests, size_t count, struct completion *found) {
  library_require_communication();
  entry_wait();
  struct reply_head head;
  guest_take(&head, sizeof head);
  if (head.clock_jump) guest_clock_advance(UINT64_C(1) << head.clock_jump);
  for (uint32_t i = 0; i < head.patches; i++) region_take_patch();
  for (uint32_t i = 0; i < head.completions; i++) {
    struct completion completion;
    guest_take(&completion, sizeof completion);
    choice_note_reply(&completion);
    if (completion.flags & COMPLETION_RELEASED) {
      take_released(&completion);
    } else if (found) {
      *found = completion;
      choice_note_poll(true);
    } else {
      assert(completion.index < count);
      take_completion(requests[completion.index], &completion);
    }
  }
  choice_note_reply(NULL);
  return head.yes;
}

bool reply_receive(struct completion *found) {
  return read_reply(NULL, 0, found);
}

void reply_poll_windows(void) {
  uint32_t flags = reply_begin_call(true);
  entry_record(RECORD_WINDOW_POLL, &flags, sizeof flags);
  reply_receive(NULL);
}

SIDE_PATH void reply_make_progress(void) {
  if (region_overlaps(ANY_WINDOW, 0, UINTPTR_MAX) && edition_polls_windows_in_idle_calls()) reply_poll_windows();
}

// For what only this rank could complete: a probe that nothing matches.
static bool await_nothing(bool poll) {
  struct probe_head head = {.slot = NO_SLOT, .source = library.rank, .poll = reply_begin_call(poll)};
  entry_record(RECORD_PROBE, &head, sizeof head);
  return reply_receive(NULL);
}

// The program may have listed its answers in the order in which it gave them.
SIDE_PATH static struct request *const *by_slot(struct request *const *requests, size_t count) {
  struct keyed *order = temporary(count, sizeof *order);
  for (size_t i = 0; i < count; i++) order[i] = (struct keyed){requests[i]->slot, i};
  sort_keyed(order, count);
  struct request **sorted = temporary(count, sizeof *sorted);
  for (size_t i = 0; i < count; i++) sorted[i] = requests[order[i].value];
  return sorted;
}

static bool ask(struct request *const *requests, size_t count, enum wait_mode mode, bool poll) {
  if (mode == WAIT_ALL && count > 1 && guest_rules()->answer_slots) requests = by_slot(requests, count);
  uint32_t few[FEW_REQUESTS], *slots = count <= FEW_REQUESTS ? few : temporary(count, sizeof *slots);
  for (size_t i = 0; i < count; i++) slots[i] = requests[i]->progress == POSTED ? requests[i]->slot : NO_SLOT;
  choice_before_wait(mode, poll, count);
  struct wait_head head = {mode, begin_call(poll)};
  entry_site();
  guest_record(RECORD_WAIT, (struct guest_field[]){{&head, sizeof head}, {slots, count * sizeof *slots}}, 2);
  return read_reply(requests, count, NULL);
}

void reply_collect_freed(void) {
  ask(NULL, 0, WAIT_ALL, false);
}

SIDE_PATH static bool ask_without_held(struct request *const *requests, size_t count, enum wait_mode mode, bool poll) {
  struct request **others = temporary(count, sizeof *others);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (requests[i]->progress != HELD) others[kept++] = requests[i];
  return kept && mode != WAIT_ALL ? ask(others, kept, mode, poll) : await_nothing(poll);
}

static bool needs_explorer(const struct request *request, bool poll) {
  switch (request->progress) {
  case POSTED: return true;
  case COMPLETE: return poll;
  case HELD:
  case REPORTED: return false;
  case INACTIVE: break;
  }
  UNREACHABLE();
}

static bool decide(struct request *const *requests, size_t count, enum wait_mode mode, bool poll) {
  bool held = false, asks = mode != WAIT_ALL && count > 1;
  for (size_t i = 0; i < count; i++) {
    held |= requests[i]->progress == HELD;
    asks |= needs_explorer(requests[i], poll);
  }
  if (held) return ask_without_held(requests, count, mode, poll);
  if (asks) return ask(requests, count, mode, poll);
  if (poll) reply_make_progress();
  for (size_t i = 0; i < count; i++) requests[i]->chosen = true;
  return true;
}

bool reply_is_awaited(struct request *const *requests, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (requests[i]->awaiter) return true;
  return false;
}

static size_t count_held(struct request *const *requests, size_t count) {
  size_t held = 0;
  for (size_t i = 0; i < count; i++) held += requests[i]->progress == HELD;
  return held;
}

// Another thread may move on what is held, which the model knows nothing of.
static bool decide_amid_threads(struct request *const *requests, size_t count, enum wait_mode mode, bool poll) {
  for (size_t held; !poll && (held = count_held(requests, count));) {
    if (mode == WAIT_ALL || held == count)
      threads_await_change();
    else if (decide(requests, count, mode, true))
      return true;
  }
  return decide(requests, count, mode, poll);
}

// Only one thread at a time may ask the model for a request.
SIDE_PATH static bool await_amid_threads(struct request *const *requests, size_t count, enum wait_mode mode,
                                         bool poll) {
  if (poll && reply_is_awaited(requests, count)) {
    threads_yield();
    return false;
  }
  while (reply_is_awaited(requests, count)) threads_await_change();
  for (size_t i = 0; i < count; i++) {
    requests[i]->chosen = false;
    requests[i]->awaiter = current;
  }
  bool yes = decide_amid_threads(requests, count, mode, poll);
  for (size_t i = 0; i < count; i++) requests[i]->awaiter = NULL;
  threads_note_change();
  return yes;
}

bool reply_await(struct request *const *requests, size_t count, enum wait_mode mode, bool poll) {
  for (size_t i = 0; i < count; i++) requests[i]->chosen = false;
  bool yes =
      threads_have_company() ? await_amid_threads(requests, count, mode, poll) : decide(requests, count, mode, poll);
  assert(yes || poll);
  if (!yes) return false;
  for (size_t i = 0; i < count; i++) {
    if (requests[i]->chosen) request_finish(requests[i]);
  }
  return true;
}
