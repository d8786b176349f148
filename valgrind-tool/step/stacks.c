#include "step/stacks.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_hashtable.h>

#include "amd64/machine.h"
#include "base/bytes.h"
#include "rank/frames.h"
#include "step/handovers.h"
#include "step/output.h"
#include "step/places.h"
#include "step/python.h"

enum { REMEMBERED_FRAMES = 24, FEW_FRAMES = 4, RECENTS = 61 };

// Begins like a VgHashNode.
struct remembered {
  struct remembered *next;
  UWord name;
  size_t depth;
  Addr pcs[];
};

// A stack that was unwound in this step. A loop over a window asks for the same one at each element.
struct recent {
  uint64_t step, name;
  size_t callers;
  Addr pc, sp;
  const Addr *slots[MOST_FRAMES]; // of the return addresses
  Addr returns[MOST_FRAMES];
};

static VgHashTable *known;
static struct recent recents[RECENTS];
static uint64_t step = 1;
static struct trace site;

void stacks_init(void) {
  known = VG_(HT_construct)("aislinn.stacks");
  places_init();
  python_init();
}

static size_t depth_above_interpreter(const struct trace *trace) {
  size_t depth = 0;
  while (depth < trace->depth && !python_holds(trace->pcs[depth])) depth++;
  return depth;
}

static size_t add_exit_frames(Addr *frames, size_t room) {
  const struct remembered *stack = VG_(HT_lookup)(known, rank->python->exit_stack);
  size_t count = 0;
  for (size_t i = 0; stack && i < stack->depth && count < room; i++)
    if (places_hold(stack->pcs[i])) frames[count++] = stack->pcs[i];
  return count;
}

// The interpreter takes other ways through itself as it specialises a line, so its frames would make one place many.
// Most stacks are those of its own calls of malloc, and need next to no unwinding. Only `pcs` is of use afterwards.
static void unwind_script(struct trace *trace) {
  unwinding_trace(trace, 2);
  if (depth_above_interpreter(trace) == 2) unwinding_trace(trace, REMEMBERED_FRAMES);
  size_t native = depth_above_interpreter(trace),
         count = python_frames(trace->pcs + native, MOST_FRAMES - native, step);
  if (!count) count = add_exit_frames(trace->pcs + native, MOST_FRAMES - native);
  trace->depth = most(native + count, 1);
}

void stacks_begin_step(void) {
  step++;
}

uint64_t stacks_step(void) {
  return step;
}

static uint64_t remember(const struct trace *trace) {
  size_t size = trace->depth * sizeof(Addr);
  uint64_t name = (uint64_t)bytes_hash(trace->pcs, size) | 1UL << 63;
  if (VG_(HT_lookup)(known, name)) return name;
  struct remembered *stack = VG_(malloc)("aislinn.stack", sizeof *stack + size);
  *stack = (struct remembered){.name = name, .depth = trace->depth};
  bytes_copy(stack->pcs, trace->pcs, size);
  VG_(HT_add_node)(known, stack);
  return name;
}

static bool is_present(const struct recent *recent) {
  if (recent->step != step || recent->pc != machine_pc() || recent->sp != machine_sp()) return false;
  for (size_t i = 0; i < recent->callers; i++)
    if (*recent->slots[i] != recent->returns[i]) return false;
  return true;
}

// One that runs through memory of the program's own, such as a coroutine's, is never present.
static void make_recent(struct recent *recent, const struct trace *trace) {
  recent->step = step;
  recent->name = remember(trace);
  recent->callers = 0;
  recent->pc = machine_pc();
  recent->sp = machine_sp();
  for (size_t i = 1; i < trace->depth; i++) {
    const Addr *slot = (const Addr *)trace->sps[i] - 1;
    if ((Addr)slot < frames_bottom() || (Addr)slot >= frames_base()) {
      recent->step = 0;
      return;
    }
    recent->slots[recent->callers] = slot;
    recent->returns[recent->callers++] = *slot;
  }
}

uint64_t stacks_remember_places(const struct python_place *places, size_t count) {
  struct trace trace = {.depth = least(count, MOST_FRAMES)};
  for (size_t i = 0; i < trace.depth; i++) trace.pcs[i] = places_name(&places[i]);
  return remember(&trace);
}

// A stack that ends there may not have come to the user's own call yet.
static bool is_in_library(Addr pc) {
  const NSegment *segment = VG_(am_find_nsegment)(pc);
  const char *path = segment ? VG_(am_get_filename)(segment) : NULL;
  return path && VG_(strstr)(path, ".so");
}

uint64_t stacks_remember(void) {
  struct trace trace;
  if (rank->python) {
    unwind_script(&trace);
    return remember(&trace);
  }
  struct recent *recent = &recents[machine_pc() % RECENTS];
  if (!is_present(recent)) {
    unwinding_trace(&trace, REMEMBERED_FRAMES);
    if (trace.depth == REMEMBERED_FRAMES && is_in_library(trace.pcs[trace.depth - 1]))
      unwinding_trace(&trace, MOST_FRAMES);
    make_recent(recent, &trace);
  }
  return recent->name;
}

size_t stacks_depth(uint64_t name) {
  const struct remembered *stack = VG_(HT_lookup)(known, name);
  return stack ? stack->depth : 0;
}

void stacks_add_field(uint64_t name) {
  const struct remembered *stack = VG_(HT_lookup)(known, name);
  output_field(stack ? stack->pcs : NULL, stack ? stack->depth * sizeof(Addr) : 0);
}

void stacks_add_site(const void *call, size_t size) {
  if (rank->python)
    unwind_script(&site);
  else
    unwinding_trace(&site, MOST_FRAMES);
  handovers_name_thread();
  output_record(RECORD_SITE);
  output_field(site.pcs, site.depth * sizeof(Addr));
  output_field(call, size);
}

uint64_t stacks_site_name(void) {
  return (uint64_t)bytes_hash(site.pcs, site.depth * sizeof(Addr));
}

size_t stacks_frames(struct frame frames[MOST_FRAMES]) {
  struct trace trace;
  unwinding_trace(&trace, MOST_FRAMES);
  for (size_t i = 0; i < trace.depth; i++) frames[i] = (struct frame){trace.pcs[i], trace.sps[i], trace.fps[i]};
  return trace.depth;
}

Addr stacks_caller(void) {
  struct trace trace;
  unwinding_trace(&trace, 2);
  return trace.depth > 1 ? trace.pcs[1] : 0;
}

bool stacks_are_within(const char *function) {
  struct trace trace;
  unwinding_trace(&trace, FEW_FRAMES);
  const HChar *name;
  for (size_t i = 0; i < trace.depth; i++)
    if (VG_(get_fnname)(VG_(current_DiEpoch)(), trace.pcs[i], &name) && !VG_(strcmp)(name, function)) return true;
  return false;
}
