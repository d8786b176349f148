#include "instrument/instrument.h"

#include "dispatch/requests.h"
#include "dispatch/syscalls.h"
#include "instrument/arithmetic.h"
#include "instrument/checks.h"
#include "instrument/hooks.h"
#include "instrument/interpreter.h"
#include "instrument/interruptions.h"
#include "instrument/library.h"
#include "instrument/loops.h"
#include "memory/claims.h"
#include "memory/code.h"
#include "memory/main_program.h"
#include "rank/frames.h"
#include "snapshot/snapshots.h"
#include "step/branches.h"
#include "step/computing.h"
#include "step/python.h"
#include "step/step.h"
#include "threads/atomics.h"
#include "threads/spans.h"
#include "world/chance.h"
#include "world/clocks.h"

// A temporary as another one plus a constant.
struct sum {
  IRTemp base;
  int64_t offset;
};

struct rewriting {
  IRSB *block;
  Addr pc, end;          // of the instruction
  uint64_t instructions; // not yet counted
  struct sum *sums;      // by temporary
  struct sum lowest;     // of the stack pointers so far
  IRExpr *unrecorded;    // the same, unless frames_lowest has it
  struct vectors vectors;
  bool is_interpreter;
  struct own_stack own_stack;
  const struct library_block *library;
  IRStmt *counter; // the last change of the program counter, if nothing has needed it yet
};

static void record_lowest(struct rewriting *rewriting) {
  if (!rewriting->unrecorded || rewriting->is_interpreter) return;
  IRSB *block = rewriting->block;
  IRExpr *old = ir_load(block, ir_word((Addr)&frames_lowest), 8);
  IRExpr *lower = ir_binary(block, Iop_CmpLT64U, rewriting->unrecorded, old);
  ir_store(block, &frames_lowest, ir_let(block, IRExpr_ITE(lower, rewriting->unrecorded, old)));
  rewriting->unrecorded = NULL;
}

static struct sum sum_of(const struct rewriting *rewriting, const IRExpr *atom) {
  return atom->tag == Iex_RdTmp ? rewriting->sums[atom->Iex.RdTmp.tmp] : (struct sum){IRTemp_INVALID, 0};
}

static void follow_value(struct rewriting *rewriting, IRTemp temporary, const IRExpr *value) {
  struct sum *sum = &rewriting->sums[temporary];
  if (value->tag == Iex_RdTmp) *sum = sum_of(rewriting, value);
  if (value->tag == Iex_Get && value->Iex.Get.offset == REGISTER(RSP) && !rewriting->unrecorded)
    rewriting->lowest = *sum;
  if (value->tag == Iex_Get && value->Iex.Get.offset == REGISTER(RSP) && value->Iex.Get.ty == Ity_I64)
    rewriting->own_stack = (struct own_stack){temporary, false};
  if (value->tag != Iex_Binop || value->Iex.Binop.arg2->tag != Iex_Const) return;
  int sign = value->Iex.Binop.op == Iop_Add64 ? 1 : value->Iex.Binop.op == Iop_Sub64 ? -1 : 0;
  if (!sign) return;
  *sum = sum_of(rewriting, value->Iex.Binop.arg1);
  sum->offset += (int64_t)(sign * value->Iex.Binop.arg2->Iex.Const.con->Ico.U64);
}

// A run of pushes costs one update of frames_lowest, and a run of pops none.
static void follow_stack_pointer(struct rewriting *rewriting, IRExpr *value) {
  if (typeOfIRExpr(rewriting->block->tyenv, value) != Ity_I64) return;
  struct sum sum = sum_of(rewriting, value);
  bool comparable = sum.base != IRTemp_INVALID && sum.base == rewriting->lowest.base;
  if (comparable && sum.offset >= rewriting->lowest.offset) return;
  if (!comparable) record_lowest(rewriting);
  rewriting->lowest = sum;
  rewriting->unrecorded = value;
}

static void prepare_exit(struct rewriting *rewriting) {
  record_lowest(rewriting);
  if (!channel->profile || !rewriting->instructions) return;
  IRExpr *count = ir_load(rewriting->block, ir_word((Addr)&step_profile.instructions), 8);
  ir_store(rewriting->block, &step_profile.instructions,
           ir_binary(rewriting->block, Iop_Add64, count, ir_word(rewriting->instructions)));
  rewriting->instructions = 0;
}

static void read_counter_and_processor(registers *guest_registers) {
  uint64_t time = clocks_read();
  guest_registers->guest_RAX = (uint32_t)time;
  guest_registers->guest_RDX = time >> 32;
  guest_registers->guest_RCX = 0;
}

static uint64_t read_random(void) {
  return (uint32_t)chance_draw() | 1UL << 32; // the carry says that it worked
}

// Instructions that read the processor's clock or its random numbers.
static void replace_helper(IRDirty *call) {
  static const struct {
    const char *name;
    void *replacement;
  } helpers[] = {{"amd64g_dirtyhelper_RDTSC", clocks_read},
                 {"amd64g_dirtyhelper_RDTSCP", read_counter_and_processor},
                 {"amd64g_dirtyhelper_RDRAND", read_random},
                 {"amd64g_dirtyhelper_RDSEED", read_random}};
  for (size_t i = 0; i < COUNT(helpers); i++)
    if (!VG_(strcmp)(call->cee->name, helpers[i].name))
      call->cee = mkIRCallee(0, helpers[i].name, helpers[i].replacement);
}

static void add_cost(IRSB *block, int64_t cost) {
  if (!cost) return;
  IRExpr *before = ir_let(block, IRExpr_Get(SPARE_REGISTER(computed), Ity_I64));
  addStmtToIRSB(block, IRStmt_Put(SPARE_REGISTER(computed), ir_binary(block, Iop_Add64, before, ir_word(cost))));
}

// Libraries branch on what they are merely asked to print or to copy.
static void watch_branch(IRSB *block, Addr pc, void *note, IRExpr *outcome) {
  if (channel->branches == BRANCHES_IGNORE || code_owner(pc) != CODE_PROGRAM) return;
  if (typeOfIRExpr(block->tyenv, outcome) == Ity_I1) outcome = ir_let(block, IRExpr_Unop(Iop_1Uto64, outcome));
  addStmtToIRSB(block, IRStmt_Put(REGISTER(RIP), ir_word(pc)));
  ir_call(block, "branch", note, mkIRExprVec_1(outcome));
}

// A jump counts exactly when it is taken, however Valgrind has cut and unrolled the block.
static void add_exit(struct rewriting *rewriting, IRStmt *exit) {
  bool is_jump = exit->Ist.Exit.jk == Ijk_Boring;
  int64_t cost = is_jump ? computing_of_jump(rewriting->pc, exit->Ist.Exit.dst->Ico.U64) : 0;
  prepare_exit(rewriting);
  if (is_jump) watch_branch(rewriting->block, rewriting->pc, branches_note_condition, exit->Ist.Exit.guard);
  add_cost(rewriting->block, cost);
  addStmtToIRSB(rewriting->block, exit);
  add_cost(rewriting->block, -cost);
}

// Valgrind unrolls short loops, and leaves the program counter at the jump for the first instruction of each copy.
static void begin_instruction(struct rewriting *rewriting, Addr pc) {
  if (pc <= rewriting->pc) addStmtToIRSB(rewriting->block, IRStmt_Put(REGISTER(RIP), ir_word(pc)));
  add_cost(rewriting->block, computing_of_jump(rewriting->pc, pc));
  rewriting->pc = pc;
  rewriting->instructions++;
}

static bool needs_checks(struct rewriting *rewriting, const IRStmt *statement) {
  const IRExpr *address = rewriting->is_interpreter ? interpreter_address(statement) : NULL;
  if (!address) return true;
  struct sum sum = sum_of(rewriting, address);
  return !interpreter_covers(&rewriting->own_stack, rewriting->block, statement, sum.base, sum.offset);
}

static void update_counter(struct rewriting *rewriting) {
  if (rewriting->counter) addStmtToIRSB(rewriting->block, rewriting->counter);
  rewriting->counter = NULL;
}

static bool may_need_counter(const IRStmt *statement) {
  if (statement->tag == Ist_IMark || statement->tag == Ist_NoOp || statement->tag == Ist_Put) return false;
  const IRExpr *value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
  if (!value) return statement->tag != Ist_Exit && statement->tag != Ist_AbiHint;
  return value->tag == Iex_Load || (value->tag == Iex_Get && value->Iex.Get.offset == REGISTER(RIP)) ||
         checks_divides(value);
}

// Returns whether the statement is dealt with. Valgrind updates the program counter before each access, for a fault.
static bool rewrite_in_library(struct rewriting *rewriting, IRStmt *statement, int index) {
  if (statement->tag == Ist_Put && statement->Ist.Put.offset == REGISTER(RIP)) return (rewriting->counter = statement);
  if (statement->tag == Ist_IMark && statement->Ist.IMark.addr <= rewriting->pc) rewriting->counter = NULL;
  bool leads = library_leads(rewriting->library, index);
  if (leads || (may_need_counter(statement) && !library_covers(rewriting->library, index))) update_counter(rewriting);
  if (leads) library_add_check(rewriting->library, rewriting->block, index);
  return false;
}

static void rewrite_statement(struct rewriting *rewriting, IRStmt *statement, int index) {
  if (rewriting->library && rewrite_in_library(rewriting, statement, index)) return;
  switch (statement->tag) {
  case Ist_IMark:
    begin_instruction(rewriting, statement->Ist.IMark.addr);
    rewriting->end = rewriting->pc + statement->Ist.IMark.len;
    if (!atomics_may_stop_at(rewriting->pc)) break;
    prepare_exit(rewriting);
    interruptions_add_atomic(rewriting->block, rewriting->pc, statement->Ist.IMark.len);
    break;
  case Ist_WrTmp: follow_value(rewriting, statement->Ist.WrTmp.tmp, statement->Ist.WrTmp.data); break;
  case Ist_Put:
    if (statement->Ist.Put.offset == REGISTER(RSP)) follow_stack_pointer(rewriting, statement->Ist.Put.data);
    break;
  case Ist_Exit: add_exit(rewriting, statement); return;
  case Ist_Dirty: replace_helper(statement->Ist.Dirty.details); break;
  case Ist_AbiHint: return;
  default: break;
  }
  if (rewriting->pc && !library_covers(rewriting->library, index) && needs_checks(rewriting, statement))
    checks_add(rewriting->block, statement, rewriting->pc);
  addStmtToIRSB(rewriting->block, arithmetic_rewrite(&rewriting->vectors, rewriting->block, statement));
}

static void end_with_syscall(IRSB *block) {
  Addr next = block->next->Iex.Const.con->Ico.U64;
  addStmtToIRSB(block, IRStmt_Put(REGISTER(RIP), block->next));
  IRTemp outcome = newIRTemp(block->tyenv, Ity_I64);
  IR_CALL(block, syscalls_serve, mkIRExprVec_1(IRExpr_GSPTR()))->tmp = outcome;
  ir_exit(block, ir_binary(block, Iop_CmpEQ64, IRExpr_RdTmp(outcome), ir_word(SYSCALL_REAL)), Ijk_Sys_syscall, next);
  ir_exit(block, ir_binary(block, Iop_CmpEQ64, IRExpr_RdTmp(outcome), ir_word(SYSCALL_RETRANSLATE)), Ijk_InvalICache,
          next);
  ir_exit(block, ir_binary(block, Iop_CmpEQ64, IRExpr_RdTmp(outcome), ir_word(SYSCALL_RETRANSLATE_AND_REPEAT)),
          Ijk_InvalICache, next - SYSCALL_LENGTH);
  ir_follow_guest(block);
}

// The block does the stub's work itself, and as a rule goes on without looking its successor up.
static void end_with_request(IRSB *block, Addr stub, Addr back) {
  Addr next = stub + STUB_CALL_END;
  addStmtToIRSB(block, IRStmt_Put(REGISTER(R10), ir_let(block, IRExpr_Get(REGISTER(RCX), Ity_I64))));
  addStmtToIRSB(block, IRStmt_Put(REGISTER(RAX), ir_word(machine_stub_number((const uint8_t *)stub))));
  addStmtToIRSB(block, IRStmt_Put(REGISTER(RCX), ir_word(next)));
  IRTemp result = newIRTemp(block->tyenv, Ity_I64);
  addStmtToIRSB(block, IRStmt_Put(REGISTER(RIP), ir_word(next)));
  IR_CALL(block, syscalls_serve, mkIRExprVec_1(IRExpr_GSPTR()))->tmp = result;
  ir_follow_guest(block);
  ir_exit(block, ir_binary(block, Iop_CmpEQ64, block->next, ir_word(back)), Ijk_Boring, back);
  ir_exit(block, ir_binary(block, Iop_CmpEQ64, IRExpr_RdTmp(result), ir_word(SYSCALL_RETRANSLATE)), Ijk_InvalICache,
          next);
}

static void end_with_known_call(IRSB *block, Addr target, Addr back) {
  if (code_owner(target) == CODE_AISLINN && requests_handler(machine_stub_number((const uint8_t *)target)))
    end_with_request(block, target, back);
  else
    block->next = ir_word(target);
}

static void after_return(Addr sp) {
  if (rank->owners || rank->regions) claims_check_return(sp);
  computing_count(COMPUTING_PER_CALL);
  main_program_note_return(sp);
  if (rank->team_sp && sp > rank->team_sp) spans_leave_regions(sp);
  frames_clear_below(sp);
}

static void end_block(IRSB *block, Addr pc) {
  if (block->jumpkind == Ijk_Boring && block->next->tag == Iex_Const)
    add_cost(block, computing_of_jump(pc, block->next->Iex.Const.con->Ico.U64));
  if (block->jumpkind == Ijk_Boring && block->next->tag != Iex_Const)
    watch_branch(block, pc, branches_note_target, block->next);
  switch (block->jumpkind) {
  case Ijk_Ret: IR_CALL(block, after_return, mkIRExprVec_1(ir_let(block, IRExpr_Get(REGISTER(RSP), Ity_I64)))); break;
  case Ijk_Sys_syscall: end_with_syscall(block); break;
  case Ijk_Yield: interruptions_add_pause(block); break;
  default: break;
  }
}

// The boot is no part of any step, and only has to be the same in every worker.
static IRSB *instrument_for_boot(IRSB *block) {
  for (int i = 0; i < block->stmts_used; i++)
    if (block->stmts[i]->tag == Ist_Dirty) replace_helper(block->stmts[i]->Ist.Dirty.details);
  if (block->jumpkind == Ijk_Sys_syscall) end_with_syscall(block);
  return block;
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *original, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word, IRType host_word) {
  (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
  struct rewriting rewriting = {.block = deepCopyIRSBExceptStmts(original), .lowest.base = IRTemp_INVALID};
  if (!booted) return instrument_for_boot(original);
  if (interruptions_begin_block(rewriting.block, original, closure->nraddr) ||
      hooks_add(rewriting.block, closure->nraddr))
    return rewriting.block;
  loops_add(rewriting.block, original, closure->nraddr);
  checks_begin_block();
  rewriting.is_interpreter = python_holds(closure->nraddr);
  rewriting.library = library_begin(original, closure->nraddr);
  rewriting.own_stack.pointer = IRTemp_INVALID;
  rewriting.vectors = arithmetic_begin(original);
  rewriting.sums = LibVEX_Alloc((original->tyenv->types_used + 1) * sizeof(struct sum));
  for (int i = 0; i < original->tyenv->types_used; i++) rewriting.sums[i] = (struct sum){i, 0};
  for (int i = 0; i < original->stmts_used; i++) rewrite_statement(&rewriting, original->stmts[i], i);
  update_counter(&rewriting);
  prepare_exit(&rewriting);
  Addr target = rewriting.library ? library_target(original) : 0;
  if (target)
    end_with_known_call(rewriting.block, target, rewriting.end);
  else if (rewriting.is_interpreter && original->jumpkind == Ijk_Ret)
    add_cost(rewriting.block, COMPUTING_PER_CALL);
  else
    end_block(rewriting.block, rewriting.pc);
  return rewriting.block;
}
