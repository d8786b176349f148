#include "instrument/loops.h"

#include "amd64/native.h"
#include "base/bytes.h"
#include "instrument/induction.h"
#include "memory/sweeps.h"
#include "step/computing.h"
#include "step/step.h"
#include "threads/spins.h"

enum { FEWEST_TURNS = 24, MOST_TURNS = 1 << 13, VECTOR = 16 };
enum { FIRST_REFUSAL = 40, REFUSALS = 23 }; // bits, each of which is worth more than a distance

struct access {
  struct series address;
  uint8_t size, alignment;
  bool is_store;
};

// It lives as long as the worker.
struct loop {
  struct native_loop copy;
  struct linear distance;
  int64_t pace, cost;
  unsigned copies, instructions;
  uint64_t refusal; // its bit in refused_loops, which it may share with others
  size_t access_count, range_count;
  struct access *accesses;
  struct induction_range *ranges;
};

static bool is_short(int64_t stride) {
  return stride == (int32_t)stride;
}

static bool stays_within(const struct induction_range *range, int64_t turns) {
  int64_t first = linear_value(&range->value.first), stride = linear_value(&range->value.stride);
  if (first < range->lowest || first > range->highest || !is_short(stride)) return false;
  int64_t last = first + (turns - 1) * stride;
  return last >= range->lowest && last <= range->highest;
}

static bool clear_access(const struct access *access, size_t turns) {
  struct sweep sweep = {linear_value(&access->address.first), linear_value(&access->address.stride), turns,
                        access->size, access->is_store};
  return is_short(sweep.stride) && !((sweep.first | sweep.stride) & (access->alignment - 1)) && sweeps_clear(&sweep);
}

static bool clear_turns(const struct loop *loop, int64_t turns) {
  for (size_t i = 0; i < loop->range_count; i++)
    if (!stays_within(&loop->ranges[i], turns)) return false;
  for (size_t i = 0; i < loop->access_count; i++)
    if (!clear_access(&loop->accesses[i], turns)) return false;
  return !cpu->guest_SSEROUND;
}

// The turns count as the blocks that they would have been, and so end with the time slice.
static void run(const struct loop *loop) {
  int64_t distance = linear_value(&loop->distance);
  ASSERT(distance > 0 && machine_blocks_left() >= 0);
  int64_t turns = (int64_t)least(least((distance - 1) / loop->pace + 1, MOST_TURNS),
                                 (uint64_t)machine_blocks_left() * loop->copies);
  if (!turns) return;
  if (!clear_turns(loop, turns)) {
    machine_spares()->refused_loops |= loop->refusal;
    return;
  }
  native_run(loop->copy, turns);
  machine_count_blocks((unsigned)turns / loop->copies);
  computing_count(turns * loop->cost);
  step_profile.instructions += channel->profile ? turns * loop->instructions : 0;
}

// Valgrind drops a load whose value isn't used, and may make two small ones of one that the processor makes whole.
static bool can_run_natively(const struct induction *found) {
  size_t next = 0;
  for (size_t i = 0; i + 1 < found->instruction_count; i++) {
    size_t first = next;
    while (next < found->access_count && found->accesses[next].instruction == i) next++;
    enum native_kind kind = native_kind_of(found->instructions[i]);
    bool is_whole = next - first < 2 ||
                    (next - first == 2 && found->accesses[first].is_store < found->accesses[first + 1].is_store);
    if (!is_whole || kind == NATIVE_REFUSED || (kind == NATIVE_IN_REGISTERS) != (next == first)) return false;
  }
  return machine_is_conditional_jump((const uint8_t *)found->instructions[found->instruction_count - 1]);
}

static struct access access_of(const struct induction *found, const struct induction_access *access) {
  bool is_aligned =
      access->size >= VECTOR && native_kind_of(found->instructions[access->instruction]) == NATIVE_ALIGNED;
  return (struct access){access->address, access->size, is_aligned ? access->size : 1, access->is_store};
}

static const struct loop *keep(const struct induction *found, struct native_loop copy) {
  static unsigned count;
  size_t access_bytes = found->access_count * sizeof(struct access),
         range_bytes = found->range_count * sizeof(struct induction_range);
  struct loop *loop = VG_(malloc)("aislinn.loops", sizeof *loop + access_bytes + range_bytes);
  *loop = (struct loop){copy,
                        found->distance,
                        found->pace,
                        computing_of_jump(found->instructions[found->instruction_count - 1], found->instructions[0]),
                        found->copies,
                        (unsigned)found->instruction_count,
                        1UL << (FIRST_REFUSAL + count++ % REFUSALS),
                        found->access_count,
                        found->range_count,
                        (struct access *)(loop + 1),
                        (struct induction_range *)((char *)(loop + 1) + access_bytes)};
  for (size_t i = 0; i < found->access_count; i++) loop->accesses[i] = access_of(found, &found->accesses[i]);
  bytes_copy(loop->ranges, found->ranges, range_bytes);
  return loop;
}

// A loop that was refused isn't tried again in the same step.
static IRExpr *is_worth_trying(IRSB *block, const struct loop *loop) {
  IRExpr *refusals = ir_let(block, IRExpr_Get(SPARE_REGISTER(refused_loops), Ity_I64));
  IRExpr *refusal = ir_binary(block, Iop_And64, refusals, ir_word(loop->refusal));
  IRExpr *least_distance = ir_binary(block, Iop_Or64, refusal, ir_word(FEWEST_TURNS * loop->pace));
  return ir_binary(block, Iop_CmpLT64S, least_distance, linear_emit(block, &loop->distance));
}

// Threads take turns by the count of blocks, and branches are watched one by one.
void loops_add(IRSB *block, const IRSB *original, Addr start) {
  if (block->stmts_used || spins_are_watched || channel->branches != BRANCHES_IGNORE) return;
  const struct induction *found = induction_find(original, start);
  if (!found || !can_run_natively(found)) return;
  struct native_loop copy = native_copy(found->instructions, found->instruction_count - 1);
  if (!copy.code) return;
  const struct loop *loop = keep(found, copy);
  IRExpr *guard = is_worth_trying(block, loop);
  IR_CALL(block, run, mkIRExprVec_1(ir_word((Addr)loop)))->guard = guard;
}
