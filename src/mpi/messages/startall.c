// MPI_Startall may start its requests in any order (MPI 4.1, 3.9). Here it takes the array's, as every known library
// does, and warns if two of them could match the same operation.
#include "mpi/calls/edition.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/report.h"
#include "mpi/calls/sort.h"
#include "mpi/communicators/context.h"
#include "mpi/messages/transfer.h"
#include "mpi/requests/launch.h"

// The parts of an envelope that are left out of a comparison, as wildcards leave them out.
enum { WITHOUT_SOURCE = 1, WITHOUT_TAG = 2, WITHOUT_BOTH = WITHOUT_SOURCE | WITHOUT_TAG };

static unsigned wildcards_of(const struct transfer *transfer) {
  if (!transfer->receives) return 0;
  return (transfer->source == MPI_ANY_SOURCE ? WITHOUT_SOURCE : 0) |
         (transfer->receive_tag == MPI_ANY_TAG ? WITHOUT_TAG : 0);
}

static uint64_t envelope_hash(const struct transfer *transfer, unsigned without) {
  uint32_t peer = transfer->sends ? transfer->destination : without & WITHOUT_SOURCE ? 0 : transfer->source;
  uint32_t tag = transfer->sends ? transfer->send_tag : without & WITHOUT_TAG ? 0 : transfer->receive_tag;
  return context_derive(transfer->context + transfer->sends, (uint64_t)peer << 32 | tag);
}

// Equal sends can change places, and so can equal receives from any source, which the program can't tell apart anyway.
static bool are_interchangeable(const struct request *left, const struct request *right) {
  if (left->transfer.sends)
    return left->send.address == right->send.address && left->send.count == right->send.count &&
           left->send.type == right->send.type;
  if (!buffer_bytes(&left->receive) && !buffer_bytes(&right->receive)) return true;
  return wildcards_of(&left->transfer) & WITHOUT_SOURCE &&
         wildcards_of(&left->transfer) == wildcards_of(&right->transfer) &&
         buffer_bytes(&left->receive) == buffer_bytes(&right->receive);
}

// Two envelopes can match one message if they are equal without the wildcards of both. So among requests that are equal
// without some parts, it takes two whose wildcards together are those parts.
static bool warn_among(struct request *const *requests, const struct keyed *equal, size_t count, unsigned without) {
  const struct keyed *first[WITHOUT_BOTH + 1] = {0};
  for (const struct keyed *each = equal; each < equal + count; each++) {
    const struct request *request = requests[each->value];
    unsigned own = wildcards_of(&request->transfer);
    for (unsigned other = 0; other <= WITHOUT_BOTH; other++) {
      if (!first[other] || (own | other) != without || are_interchangeable(requests[first[other]->value], request))
        continue;
      report(FINDING_START_ORDER,
             "requests %" PRIu64 " and %" PRIu64 " can match the same %s, and may be started in either order",
             first[other]->value, each->value, request->transfer.sends ? "receive" : "message");
      return true;
    }
    if (!first[own]) first[own] = each;
  }
  return false;
}

static bool warn(struct request *const *requests, size_t count, unsigned without) {
  struct keyed *order = temporary(count, sizeof *order);
  size_t listed = 0;
  for (size_t i = 0; i < count; i++)
    if (requests[i]) order[listed++] = (struct keyed){envelope_hash(&requests[i]->transfer, without), i};
  sort_keyed(order, listed);
  for (size_t start = 0, end = 0; start < listed; start = end) {
    while (end < listed && order[end].key == order[start].key) end++;
    if (warn_among(requests, order + start, end - start, without)) return true;
  }
  return false;
}

static void check_order(int count, const MPI_Request *handles) {
  struct request **requests = temporary(count, sizeof *requests);
  unsigned wildcards = 0;
  for (int i = 0; i < count; i++) {
    struct request *request = check_request(handles[i], "request");
    if (!transfer_is_class_of(request) || !(request->transfer.sends || request->transfer.receives)) continue;
    requests[i] = request;
    wildcards |= wildcards_of(&request->transfer);
  }
  for (unsigned without = 0; without <= WITHOUT_BOTH; without++)
    if (!(without & ~wildcards) && warn(requests, count, without)) return;
}

void mpi_startall(int count, MPI_Request *handles) {
  for (int i = 0; i < count; i++) launch_persistent(handles[i]);
  if (count > 1 && edition_warns_of_unportable()) check_order(count, handles);
}
