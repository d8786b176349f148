#include "model/accesses.h"

#include <inttypes.h>

#include "findings/wording.h"
#include "model/epochs.h"
#include "model/lessons.h"
#include "model/order.h"
#include "model/regions.h"
#include "protocol/arithmetic.h"

static struct range_list ranges_of(const struct model *model, const struct entry *access, enum access_field field) {
  return range_list(record_bytes(model->store, access->record, field));
}

static struct use use_at(const struct model *model, int rank, const struct entry *access) {
  return (struct use){.window = access_head(model, access)->window,
                      .site = record_site(model->store, access->record),
                      .stack = record_stack(model->store, access->record),
                      .target = rank,
                      .origin = rank};
}

static void open_buffer(struct model *model, int rank, const struct entry *access, enum access_field field) {
  struct range_list ranges = ranges_of(model, access, field);
  if (!ranges.count) return;
  struct use use = use_at(model, rank, access);
  use.mode = field == ACCESS_RESULTS ? USE_WRITE : USE_READ;
  use.role = ROLE_BUFFER;
  uint32_t id = uses_intern(model, use, ranges);
  uses_check(model, id, model->rank[rank].clock, access->event);
  if (field == ACCESS_RESULTS) regions_note_store(model, use_of(model, id));
  uses_open(model, rank,
            (struct entry){id, access->record, .kind = OPEN_LOCAL, .peer = access->peer, .event = access->event});
}

void accesses_issue(struct model *model, int rank, struct entry access) {
  const struct access_head *head = access_head(model, &access);
  access.kind = REQUEST_ACCESS;
  access.slot = head->slot;
  access.peer = head->target;
  if (head->slot != NO_SLOT) array_push(edit(model, rank, REQUESTS), access);
  open_buffer(model, rank, &access, ACCESS_LOADS);
  open_buffer(model, rank, &access, ACCESS_RESULTS);

  struct use use = use_at(model, rank, &access);
  use.target = head->target;
  use.mode = head->kind == ACCESS_PUT ? USE_WRITE : head->kind == ACCESS_GET ? USE_READ : USE_ATOMIC;
  use.fetches = access_fetches(head);
  use.type = use.mode == USE_ATOMIC ? head->type : 0;
  use.operation = use.mode == USE_ATOMIC && head->kind != ACCESS_SWAP ? head->operation : 0;
  access.result = uses_intern(model, use, ranges_of(model, &access, ACCESS_RANGES));
  access.clock = model->rank[rank].clock;
  access.flags = head->slot != NO_SLOT ? LINKED : 0;
  array_push(edit(model, rank, ACCESSES), access);
}

size_t accesses_find(const struct model *model, int rank, const struct entry *request) {
  const struct entry *accesses = view(model, rank, ACCESSES)->items;
  size_t at = 0;
  while (accesses[at].record != request->record || !(accesses[at].flags & LINKED)) at++;
  return at;
}

void accesses_unlink(struct model *model, int rank, const struct entry *request) {
  size_t index = accesses_find(model, rank, request);
  edit(model, rank, ACCESSES)->items[index].flags &= ~LINKED;
}

void accesses_retire(struct model *model, int rank, const struct entry *request) {
  if (!(request->flags & COMPLETE)) accesses_unlink(model, rank, request);
  if (!access_fetches(access_head(model, request)) && !ranges_of(model, request, ACCESS_LOADS).count) return;
  entries *uses = edit(model, rank, OPEN_USES);
  array_each(open, uses) {
    if (open->result == request->record) uses_close(model, rank, open);
  }
  entries_sweep(uses);
}

static bool compete(const struct model *model, const struct entry *left, const struct entry *right) {
  const struct use *ours = use_of(model, left->result), *theirs = use_of(model, right->result);
  return ours->mode == USE_ATOMIC && theirs->mode == USE_ATOMIC && uses_overlap(model, ours, theirs, NULL);
}

// Atomic operations of one origin on the same bytes keep their order.
static bool is_next(const struct model *model, const struct entry *earlier, size_t count, const struct entry *access) {
  for (size_t i = count; use_of(model, access->result)->mode == USE_ATOMIC && i--;)
    if (compete(model, &earlier[i], access)) return false;
  return true;
}

bool accesses_enabled(const struct model *model, int rank, size_t index) {
  const struct entry *accesses = view(model, rank, ACCESSES)->items;
  uint32_t clock;
  return epochs_are_open(model, rank, access_head(model, &accesses[index]), &clock) &&
         is_next(model, accesses, index, &accesses[index]);
}

static bool check_bounds(struct model *model, int rank, const struct entry *access) {
  struct range_list ranges = use_ranges(model, use_of(model, access->result));
  size_t held = 0;
  while (held < ranges.count &&
         regions_hold(model, access->peer, access_head(model, access)->window, ranges.items[held]))
    held++;
  if (held == ranges.count) return true;
  findings_draft(model->findings, FINDING_RMA_UNATTACHED, false);
  findings_locate(model->findings, entry_location(model, rank, access, "accesses"));
  struct finding *finding = findings_admit(model->findings);
  if (finding)
    finding->message =
        alloc_format("Rank %d's %s accesses %" PRIu64 " bytes at address %#" PRIx64
                     " of rank %d, which are not all attached to the window then.",
                     rank, wording_function(model->store, record_site(model->store, access->record), "access"),
                     ranges.items[held].size, ranges.items[held].address, access->peer);
  state_halt(model);
  return false;
}

// Leaves the target's bytes in windows->bytes, and returns their number.
static size_t gather(struct model *model, const struct entry *access, bool needed) {
  struct range_list ranges = ranges_of(model, access, ACCESS_RANGES);
  size_t size = 0;
  for (size_t i = 0; i < ranges.count; size += ranges.items[i++].size) {
    if (!needed) continue;
    array_reserve(&model->windows->bytes, size + ranges.items[i].size);
    image_read(&model->images, model->rank[access->peer].memory, ranges.items[i].address,
               model->windows->bytes.items + size, ranges.items[i].size);
  }
  return size;
}

// What the access leaves at its target, given what it found there. Empty if it writes nothing.
static struct bytes combine(const struct model *model, const struct entry *access, char *found, size_t size) {
  const struct access_head *head = access_head(model, access);
  struct bytes data = record_bytes(model->store, access->record, ACCESS_DATA);
  if (head->kind == ACCESS_PUT) return data;
  if (head->kind == ACCESS_SWAP)
    return (struct bytes){data.bytes, memcmp(found, (const char *)data.bytes + size, size) ? 0 : size};
  if (head->kind == ACCESS_GET || !data.size || use_applies(use_of(model, access->result), "MPI_NO_OP"))
    return (struct bytes){0};
  if (data.size < size) size = data.size;
  arithmetic_apply(head->operation, head->type, data.bytes, found, size / arithmetic_width(head->type));
  return (struct bytes){found, size};
}

// An atomic fetch is ordered after the atomic writes that it reads. After uses_check.
static uint32_t read_writes(struct model *model, int rank, const struct entry *access) {
  const struct use *use = use_of(model, access->result);
  uint32_t clock = 0;
  array_each(write, view(model, access->peer, WRITES)) {
    const struct use *writer = use_of(model, write->record);
    if (writer->mode != USE_ATOMIC || !uses_overlap(model, use, writer, NULL)) continue;
    clock = order_join(model, clock, write->clock);
    if (uses_is_rival(model, write->record))
      uses_open(model, rank, (struct entry){write->record, access->record, .kind = OPEN_SIGHT, .peer = access->peer});
  }
  return clock;
}

static void complete_request(struct model *model, int rank, const struct entry *access, uint32_t fetched,
                             uint32_t clock) {
  struct entry *request = edit(model, rank, REQUESTS)->items;
  while (request->record != access->record || request->flags & COMPLETE) request++;
  request->flags = COMPLETE;
  request->result = fetched;
  request->clock = access_fetches(access_head(model, access)) ? clock : 0;
}

static void trace_access(struct model *model, int rank, const struct entry *access) {
  const char *function = wording_function(model->store, record_site(model->store, access->record), "access");
  struct event event = {EVENT_WINDOW, .rank = rank, .peer = access->peer, .call = access->event,
                        .text = alloc_format("%s takes effect at rank %d", function, access->peer)};
  if (lessons_cover(model, LESSON_CONTENDED, access->record))
    event.choice = alloc_format("rank %d's %s came next at rank %d", rank, function, access->peer);
  trace_add(model->observer.trace, event);
}

static void take_effect(struct model *model, int rank, const struct entry *access) {
  const struct access_head *head = access_head(model, access);
  const struct use *use = use_of(model, access->result);
  uint32_t clock = 0;
  epochs_are_open(model, rank, head, &clock);
  clock = order_join(model, clock, access->clock);
  if (model->observer.trace) trace_access(model, rank, access);
  if (!check_bounds(model, rank, access)) return;
  uses_check(model, access->result, clock, access->event);
  if (use->mode == USE_ATOMIC && use->fetches) clock = order_join(model, clock, read_writes(model, rank, access));

  size_t size = gather(model, access, head->kind != ACCESS_PUT);
  uint32_t fetched = use->fetches && size ? intern_add(&model->store->fields, model->windows->bytes.items, size) : 0;
  struct bytes written = size ? combine(model, access, model->windows->bytes.items, size) : (struct bytes){0};
  if (written.size) {
    epochs_check_write(model, rank, access);
    regions_write(model, access->peer, ranges_of(model, access, ACCESS_RANGES), written);
    regions_note_write(model, access->result, clock, !use->fetches && use_applies(use, "MPI_REPLACE"));
  }
  regions_write(model, rank, ranges_of(model, access, ACCESS_RESULTS), store_field(model->store, fetched));
  bool is_get = head->kind == ACCESS_GET;
  uses_open(model, rank,
            (struct entry){access->result, is_get ? access->record : 0, clock,
                           .kind = is_get ? OPEN_LOCAL : OPEN_REMOTE, .peer = access->peer, .event = access->event});
  if (access->flags & LINKED) complete_request(model, rank, access, fetched, clock);
}

void accesses_take(struct model *model, int rank, size_t index) {
  entries *accesses = edit(model, rank, ACCESSES);
  take_effect(model, rank, &accesses->items[index]);
  array_remove(accesses, index);
}

bool accesses_take_forced(struct model *model, int rank) {
  entries *accesses = &model->rank[rank].lists[ACCESSES];
  size_t kept = 0, count = accesses->count;
  uses_batch(model, true);
  array_each(access, accesses) {
    uint32_t clock;
    if (goes_on(model) && !lessons_cover(model, LESSON_CONTENDED, access->record) &&
        epochs_are_open(model, rank, access_head(model, access), &clock) &&
        is_next(model, accesses->items, kept, access)) {
      change(model, rank);
      take_effect(model, rank, access);
      watch_look(model->ranks->pool.watch);
    } else {
      accesses->items[kept++] = *access;
    }
  }
  uses_batch(model, false);
  accesses->count = kept;
  return kept < count;
}

void accesses_needs(struct model *model, int rank, size_t index, struct closure *closure) {
  const struct entry *access = &view(model, rank, ACCESSES)->items[index];
  const struct access_head *head = access_head(model, access);
  epochs_need_opening(model, rank, head, closure);
  for (int other = 0; other < model->size; other++) {
    if (head->epoch != EPOCH_FENCE || !epochs_is_closing_fence(model, other, head->window))
      need_rank(model, other, closure);
    const entries *accesses = view(model, other, ACCESSES);
    for (size_t i = 0; i < (other == rank ? index : accesses->count); i++)
      if (uses_overlap(model, use_of(model, access->result), use_of(model, accesses->items[i].result), NULL))
        need(closure, access_group(model, other, i));
  }
}
