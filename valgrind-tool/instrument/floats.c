#include "instrument/floats.h"

#include <pub_tool_debuginfo.h>

#include "amd64/sse.h"
#include "amd64/x87.h"
#include "memory/access.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/step.h"
#include "step/verdicts.h"

enum { OPCODE_CONTROL = 0xae, LOAD_CONTROL = 2, STORE_CONTROL = 3, VALID_CONTROL = 0xffff };

// What the C library's function at a place does with the flags.
enum flag_use { FLAGS_PASS_THROUGH, FLAGS_ARE_CLEARED, FLAGS_ARE_TESTED };

// An instruction of the guest. It lives as long as the worker.
struct site {
  struct instruction instruction;
  const void *copy;
  enum flag_use flag_use;
};

// DisResult of Valgrind's decoder, as it is since version 3.16.
struct decoded {
  UInt length, what_next, hint, jump;
};

static bool translates_exactly; // some rank in this worker has come to compute exactly
static struct sse_result result;

static bool computes_exactly(void) {
  return rank->computes_exactly || guest.tests_float_flags;
}

static _Noreturn void report_trap(unsigned flags) {
  static const char *const names[] = {"invalid operation", "subnormal operand", "division by zero",
                                      "overflow",          "underflow",         "inexact result"};
  if (rank->handles_bad_arithmetic) step_note_bound(BOUND_FAULT_HANDLER);
  verdicts_finding(FINDING_SIGNAL, "SIGFPE: floating-point %s, for which the program has enabled a trap",
                   names[__builtin_ctz(flags)]);
  verdicts_die();
}

static void run_x87(const struct site *site) {
  struct x87_operand operand = x87_operand(&site->instruction);
  Addr address = operand.size ? instruction_address(&site->instruction) : 0;
  if (operand.is_stored)
    access_store(address, operand.size);
  else
    access_load(address, operand.size);
  unsigned trapped = x87_run(&rank->x87, &site->instruction, site->copy, address);
  if (trapped) report_trap(trapped);
}

// Valgrind's own version of the instruction runs between these two, and has its accesses checked.
static void before_sse(const struct site *site) {
  if (computes_exactly()) sse_run(&site->instruction, site->copy, rank->sse_control, &result);
}

static void after_sse(const struct site *site) {
  if (!computes_exactly()) return;
  unsigned trapped = result.flags & ~(rank->sse_control >> SSE_MASK_SHIFT);
  if (trapped) report_trap(trapped);
  rank->sse_control |= result.flags;
  sse_give_result(&site->instruction, &result);
}

// -ffast-math flushes to zero from the start. That alone isn't worth the time.
static void heed_control(enum flag_use use) {
  if (computes_exactly()) return;
  if (use == FLAGS_ARE_TESTED) step_note_bound(BOUND_FLOAT_FLAGS);
  rank->computes_exactly = use != FLAGS_PASS_THROUGH || (rank->sse_control & (SSE_MASKS | SSE_ROUNDING)) != SSE_INITIAL;
  if (!rank->computes_exactly && rank->sse_control & SSE_FLUSHES_TO_ZERO) step_note_bound(BOUND_FLUSH_TO_ZERO);
}

// Returns whether Valgrind must drop its translations.
static uint64_t move_control(const struct site *site) {
  Addr address = instruction_address(&site->instruction);
  if ((site->instruction.reg & 7) == STORE_CONTROL)
    STORE(uint32_t, address) = rank->sse_control;
  else
    rank->sse_control = LOAD(uint32_t, address) & VALID_CONTROL;
  cpu->guest_SSEROUND = (rank->sse_control & SSE_ROUNDING) >> SSE_ROUNDING_SHIFT;
  heed_control(site->flag_use);
  if (translates_exactly || !rank->computes_exactly) return false;
  machine_name_stale_code(0, SHADOW_ZONE);
  return translates_exactly = true;
}

bool floats_checks_itself(const IRDirty *call) {
  const void *helper = call->cee->addr;
  return helper == run_x87 || helper == before_sse || helper == after_sse || helper == move_control;
}

static enum flag_use flag_use_at(Addr pc) {
  const HChar *name;
  if (!VG_(get_fnname)(VG_(current_DiEpoch)(), pc, &name)) return FLAGS_PASS_THROUGH;
  if (starts_with(name, "fetestexcept") || starts_with(name, "fegetexceptflag")) return FLAGS_ARE_TESTED;
  return starts_with(name, "feclearexcept") || starts_with(name, "feholdexcept") ? FLAGS_ARE_CLEARED
                                                                                 : FLAGS_PASS_THROUGH;
}

static IRExpr **site_argument(struct site site) {
  struct site *kept = VG_(malloc)("aislinn.floats", sizeof site);
  *kept = site;
  return mkIRExprVec_1(ir_word((Addr)kept));
}

static void add_control_move(IRSB *block, struct site site, Addr next) {
  IRTemp stale = newIRTemp(block->tyenv, Ity_I64);
  IR_CALL(block, move_control, site_argument(site))->tmp = stale;
  ir_exit(block, ir_binary(block, Iop_CmpNE64, IRExpr_RdTmp(stale), ir_word(0)), Ijk_InvalICache, next);
}

static void surround_sse(IRSB *block, int first, struct site site) {
  IRExpr **arguments = site_argument(site);
  IR_CALL(block, before_sse, arguments);
  IRStmt *before = block->stmts[block->stmts_used - 1];
  for (int i = block->stmts_used - 1; i > first; i--) block->stmts[i] = block->stmts[i - 1];
  block->stmts[first] = before;
  IR_CALL(block, after_sse, deepCopyIRExprVec(arguments));
}

// Valgrind's statements for the instruction begin at `first`. The last, which sets the program counter, must stay last.
static void rewrite(IRSB *block, int first, Addr pc, Addr next) {
  struct instruction instruction;
  const uint8_t *operands = instruction_read_opcode(&instruction, (const uint8_t *)pc);
  bool is_x87 = x87_has(&instruction),
       is_sse = (translates_exactly || guest.tests_float_flags) && sse_computes(&instruction);
  if (!is_x87 && !is_sse && (instruction.map != MAP_0F || instruction.opcode != OPCODE_CONTROL)) return;
  if ((Addr)operands < next) instruction_read_operands(&instruction, operands);
  unsigned extension = instruction.reg & 7;
  if (!is_x87 && !is_sse &&
      (instruction.rm != NO_REGISTER || (extension != LOAD_CONTROL && extension != STORE_CONTROL)))
    return;
  IRStmt *last = block->stmts[--block->stmts_used];
  if (!is_sse) block->stmts_used = first;
  if (is_sse)
    surround_sse(block, first, (struct site){instruction, .copy = instruction_copy(&instruction)});
  else if (is_x87)
    IR_CALL(block, run_x87, site_argument((struct site){instruction, .copy = instruction_copy(&instruction)}));
  else
    add_control_move(block, (struct site){instruction, .flag_use = flag_use_at(pc)}, next);
  addStmtToIRSB(block, last);
}

typedef struct decoded decoder(IRSB *block, const UChar *code, Long offset, Addr pc, VexArch machine,
                               const VexArchInfo *features, const VexAbiInfo *conventions, VexEndness endness,
                               Bool complains);

decoder __real_disInstr_AMD64, __wrap_disInstr_AMD64;

struct decoded __wrap_disInstr_AMD64(IRSB *block, const UChar *code, Long offset, Addr pc, VexArch machine,
                                     const VexArchInfo *features, const VexAbiInfo *conventions, VexEndness endness,
                                     Bool complains) {
  int first = block->stmts_used;
  struct decoded decoded =
      __real_disInstr_AMD64(block, code, offset, pc, machine, features, conventions, endness, complains);
  if (booted && decoded.length && !rank_is_of_first_edition()) rewrite(block, first, pc, pc + decoded.length);
  return decoded;
}
