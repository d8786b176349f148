#include "mpi/buffers/description.h"

#include <string.h>

#include "mpi/calls/entry.h"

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

SIDE_PATH struct bounds description_bounds(struct blocks blocks) {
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

SIDE_PATH static struct runs first_runs(struct blocks blocks, uintptr_t first, bool uniform) {
  struct runs runs = {.first = first, .room = uniform ? MOST_UNIFORM_RUNS : MOST_RUNS};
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

// For a few letters, strlen and the tool's check of it cost more.
static size_t length_of(const volatile char *name) {
  size_t length = 0;
  while (name[length]) length++;
  return length;
}

static void begin_record(const struct buffer_head *head, const char *name, struct guest_field runs) {
  struct guest_field fields[] = {
      [BUFFER_HEAD] = {head, sizeof *head}, [BUFFER_NAME] = {name, length_of(name)}, [BUFFER_RUNS] = runs};
  entry_site();
  guest_record(RECORD_BUFFER, fields, sizeof fields / sizeof *fields);
}

// The tool knows the size of a heap block, so only a type is left to compare there.
void description_emit(struct blocks blocks, bool store, enum residence residence) {
  struct summary summary = summarize(blocks);
  assert(summary.bytes);
  bool is_untyped = summary.uniform && basic_type(summary.head.type)->width == 1;
  if (residence != NOT_ON_HEAP && ((is_untyped && residence == ON_HEAP) || !checks_all_types())) return;
  summary.head.overruns = residence == PAST_HEAP_BLOCK;
  bool head_says_all = summary.head.dense && basic_type(summary.head.type)->family != FAMILY_PAIR;
  struct runs runs =
      !head_says_all && checks_all_types() ? first_runs(blocks, summary.head.first, summary.uniform) : (struct runs){0};
  summary.head.event = store ? BUFFER_STORED : BUFFER_LOADED;
  begin_record(&summary.head, summary.name, (struct guest_field){runs.items, runs.count * sizeof *runs.items});
  guest_surroundings(&summary.head, runs.items, runs.count);
  if (runs.items) guest_free(runs.items);
}

static void emit_about(const void *address, enum buffer_event event, const char *name, struct guest_field runs) {
  uintptr_t first = (uintptr_t)address;
  if (first == UINTPTR_MAX) return;
  struct buffer_head head = {first, first + 1, first, first, .event = event};
  begin_record(&head, name, runs);
  guest_surroundings(&head, NULL, 0);
}

SIDE_PATH void description_emit_kept(const void *address, const char *name) {
  emit_about(address, BUFFER_KEPT, name, (struct guest_field){0});
}

// These are the calls that start an operation or make a request for one, and those that give MPI memory.
SIDE_PATH static bool keeps(const char *name) {
  return entry_position(name) && (entry_position("request") || entry_position("win") ||
                                  strstr(entry_name(), "attach") || strstr(entry_name(), "_begin"));
}

void description_emit_if_kept(struct blocks blocks) {
  if (current->language == LANGUAGE_C) return;
  for (const struct buffer *block = blocks.items; block < blocks.items + blocks.count; block++) {
    if (!buffer_bytes(block)) continue;
    if (blocks.base && keeps(block->name)) description_emit_kept(blocks.base, block->name);
    return;
  }
}

// The question is one about the call's place, so its key has the entry point's frame and none of the addresses.
void description_emit_arguments(const struct passed *passed, size_t count) {
  emit_about(current->frame, BUFFER_ARGUMENTS, "", (struct guest_field){passed, count * sizeof *passed});
}
