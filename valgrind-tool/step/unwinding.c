#include "step/unwinding.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_stacktrace.h>
#include <sys/mman.h>

#include "amd64/machine.h"
#include "base/bytes.h"
#include "base/core.h"
#include "rank/frames.h"
#include "rank/rank.h"

enum { RULE_BITS = 10, PROBED_WORDS = 32, OUTERMOST_FRAME = 16 };

// The caller's stack pointer is a register plus an offset, and the return address lies just below it.
struct rule {
  Addr pc;
  uint32_t offset;
  enum __attribute__((packed)) { IRREGULAR, FROM_SP, FROM_FP } base;
  uint8_t saved_fp; // how many words below the caller's stack pointer, or 0 if the register is unchanged
};

static struct rule rules[1 << RULE_BITS];

// Each word of the made-up stack, and the register that the rule shouldn't need, holds a value that is no address.
static bool confirm(struct rule *rule) {
  const Addr unused = 1UL << 62, first_word = 1UL << 61;
  Addr stack[PROBED_WORDS + 2], top = (Addr)&stack[PROBED_WORDS], start = top - rule->offset;
  for (size_t i = 0; i < COUNT(stack); i++) stack[i] = first_word + PROBED_WORDS - i;
  struct unwound before = {rule->pc, rule->base == FROM_SP ? start : unused, rule->base == FROM_FP ? start : unused};
  struct unwound after = before;
  if (!VG_(use_CF_info)(&after, (Addr)stack, (Addr)(stack + COUNT(stack) - 1))) return false;
  if (after.sp != top || after.pc != first_word + 1) return false;
  rule->saved_fp = after.fp == before.fp ? 0 : (uint8_t)(after.fp - first_word);
  return after.fp == before.fp || is_between(after.fp, first_word + 1, first_word + PROBED_WORDS + 1);
}

bool unwinding_has_frame_pointer(Addr pc) {
  return confirm(&(struct rule){pc, 2 * sizeof(Addr), FROM_FP, 0});
}

static struct rule learn(struct unwound frame) {
  struct unwound caller = frame;
  if (!VG_(use_CF_info)(&caller, frame.sp - RED_ZONE, frames_top() - sizeof(Addr)))
    return (struct rule){.pc = frame.pc};
  struct rule guesses[] = {{frame.pc, (uint32_t)(caller.sp - frame.sp), FROM_SP, 0},
                           {frame.pc, (uint32_t)(caller.sp - frame.fp), FROM_FP, 0}};
  for (size_t i = 0; i < COUNT(guesses); i++)
    if (confirm(&guesses[i])) return guesses[i];
  return (struct rule){.pc = frame.pc};
}

// Each place has two neighbouring entries to choose from.
static const struct rule *rule_for(struct unwound frame) {
  struct rule *pair = &rules[frame.pc * 0x9e3779b97f4a7c15U >> (64 - RULE_BITS) & -2];
  if (pair[0].pc == frame.pc) return &pair[0];
  if (pair[1].pc == frame.pc) return &pair[1];
  pair[1] = pair[0];
  pair[0] = learn(frame);
  return pair;
}

// Returns false if the frame has no rule, or if that leads off the stack.
static bool go_to_caller(struct unwound *frame, Addr lowest) {
  const struct rule *rule = rule_for(*frame);
  Addr sp = (rule->base == FROM_SP ? frame->sp : frame->fp) + rule->offset;
  if (rule->base == IRREGULAR || sp <= frame->sp || sp > frames_base()) return false;
  const Addr *words = (const Addr *)sp;
  if ((Addr)(words - rule->saved_fp) < lowest || words[-1] <= 1) return false;
  *frame = (struct unwound){words[-1] - 1, sp, rule->saved_fp ? words[-rule->saved_fp] : frame->fp};
  return true;
}

// Past the outermost frame, Valgrind guesses more from the process's arguments.
static bool is_outermost(Addr sp) {
  return sp >= frames_base() - OUTERMOST_FRAME;
}

// The last byte of E8 and a distance, or of FF /2 with any operand.
static bool ends_call(Addr pc) {
  enum { LONGEST = 7, DIRECT = 5 };
  const uint8_t *end = (const uint8_t *)pc + 1;
  if (!VG_(am_is_valid_for_client)(pc + 1 - LONGEST, LONGEST, PROT_READ)) return false;
  bool does = end[-DIRECT] == 0xe8;
  for (int length = 2; length <= LONGEST; length++) does |= end[-length] == 0xff && (end[1 - length] & 0x38) == 0x10;
  return does;
}

// A coroutine returns to a place from which nothing has called it. Past that, Valgrind guesses from what lies beside
// its stack.
static void trim_at_coroutine(struct trace *trace) {
  size_t depth = 1;
  while (depth < trace->depth && ends_call(trace->pcs[depth])) depth++;
  trace->depth = depth;
}

static void trim(struct trace *trace) {
  if (rank->switches_stacks) trim_at_coroutine(trace);
  while (trace->depth > 1 &&
         (trace->sps[trace->depth - 1] >= frames_base() || is_outermost(trace->sps[trace->depth - 2])))
    trace->depth--;
}

static bool trace_by_rules(struct trace *trace, unsigned most_frames) {
  struct unwound frame = {machine_pc(), machine_sp(), machine_frame_pointer()};
  if (!is_between(frame.sp, frames_bottom() + RED_ZONE, frames_base())) return false;
  for (trace->depth = 0;;) {
    trace->pcs[trace->depth] = frame.pc;
    trace->sps[trace->depth] = frame.sp;
    trace->fps[trace->depth++] = frame.fp;
    if (trace->depth == most_frames || is_outermost(frame.sp)) break;
    if (!go_to_caller(&frame, machine_sp() - RED_ZONE)) return false;
  }
  trim(trace);
  return true;
}

static void trace_by_valgrind(struct trace *trace, unsigned most_frames) {
  trace->depth = VG_(get_StackTrace)(THE_THREAD, trace->pcs, most_frames, trace->sps, trace->fps, 0);
  trim(trace);
}

static void verify(const struct trace *trace, unsigned most_frames) {
  struct trace other;
  trace_by_valgrind(&other, most_frames);
  size_t size = trace->depth * sizeof(Addr);
  ASSERT(trace->depth == other.depth && bytes_equal(trace->pcs, other.pcs, size));
  ASSERT(bytes_equal(trace->sps, other.sps, size) && bytes_equal(trace->fps, other.fps, size));
}

void unwinding_trace(struct trace *trace, unsigned most_frames) {
  ASSERT(most_frames && most_frames <= MOST_FRAMES);
  if (!trace_by_rules(trace, most_frames))
    trace_by_valgrind(trace, most_frames);
  else if (channel->self_check)
    verify(trace, most_frames);
}
