#include "mpi/buffers/buffer_checks.h"

#include <string.h>

#include "mpi/buffers/description.h"
#include "mpi/buffers/overlap.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/edition.h"

enum {
  NULL_PAGE = 4096,
  OWN_FRAME = 640,   // at least the size of the frame that checks a buffer
  TELLING_WIDTH = 4, // narrower elements equal the mark of unwritten memory by chance, or are padding, or end a string
};

void check_buffer_arguments(const struct buffer *buffer, enum use use) {
  if (!buffer->count || !checked_product(buffer->count, buffer->type->size)) return;
  if (buffer->address == MPI_IN_PLACE)
    reject(FINDING_BAD_IN_PLACE, MPI_ERR_BUFFER, "%s can't be MPI_IN_PLACE here", buffer->name);
  if (!buffer->address && buffer_bounds(buffer).first < NULL_PAGE)
    reject(use == USE_STORE ? FINDING_BAD_RECEIVE_BUFFER : FINDING_BAD_SEND_BUFFER, MPI_ERR_BUFFER,
           "%s is a null pointer, but should hold %zu bytes", buffer->name, buffer_bytes(buffer));
}

struct inspection {
  bool store, on_heap;
  struct guest_verdict verdict;
};

// What lies between here and the program's frames can only be a variable of a function that has returned.
static bool is_dead_stack(const char *address) {
  return address >= (const char *)__builtin_frame_address(0) - OWN_FRAME && address < current->frame + FRAME_LINK;
}

static bool inspect_run(void *context, struct run run) {
  struct inspection *inspection = context;
  inspection->verdict = (struct guest_verdict){0};
  if (is_dead_stack(run.address))
    report_fatal(inspection->store ? FINDING_BAD_RECEIVE_BUFFER : FINDING_BAD_SEND_BUFFER,
                 "a buffer lies in the frame of a function that has returned");
  bool fine = guest_check(run.address, run.size, inspection->store, &inspection->verdict);
  inspection->on_heap |= inspection->verdict.block != 0;
  return fine;
}

SIDE_PATH static void report_fault(enum finding_kind kind, const char *name, struct bounds bounds,
                                   const struct inspection *inspection) {
  const struct guest_verdict *verdict = &inspection->verdict;
  const char *verb = inspection->store ? "writes" : "reads";
  size_t size = bounds.end - bounds.first;
  struct remark_details details = {0};
  ADD_DETAIL(&details, unsigned, "address", bounds.first);
  ADD_DETAIL(&details, unsigned, "size", size);
  if (verdict->block && verdict->fault != GUEST_OWNED) {
    ADD_DETAIL(&details, unsigned, "block", verdict->block);
    ADD_DETAIL(&details, unsigned, "block_size", verdict->block_size);
  }
  struct remark remark = {kind, .fatal = true, .details = &details, .label = "allocated the block",
                          .stack = verdict->stack};
  switch (verdict->fault) {
  case GUEST_OWNED:
    remark = (struct remark){FINDING_BUFFER_IN_USE, .details = &details, .label = "began the operation",
                             .stack = verdict->stack};
    report_remark(&remark, "the call %s %s, which overlaps the buffer of an earlier %s that is not complete", verb,
                  name, verdict->owner);
    break;
  case GUEST_PAST_BLOCK:
    report_remark(&remark,
                  "the call %s %zu bytes through %s, from offset %" PRIdPTR " of a heap block that has only %zu", verb,
                  size, name, (intptr_t)(bounds.first - verdict->block), verdict->block_size);
    break;
  case GUEST_FREED: report_remark(&remark, "%s lies in a heap block that has been freed", name); break;
  case GUEST_FINE: UNREACHABLE();
  case GUEST_UNMAPPED:
    report_remark(&remark, "the call %s %zu bytes through %s, but the program has no %smemory at %#" PRIxPTR, verb,
                  size, name, inspection->store ? "writable " : "", verdict->address);
  }
}

// In Fortran a heap block is a variable, which the explorer can name.
SIDE_PATH static void describe_overrun(struct blocks blocks, const struct inspection *inspection) {
  const struct guest_verdict *verdict = &inspection->verdict;
  if (verdict->fault == GUEST_PAST_BLOCK && description_bounds(blocks).first - verdict->block < verdict->block_size)
    description_emit(blocks, inspection->store, PAST_HEAP_BLOCK);
}

struct scan {
  size_t element;
  bool in_doubt; // a narrow number has the mark, among others that don't
};

// The others are text, or bytes of any meaning, of which programs rightly send more than they have written.
static bool is_number(uint32_t type) {
  return basic_type(type)->family != FAMILY_NONE && basic_type(type)->family != FAMILY_BYTE;
}

static bool find_unwritten(void *context, struct run run) {
  struct scan *scan = context;
  size_t width = basic_type(run.basic)->width, telling = width >= TELLING_WIDTH ? width : run.size;
  size_t offset = telling >= TELLING_WIDTH ? guest_find_unwritten(run.address, run.size, telling) : run.size;
  if (width < TELLING_WIDTH && is_number(run.basic) && !scan->in_doubt)
    scan->in_doubt = guest_find_unwritten(run.address, run.size, width) < run.size;
  scan->element += offset / width;
  return offset == run.size;
}

static void check_written(struct blocks blocks) {
  struct scan scan = {0};
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count; block++) {
    if (buffer_walk_elements(block, find_unwritten, &scan)) continue;
    report(FINDING_NEVER_WRITTEN, "element %zu of the data in %s was never written", scan.element, block->name);
    return;
  }
  if (scan.in_doubt) report_bound(BOUND_NARROW_NUMBERS, NULL);
}

void check_blocks(struct blocks blocks, enum use use) {
  bool is_empty = true;
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count; block++) {
    check_buffer_arguments(block, use);
    is_empty &= !buffer_bytes(block);
  }
  if (is_empty) return;
  struct inspection inspection = {.store = use == USE_STORE};
  bool faulty = false; // then a pending receive may have set the contents aside
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count; block++) {
    if (buffer_walk(block, SIZE_MAX, inspect_run, &inspection)) continue;
    faulty = true;
    describe_overrun(blocks, &inspection);
    report_fault(inspection.store ? FINDING_BAD_RECEIVE_BUFFER : FINDING_BAD_SEND_BUFFER, block->name,
                 description_bounds(blocks), &inspection);
  }
  description_emit_if_kept(blocks);
  description_emit(blocks, inspection.store, inspection.on_heap ? ON_HEAP : NOT_ON_HEAP);
  if (use == USE_STORE) check_no_overlap(blocks);
  if (use == USE_SEND && !faulty) check_written(blocks);
}

COMMON_PATH void check_buffer(const struct buffer *buffer, enum use use) {
  check_blocks(blocks_of(buffer), use);
}

static void check_bytes(const void *address, int64_t size, bool store, bool may_be_owned, const char *name) {
  struct buffer buffer = buffer_of(address, size, MPI_BYTE);
  buffer.name = name;
  struct inspection inspection = {.store = store};
  if (!buffer_walk(&buffer, SIZE_MAX, inspect_run, &inspection) &&
      !(may_be_owned && inspection.verdict.fault == GUEST_OWNED)) {
    describe_overrun(blocks_of(&buffer), &inspection);
    report_fault(FINDING_BAD_MEMORY, name, buffer_bounds(&buffer), &inspection);
  }
  if (may_be_owned) description_emit_if_kept(blocks_of(&buffer));
  description_emit(blocks_of(&buffer), store || may_be_owned, inspection.on_heap ? ON_HEAP : NOT_ON_HEAP);
}

void check_memory(const void *address, int64_t size, const char *name) {
  if (!size) return;
  if (!address)
    reject(FINDING_BAD_POINTER, MPI_ERR_BUFFER, "%s is a null pointer, but its size is %" PRId64, name, size);
  check_bytes(address, size, false, true, name);
}

void check_elements(const void *array, int64_t count, size_t width, enum use use, const char *name) {
  if (!array || count <= 1 || !edition_checks_arrays()) return;
  struct numbers original = entry_original((struct numbers){(void *)array, width});
  if (original.items)
    check_bytes(original.items, checked_product(count, (int64_t)original.width), use == USE_STORE, false, name);
}
