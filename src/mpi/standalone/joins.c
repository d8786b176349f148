#include "mpi/standalone/joins.h"

#include <inttypes.h>

#include "mpi/standalone/failure.h"
#include "mpi/standalone/operations.h"
#include "protocol/functions.h"

struct routes {
  const struct join_route *items;
  size_t count;
};

static struct routes routes_of(const struct record *join, enum join_field which) {
  struct guest_field field = record_field_at(join, which);
  return (struct routes){field.bytes, field.size / sizeof(struct join_route)};
}

// The route of the other side that meets this one, or NULL.
static const struct join_route *partner_of(struct routes own, const struct join_route *route, struct routes others) {
  size_t earlier = 0;
  for (const struct join_route *each = own.items; each < route; each++) earlier += each->tag == route->tag;
  for (const struct join_route *each = others.items; each < others.items + others.count; each++)
    if (each->tag == route->tag && !earlier--) return each;
  return NULL;
}

static struct signature signature_of(const struct record *join, const struct join_route *route) {
  return route ? record_signature(join, JOIN_BLOCKS + 2 * (size_t)route->block) : (struct signature){0};
}

static void check_pair(const struct record *join, const struct join_route *send, const struct join_route *receive) {
  struct signature given = signature_of(join, send), taken = signature_of(join, receive);
  struct signature_difference difference;
  if (signature_compare(given, taken, &difference) == SIGNATURE_DIFFERS)
    failure_mistake(FINDING_COLLECTIVE_TYPE, "%s sends element %" PRIu64 " as %s, but takes it as %s.", join->function,
                    difference.element, handle_name(difference.left), handle_name(difference.right));
  if (signature_bytes(given) != signature_bytes(taken))
    failure_mistake(FINDING_COLLECTIVE_COUNT, "%s sends %" PRIu64 " bytes to its own rank, which expects %" PRIu64 ".",
                    join->function, signature_bytes(given), signature_bytes(taken));
}

static void carry(const struct record *join, const struct join_route *send, struct operation *operation) {
  const struct join_head *head = record_first(join);
  struct guest_field data = record_field_at(join, JOIN_BLOCKS + 2 * (size_t)send->block + 1);
  if (!data.size) return;
  record_append(operations_data(operation), data.bytes, data.size);
  if (head->flags & JOIN_WANTS_SIGNATURES) record_append_signature(operation->data, signature_of(join, send));
  operation->completion.size = operation->data->size;
}

void joins_perform(const struct record *join) {
  const struct join_head *head = record_first(join);
  struct operation *operation = operations_post(join, head->slot);
  struct routes sends = routes_of(join, JOIN_SENDS), receives = routes_of(join, JOIN_RECEIVES);
  for (const struct join_route *send = sends.items; send < sends.items + sends.count; send++)
    if (!partner_of(sends, send, receives)) check_pair(join, send, NULL);
  for (const struct join_route *receive = receives.items; receive < receives.items + receives.count; receive++) {
    const struct join_route *send = partner_of(receives, receive, sends);
    check_pair(join, send, receive);
    if (send) carry(join, send, operation);
  }
  operations_complete(operation);
}
