#include "mpi/standalone/exposure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "mpi/calls/spans.h"
#include "mpi/standalone/failure.h"
#include "mpi/standalone/operations.h"
#include "protocol/arithmetic.h"
#include "support/invariant.h"

struct region {
  struct span span;
  uint64_t window;
};

// An MPI_Win_post that names the rank itself, until its access epoch is complete.
struct post {
  struct post *next;
  uint64_t window;
  struct operation *waiter;
};

static struct span *regions;
static struct post *posts;

void exposure_add_region(const struct region_head *head) {
  struct region *region = failure_unless_allocated(malloc(sizeof *region));
  *region = (struct region){{head->address, head->address + head->size, .number = head->region}, head->window};
  spans_insert(&regions, &region->span);
}

static bool is_of_window(const struct span *span, const void *window) {
  return ((const struct region *)span)->window == *(const uint64_t *)window;
}

static struct span *region_at(uint64_t window, uint64_t address) {
  return spans_find(regions, address, address + 1, is_of_window, &window);
}

void exposure_remove_region(const struct region_head *head) {
  struct span *span = region_at(head->window, head->address);
  assert(span && span->number == head->region);
  spans_remove(&regions, span);
  free(span);
}

static void check_attached(const struct record *access, struct range range) {
  const struct access_head *head = record_first(access);
  for (uint64_t held = 0; held < range.size;) {
    const struct span *span = region_at(head->window, range.address + held);
    if (!span)
      failure_mistake(FINDING_RMA_UNATTACHED,
                      "%s accesses %" PRIu64 " bytes at address %#" PRIx64
                      ", which are not all attached to the window.",
                      access->function, range.size, range.address);
    held = span->end - range.address;
  }
}

struct ranges {
  const struct range *first, *end;
};

static struct ranges ranges_of(const struct record *access) {
  struct guest_field field = record_field_at(access, ACCESS_RANGES);
  return (struct ranges){field.bytes, (const struct range *)field.bytes + field.size / sizeof(struct range)};
}

static void gather(struct ranges ranges, struct record *into) {
  for (const struct range *range = ranges.first; range < ranges.end; range++)
    record_append(into, (const void *)range->address, range->size);
}

// The data may end before the ranges do.
static void scatter(struct ranges ranges, const char *data, size_t size) {
  for (const struct range *range = ranges.first; size && range < ranges.end; range++) {
    size_t part = range->size < size ? range->size : size;
    memcpy((void *)range->address, data, part);
    data += part;
    size -= part;
  }
}

static void accumulate(const struct access_head *head, struct ranges ranges, struct guest_field data) {
  struct record *found = record_new(RECORD_ACCESS, NULL);
  record_add_field(found);
  gather(ranges, found);
  assert(data.size <= found->size);
  arithmetic_apply(head->operation, head->type, data.bytes, found->bytes, data.size / arithmetic_width(head->type));
  scatter(ranges, found->bytes, data.size);
  record_free(found);
}

static void update(const struct record *access, const struct record *fetched) {
  const struct access_head *head = record_first(access);
  struct guest_field data = record_field_at(access, ACCESS_DATA);
  switch ((enum access_kind)head->kind) {
  case ACCESS_GET: return;
  case ACCESS_PUT: scatter(ranges_of(access), data.bytes, data.size); return;
  case ACCESS_ACCUMULATE:
  case ACCESS_FETCH_ACCUMULATE: accumulate(head, ranges_of(access), data); return;
  case ACCESS_SWAP:
    assert(fetched && data.size == 2 * fetched->size);
    if (!memcmp(fetched->bytes, (const char *)data.bytes + fetched->size, fetched->size))
      scatter(ranges_of(access), data.bytes, fetched->size);
    return;
  }
  UNREACHABLE();
}

void exposure_access(const struct record *access) {
  const struct access_head *head = record_first(access);
  struct ranges ranges = ranges_of(access);
  for (const struct range *range = ranges.first; range < ranges.end; range++) check_attached(access, *range);
  struct operation *operation = operations_post(access, head->slot);
  if (access_kind_fetches(head->kind)) {
    gather(ranges, operations_data(operation));
    operation->completion.size = operation->data->size;
  }
  update(access, operation->data);
  operations_complete(operation);
}

static struct post **link_to_post(uint64_t window) {
  struct post **link = &posts;
  while (*link && (*link)->window != window) link = &(*link)->next;
  return link;
}

static void end_post(struct post **link) {
  struct post *post = *link;
  *link = post->next;
  if (post->waiter) operations_complete(post->waiter);
  free(post);
}

// Says whether the call has to wait.
static bool act(const struct epoch_head *head, bool names_itself, struct operation *operation) {
  struct post **link = link_to_post(head->window);
  switch ((enum epoch_action)head->action) {
  case EPOCH_LOCK_SHARED:
  case EPOCH_LOCK_EXCLUSIVE:
  case EPOCH_FLUSH:
  case EPOCH_UNLOCK: return false;
  case EPOCH_POST:
    assert(!*link);
    if (!names_itself) return false;
    *link = failure_unless_allocated(malloc(sizeof **link));
    **link = (struct post){.window = head->window};
    return false;
  case EPOCH_BEGIN: return names_itself && !*link;
  case EPOCH_COMPLETE:
    if (names_itself && *link) end_post(link);
    return false;
  case EPOCH_WAIT:
    if (*link) (*link)->waiter = operation;
    return *link;
  }
  UNREACHABLE();
}

void exposure_synchronise(const struct record *epoch) {
  const struct epoch_head *head = record_first(epoch);
  struct operation *operation = head->slot == NO_SLOT ? NULL : operations_post(epoch, head->slot);
  if (!act(head, record_field_at(epoch, 1).size, operation) && operation) operations_complete(operation);
}
