// A key is made only of what the rank's state determines, and so is what is left out for the sake of a step's size.
// Thus the first record with a key has the same surroundings in every worker.
#include "memory/surroundings.h"

#include "amd64/machine.h"
#include "base/bytes.h"
#include "memory/links.h"
#include "memory/mapped.h"
#include "rank/frames.h"
#include "rank/rank.h"
#include "step/output.h"
#include "step/scenes.h"
#include "step/stacks.h"

enum {
  BYTES_OF_LINK = 208, // a Fortran array's descriptor begins with its link, and has this size with seven dimensions
  DESCRIBED_LINKS = 32,
  MEMORIES_OF_SITE = 64, // in one step
  TALLIES = 256,
};

// How often something has come up in this step. One that loses its place starts again.
static uint64_t tally(uint64_t thing) {
  static struct tally { uint64_t thing, step, count; } tallies[TALLIES];
  struct tally *tally = &tallies[thing % TALLIES];
  if (tally->thing != thing || tally->step != stacks_step()) *tally = (struct tally){thing, stacks_step(), 0};
  return ++tally->count;
}

static uint64_t mix(uint64_t key, uint64_t word) {
  return scramble(key ^ scramble(word + 1));
}

static uint64_t mix_bytes(uint64_t key, const void *bytes, size_t size) {
  return size ? mix(key, (uint64_t)bytes_hash(bytes, size)) : key;
}

// Returns whether the explorer may still need the surroundings.
static bool add_key(uint64_t number, const struct block *block) {
  struct buffer_key key = {number | 1UL << 63, block ? block_start(block) : 0, block ? block_end(block) : 0};
  output_field(&key, sizeof key);
  return __atomic_load_n(&channel->settled[key.key % SETTLED_KEYS], __ATOMIC_RELAXED) != key.key;
}

static void add_links(struct links links) {
  for (size_t i = 0; i < least(links.count, DESCRIBED_LINKS); i++) {
    const struct link *link = &links.items[i];
    size_t size = link->block ? least(link->block_end - link->address, BYTES_OF_LINK) : BYTES_OF_LINK;
    size = mapped_length(link->address, size, false) & -sizeof(Addr);
    if (size) scenes_add_excerpt(link->address, (const void *)link->address, size);
  }
  output_field(links.items, links.count * sizeof *links.items);
}

static const struct block *block_at(Addr address) {
  if (!is_between(address, LIBRARY_ZONE, DLOPEN_ZONE) || is_between(address, frames_bottom(), frames_base()))
    return NULL;
  const struct block *block = heap_find(address < HEAP_ZONE ? &rank->library_heap : &rank->program_heap, address);
  return block && is_between(address, block_start(block), block_end(block)) ? block : NULL;
}

// On the heap, the question is one about types: all blocks from one place count as alike, wherever the buffer lies.
static uint64_t heap_key(uint64_t site, const struct block *block, const struct buffer_head *head,
                         const struct buffer_run *runs, size_t run_count) {
  uint64_t key = mix(mix(site, block->allocated_at), head->type);
  key = mix(mix(key, head->overruns), head->event == BUFFER_KEPT);
  for (size_t i = 0; i < run_count; i++)
    if (runs[i].type != (i ? runs[i - 1].type : head->type)) key = mix(key, runs[i].type);
  return key;
}

void surroundings_add(const struct buffer_head *head, const struct buffer_run *runs, size_t run_count) {
  uint64_t site = stacks_site_name();
  const struct block *block = block_at(head->first);
  if (!block) {
    bool with_memory = tally(site) <= MEMORIES_OF_SITE;
    if (add_key(mix_bytes(mix_bytes(mix(site, machine_sp()), head, sizeof *head), runs, run_count * sizeof *runs),
                NULL))
      scenes_add(with_memory);
    return;
  }
  uint64_t key = heap_key(site, block, head, runs, run_count);
  bool is_first = tally(key) == 1;
  if (!add_key(key, block) || !is_first) return;
  scenes_add(true);
  if (head->event == BUFFER_KEPT)
    stacks_add_field(block->allocated_at);
  else if (!rank->python) // whose objects would all be searched in vain
    add_links(links_find(block, head->first));
}

static bool may_outlive_variable(Addr start, uint64_t stack) {
  return is_between(start, machine_sp(), frames_base()) && stack && !rank->switches_stacks &&
         !rank_is_of_first_edition();
}

static void ask_lifetime(enum buffer_event event, Addr start, const char *label, uint64_t stack, uint64_t now) {
  struct buffer_head head = {.first = start, .end = start + 1, .anchor = start, .event = event};
  output_record(RECORD_BUFFER);
  output_field(&head, sizeof head);
  output_field(label, VG_(strlen)(label));
  stacks_add_field(stack);
  if (add_key(mix(mix(stack, now), start), NULL)) scenes_add(false);
}

void surroundings_release(Addr start, const char *label, uint64_t stack) {
  if (may_outlive_variable(start, stack)) ask_lifetime(BUFFER_RELEASED, start, label, stack, stacks_remember());
}

void surroundings_expose(Addr start, uint64_t stack) {
  if (may_outlive_variable(start, stack))
    ask_lifetime(BUFFER_EXPOSED, start, "MPI_Win_create", stack, stacks_site_name());
}
