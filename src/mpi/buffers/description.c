#include "mpi/buffers/description.h"

#include <string.h>

#include "mpi/calls/entry.h"
#include "protocol/buffers.h"

// Two items show a datatype's members and its extent. Of elements that are all alike, a few show their stride.
enum { TELLING_ITEMS = 2, MOST_RUNS = 256, MOST_UNIFORM_RUNS = 8 };

// All blocks together.
struct summary {
  struct buffer_head head;
  size_t bytes;
  bool uniform, anchored;
  const char *name;
};

static void add_to_summary(struct summary *summary, const struct buffer *block) {
  struct bounds bounds = buffer_bounds(block);
  struct buffer_head *head = &summary->head;
  bool first = !summary->bytes;
  summary->uniform = block->type->unit && (first || (summary->uniform && head->type == block->type->unit));
  if (first || bounds.first < head->first) {
    head->first = bounds.first;
    head->type = block->type->lowest_unit;
    head->anchored_end = bounds.first + (block->type->true_upper - block->type->true_lower);
  }
  if (bounds.end > head->end) head->end = bounds.end;
  summary->bytes += buffer_bytes(block);
  summary->anchored |= block->type->anchored;
  summary->name = block->name;
}

static struct summary summarize(struct blocks blocks) {
  struct summary summary = {0};
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count; block++)
    if (buffer_bytes(block)) add_to_summary(&summary, block);
  struct buffer_head *head = &summary.head;
  head->dense = summary.uniform && summary.bytes == head->end - head->first;
  if (blocks.anchored)
    head->anchored_end = head->end;
  else if (!summary.anchored && blocks.base)
    head->anchored_end = head->first;
  uintptr_t base = (uintptr_t)blocks.base;
  head->anchor = head->anchored_end == head->first && head->first < base && base < head->end ? base : head->first;
  // Displacements in bytes may be differences of addresses, unless the blocks run on into the argument without a gap.
  bool counts_from_base = blocks.displaced || (blocks.anchored && head->dense && base <= head->end);
  if (counts_from_base && !summary.anchored && head->anchor < base && head->anchor == head->first)
    head->argument = base;
  return summary;
}

struct bounds description_bounds(struct blocks blocks) {
  struct buffer_head head = summarize(blocks).head;
  return (struct bounds){head.first, head.end};
}

struct runs {
  uintptr_t first;
  struct buffer_run *items;
  size_t count, room;
};

static bool add_run(void *context, struct run run) {
  struct runs *runs = context;
  runs->items[runs->count++] = (struct buffer_run){(uintptr_t)run.address - runs->first, run.size, run.basic};
  return runs->count < runs->room;
}

static struct runs first_runs(struct blocks blocks, const struct summary *summary) {
  struct runs runs = {.first = summary->head.first, .room = summary->uniform ? MOST_UNIFORM_RUNS : MOST_RUNS};
  if (summary->head.dense && basic_type(summary->head.type)->family != FAMILY_PAIR) return runs;
  runs.items = allocate(runs.room, sizeof *runs.items);
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count && runs.count < runs.room;
       block++) {
    struct buffer start = *block;
    if (start.count > TELLING_ITEMS) start.count = TELLING_ITEMS;
    buffer_walk_elements(&start, add_run, &runs);
  }
  return runs;
}

// The first edition compared neither blocks on the heap nor the members of a derived type.
static bool checks_all_types(void) {
  return guest_rules()->edition != FIRST_EDITION;
}

// The tool knows the size of a heap block, so only a type is left to compare there.
void description_emit(struct blocks blocks, bool store, bool on_heap) {
  struct summary summary = summarize(blocks);
  assert(summary.bytes);
  bool is_untyped = summary.uniform && basic_type(summary.head.type)->width == 1;
  if (on_heap && (is_untyped || !checks_all_types())) return;
  struct runs runs = checks_all_types() ? first_runs(blocks, &summary) : (struct runs){0};
  summary.head.event = store ? BUFFER_STORED : BUFFER_LOADED;
  struct guest_field fields[] = {[BUFFER_HEAD] = {&summary.head, sizeof summary.head},
                                 [BUFFER_NAME] = {summary.name, strlen(summary.name)},
                                 [BUFFER_RUNS] = {runs.items, runs.count * sizeof *runs.items}};
  entry_site();
  guest_record(RECORD_BUFFER, fields, sizeof fields / sizeof *fields);
  guest_surroundings(&summary.head, runs.items, runs.count);
  if (runs.items) guest_free(runs.items);
}
