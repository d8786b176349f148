#include "memory/access.h"

#include <pub_tool_debuginfo.h>

#include "amd64/machine.h"
#include "memory/claims.h"
#include "memory/code.h"
#include "memory/mapped.h"
#include "rank/frames.h"
#include "rank/rank.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"
#include "step/step.h"
#include "step/touches.h"
#include "step/verdicts.h"
#include "world/fill.h"

enum { NULL_PAGES = 1 << 16, NEAR = 1 << 20, MOST_LETTERS = 200 };

static bool in_program_heap(Addr address) {
  return is_between(address, HEAP_ZONE, DLOPEN_ZONE);
}

static bool in_library_heap(Addr address) {
  return is_between(address, LIBRARY_ZONE, HEAP_ZONE);
}

static size_t shadow_allows(Addr start, size_t size, bool store) {
  size_t mapped = mapped_length(start, size, store);
  return shadow_find(start, store ? SHADOW_STOPS_STORE : SHADOW_STOPS_LOAD, mapped);
}

// The shadow doesn't cover all of a huge gap or freed block.
static size_t heap_allows(Addr start, size_t size, const struct block *block) {
  if (!in_program_heap(start) && (!in_library_heap(start) || rank_is_of_first_edition())) return size;
  bool inside = block && block->kind != BLOCK_FREED && is_between(start, block_start(block), block_end(block));
  return inside ? least(size, block_end(block) - start) : 0;
}

// How many bytes from the start may be used.
static size_t allowed(Addr start, size_t size, bool store, const struct block *block) {
  return shadow_allows(start, heap_allows(start, size, block), store);
}

static const struct block *block_with(Addr address) {
  if (in_library_heap(address)) return heap_find(&rank->library_heap, address);
  return in_program_heap(address) ? heap_find(&rank->program_heap, address) : NULL;
}

size_t access_room(Addr start, size_t size, bool store) {
  return mapped_length(start, heap_allows(start, size, block_with(start)), store);
}

// The block that an access at this address was most likely meant for.
static const struct block *nearest_block(Addr address) {
  if (!in_program_heap(address)) return NULL;
  const struct block *before = heap_before(&rank->program_heap, address), *after;
  if (before && address < block_start(before)) {
    after = before;
    before = heap_before(&rank->program_heap, (Addr)after - 1);
  } else {
    after = heap_after(&rank->program_heap, address);
  }
  if (before && address < block_end(before)) return before;
  size_t past = before ? address - block_end(before) : NEAR, short_of = after ? block_start(after) - address : NEAR;
  if (least(past, short_of) >= NEAR) return NULL;
  return past <= short_of ? before : after;
}

static bool is_dead_stack(Addr address) {
  return !rank->switches_stacks && is_between(address, frames_bottom(), machine_sp());
}

static enum guest_fault fault_at(Addr address, bool store, const struct block *block) {
  if (block && block->kind == BLOCK_FREED) return GUEST_FREED;
  if (block && !is_between(address, block_start(block), block_end(block))) return GUEST_PAST_BLOCK;
  if (mapped_length(address, 1, store) && *shadow_of(address) & (store ? SHADOW_OWNED : SHADOW_EXCLUSIVE))
    return GUEST_OWNED;
  return GUEST_UNMAPPED;
}

static void describe_block(const struct block *block, struct guest_verdict *verdict) {
  verdict->block = block ? block_start(block) : 0;
  verdict->block_size = block ? block->size : 0;
  verdict->stack = block ? block->allocated_at : 0;
}

bool access_check(Addr start, size_t size, bool store, struct guest_verdict *verdict) {
  const struct block *block = block_with(start);
  size_t fine = is_dead_stack(start) ? 0 : allowed(start, size, store, block);
  *verdict = (struct guest_verdict){0};
  describe_block(block, verdict);
  if (fine == size) return true;
  if (!fine) describe_block(block = nearest_block(start), verdict);
  verdict->address = start + fine;
  verdict->fault = fault_at(start + fine, store, block);
  if (verdict->fault != GUEST_OWNED) return false;
  const struct claim *owner = claims_owner(start + fine, !store);
  verdict->stack = owner->stack;
  verdict->owner = owner->label;
  return false;
}

static const char *name_of(enum block_kind kind) {
  switch (kind) {
  case BLOCK_LIVE:
  case BLOCK_REACHED: return "block";
  case BLOCK_MAPPED: return "mapping";
  case BLOCK_FREED: return "freed block";
  }
  UNREACHABLE();
}

static const char *describe_near_block(Addr address, const struct block *block) {
  static char text[MOST_LETTERS];
  const char *kind = name_of(block->kind);
  bool before = address < block_start(block), after = address >= block_end(block);
  size_t distance = before ? block_start(block) - address : address - (after ? block_end(block) : block_start(block));
  const char *side = before ? "before" : after ? "after" : "inside";
  int length = distance ? (int)VG_(sprintf)(text, "%lu byte%s %s", distance, plural(distance), side)
                        : (int)VG_(sprintf)(text, "%s", after ? "just after" : "at the start of");
  const char *doubt = block_with(address) ? "" : ", or in a block that was freed earlier";
  VG_(sprintf)(text + length, " a %s of %lu byte%s%s", kind, block->size, plural(block->size), doubt);
  return text;
}

const char *access_describe(Addr address) {
  for (const struct mapped_file *mapped = rank->mapped_files; mapped; mapped = mapped->next)
    if (is_between(address, mapped->start + mapped->backed, mapped->start + mapped->size))
      return "in a mapped page beyond the end of its file (SIGBUS)";
  const struct block *block = nearest_block(address);
  if (block) return describe_near_block(address, block);
  if (address < NULL_PAGES) return "reached through a null pointer";
  if (fill_byte() && address >> 48 == fill_byte() * EACH_BYTE >> 48)
    return "reached through a pointer that was never written";
  if (in_program_heap(address)) return "in no live block of the heap: it may have been freed";
  if (snapshots_is_private(address) || (in_library_heap(address) && mapped_length(address, 1, false)))
    return "in the MPI library's own memory";
  if (is_between(address, rank->stack_bottom, frames_of_first_thread().top)) return "on the stack";
  if (mapped_length(address, 1, true)) return "in static memory";
  return mapped_length(address, 1, false) ? "in read-only memory" : "in no memory of the program";
}

static void begin_invalid(Addr start, size_t size, bool store, Addr bad) {
  char amount[MOST_LETTERS] = "";
  if (rank->handles_bad_addresses) step_note_bound(BOUND_FAULT_HANDLER);
  if (size) VG_(snprintf)(amount, sizeof amount, " of %lu byte%s", size, plural(size));
  verdicts_finding(store ? FINDING_MEM_INVALID_WRITE : FINDING_MEM_INVALID_READ, "%s%s at address %#lx%s %s%s",
                   store ? "write" : "read", amount, start, bad == start ? ", which is" : " runs on to",
                   access_describe(bad), mapped_length(bad, 1, false) ? "" : " (SIGSEGV)");
}

void access_report_overflow(void) {
  if (rank->thread_stack.top) {
    verdicts_finding(FINDING_STACK_OVERFLOW, "a thread's stack outgrows its %lu KB (SIGSEGV)",
                     (frames_top() - frames_bottom()) >> 10);
    verdicts_die();
  }
  if (rank->stack_limit > MOST_STACK)
    verdicts_undecided("needs more than %lu MB of stack, which is all that it can get here", MOST_STACK >> 20);
  verdicts_finding(FINDING_STACK_OVERFLOW, "the stack outgrows its limit of %lu MB (SIGSEGV)", frames_size() >> 20);
  verdicts_die();
}

void access_report(Addr start, size_t size, bool store) {
  Addr lowest = rank->thread_stack.top ? frames_bottom() - NEAR : VALGRIND_ZONE;
  if (is_between(machine_sp(), lowest, frames_bottom() + RED_ZONE)) access_report_overflow();
  size_t fine = allowed(start, most(size, 1), store, block_with(start));
  Addr bad = fine < size ? start + fine : start;
  const struct block *block = fine ? block_with(start) : nearest_block(start);
  if (fault_at(bad, store, block) == GUEST_OWNED) {
    const struct claim *owner = claims_owner(bad, !store);
    verdicts_finding(store ? FINDING_MEM_OWNED_WRITE : FINDING_MEM_OWNED_READ,
                     "%s of %lu byte%s %s the buffer of an %s that has not completed", store ? "write" : "read", size,
                     plural(size), store ? "to" : "from", owner->label);
    claims_name_owner(owner);
  } else {
    begin_invalid(start, size, store, bad);
  }
  verdicts_detail("address", start);
  if (size) verdicts_detail("size", size);
  if (block) verdicts_block(block);
  verdicts_die();
}

// The shadow is quicker to ask than the heap, which only decides on large ranges and the first store to a page.
static void require(Addr start, size_t size, bool store) {
  if (!size) return;
  if (size > PAGE) step_heed_interrupt();
  bool by_shadow = size <= PAGE_BYTES && (!store || (start < SHADOW_ZONE && snapshots_dirty[start >> PAGE_BITS]));
  if ((by_shadow ? shadow_allows(start, size, store) : allowed(start, size, store, block_with(start))) < size)
    access_report(start, size, store);
  if (rank->regions) touches_note(start, size, store);
}

const void *access_load(Addr start, size_t size) {
  require(start, size, false);
  return (const void *)start;
}

void *access_store(Addr start, size_t size) {
  require(start, size, true);
  return snapshots_edit((void *)start, size);
}

void *access_store_by_program(Addr start, size_t size) {
  if (size && snapshots_is_private(start)) access_report(start, size, true);
  return access_store(start, size);
}

void access_boot(void) {
  for (const DebugInfo *object = NULL; !rank_is_of_first_edition() && (object = VG_(next_DebugInfo)(object));) {
    Addr start = VG_(DebugInfo_get_got_avma)(object), zeros = VG_(DebugInfo_get_bss_avma)(object);
    if (start && zeros && code_owner(VG_(DebugInfo_get_text_avma)(object)) == CODE_AISLINN)
      snapshots_make_private(start, zeros + VG_(DebugInfo_get_bss_size)(object));
  }
}

size_t access_scan(Addr start, size_t limit, uint8_t stop, uint8_t other_stop) {
  size_t mapped = mapped_length(start, limit, false), length = 0;
  const uint8_t *bytes = (const uint8_t *)start, *shadow = shadow_of(start);
  while (length < mapped && !(shadow[length] & SHADOW_STOPS_LOAD) && bytes[length] != stop &&
         bytes[length] != other_stop)
    length++;
  if (length < limit && (length == mapped || shadow[length] & SHADOW_STOPS_LOAD))
    access_report(start + length, 1, false);
  if (rank->regions) touches_note(start, least(length + 1, limit), false);
  return length;
}
