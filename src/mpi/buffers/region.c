#include "mpi/buffers/region.h"

#include "mpi/calls/object.h"
#include "mpi/calls/report.h"
#include "mpi/calls/spans.h"
#include "protocol/windows.h"

struct region {
  struct object object;
  struct region_head head;
  struct span span; // of one byte if it has none
};

static struct span *spans;

static struct region *region_of(const struct span *span) {
  return object_at(HANDLE_REGION, span->number);
}

static struct region *expose(uint64_t window, void *address, int64_t size, const uint32_t *piece) {
  struct region *region = object_new(HANDLE_REGION, sizeof *region, NULL);
  object_hand_out(region);
  region->object.hidden = true;
  region->head = (struct region_head){window, (uintptr_t)address, size, object_place(region)};
  region->span =
      (struct span){(uintptr_t)address, (uintptr_t)address + (size ? size : 1), .number = region->head.region};
  spans_insert(&spans, &region->span);
  if (!size) return region;
  entry_record(RECORD_EXPOSE, &region->head, sizeof region->head);
  guest_sparse_fields(address, size);
  if (piece) guest_field(piece, sizeof *piece);
  guest_track(region->head.region, address, size, entry_stack());
  return region;
}

void region_expose(uint64_t window, void *address, int64_t size) {
  expose(window, address, size, NULL);
}

void region_expose_mirror(uint64_t window, void *address, int64_t size, uint32_t piece) {
  guest_mirror(expose(window, address, size, &piece)->head.region);
  current->has_site = false;
}

SIDE_PATH static void report_loss(const struct guest_loss *loss, bool is_let_go) {
  const struct region *region = object_at(HANDLE_REGION, loss->region);
  struct remark_details details = {0};
  if (loss->block.block) {
    ADD_DETAIL(&details, unsigned, "block", loss->block.block);
    ADD_DETAIL(&details, unsigned, "block_size", loss->block.block_size);
  }
  struct remark remark = {is_let_go ? FINDING_RMA_IDLE_LOST : FINDING_MEM_EXPOSED_LOST,
                          .place = loss->stack,
                          .details = &details,
                          .goes_on = true,
                          .label = "exposed here",
                          .stack = region->object.stack,
                          .allocation = loss->block.stack};
  report_remark(&remark, "%s memory that a window exposes",
                loss->block.block ? "A block is freed while it holds" : "A function returns while its frame holds");
}

// The model then takes the memory to be gone from here on, and so finds each access that could still come.
void region_report_losses(bool lets_go) {
  for (struct guest_loss loss; spans && guest_take_loss(&loss);) {
    report_loss(&loss, lets_go);
    struct region *region = object_at(HANDLE_REGION, loss.region);
    if (!lets_go) continue;
    entry_record(RECORD_CONCEAL, &region->head, sizeof region->head);
    region->head.size = 0;
  }
}

static void conceal(struct region *region, bool tell) {
  if (region->head.size) {
    entry_site();
    guest_untrack(region->head.region);
    if (tell) entry_record(RECORD_CONCEAL, &region->head, sizeof region->head);
  }
  spans_remove(&spans, &region->span);
  object_withdraw(region);
}

static bool begins_there(const struct span *span, const void *place) {
  const struct region_head *wanted = place;
  return region_of(span)->head.window == wanted->window && span->first == wanted->address;
}

bool region_conceal(uint64_t window, const void *address) {
  struct region_head place = {window, .address = (uintptr_t)address};
  const struct span *span = spans_find(spans, place.address, place.address + 1, begins_there, &place);
  if (span) conceal(region_of(span), true);
  return span;
}

void region_conceal_all(uint64_t window, bool tell) {
  for (uint32_t place = 0; place < object_places(HANDLE_REGION); place++) {
    struct region *region = object_at(HANDLE_REGION, place);
    if (region && region->head.window == window) conceal(region, tell);
  }
}

static bool is_exposed_by(const struct span *span, const void *window) {
  const struct region_head *head = &region_of(span)->head;
  return head->size && (*(const uint64_t *)window == ANY_WINDOW || head->window == *(const uint64_t *)window);
}

bool region_overlaps(uint64_t window, uintptr_t first, uintptr_t end) {
  return spans_find(spans, first, end, is_exposed_by, &window);
}

// A region may have been lost, or given up with MPI_Finalize while a session goes on.
SIDE_PATH void region_take_patch(void) {
  struct patch patch;
  guest_take(&patch, sizeof patch);
  const struct region *region =
      patch.region < object_places(HANDLE_REGION) ? object_at(HANDLE_REGION, patch.region) : NULL;
  if (region && !region->head.size) region = NULL;
  assert(!region || patch.offset + patch.size <= region->head.size);
  guest_take_untracked(region ? (char *)region->head.address + patch.offset : NULL, patch.size);
}
