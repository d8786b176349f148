#include "mpi/lifecycle/leftovers.h"

#include "mpi/calls/report.h"
#include "mpi/requests/request.h"
#include "mpi/windows/window.h"

static void report_pending(const char *function, uint64_t stack, const char *what) {
  struct remark_details details = {0};
  ADD_DETAIL(&details, text, "request_name", function);
  struct remark remark = {FINDING_PENDING_REQUEST, .place = stack, .details = &details, .label = "finalises",
                          .stack = entry_stack()};
  report_remark(&remark, "%s is called while %s %s", entry_name(), function, what);
}

void leftovers_report_operations(void) {
  for (uint32_t place = 0; place < object_places(HANDLE_WINDOW); place++) {
    struct window *window = object_at(HANDLE_WINDOW, place);
    if (window) window_abandon(window);
  }
  uint64_t previous = 0;
  for (uint32_t place = 0; place < object_places(HANDLE_REQUEST); place++) {
    struct request *request = object_at(HANDLE_REQUEST, place);
    if (!request) continue;
    guest_disown(request->slot);
    if (request->progress == INACTIVE || request->object.hidden || request->stack == previous) continue;
    previous = request->stack;
    report_pending(request->object.creator, request->stack, "has a request that was never completed");
  }
  for (uint32_t place = 0; place < object_places(HANDLE_MESSAGE); place++) {
    struct object *message = object_at(HANDLE_MESSAGE, place);
    if (!message || message->hidden) continue;
    report_pending(message->creator, message->stack, "has matched a message that was never received");
    message->hidden = true;
  }
}

void leftovers_report_handles(void) {
  for (enum handle_kind kind = 0; kind < HANDLE_KINDS; kind++) {
    uint64_t previous = 0;
    for (uint32_t place = 0; place < object_places(kind); place++) {
      const struct object *object = object_at(kind, place);
      if (!object || object->hidden || object->permanent || object->stack == previous) continue;
      if (kind == HANDLE_REQUEST && ((const struct request *)object)->progress != INACTIVE) continue;
      previous = object->stack;
      report_remark(&(struct remark){FINDING_UNFREED_HANDLE, .place = object->stack}, "The %s from %s is never %s",
                    handle_kind_name(kind), object->creator, kind == HANDLE_FILE ? "closed" : "freed");
    }
  }
}
