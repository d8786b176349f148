#include "instrument/interruptions.h"

#include "instrument/ir.h"
#include "memory/code.h"
#include "rank/rank.h"
#include "threads/atomics.h"
#include "threads/locks.h"
#include "threads/scheduler.h"
#include "threads/spins.h"

static bool is_lock_due;

static void interrupt(void) {
  machine_set_pc(machine_spares()->interrupted);
  if (atomics_are_due()) {
    atomics_stop();
    scheduler_wait_amid_code();
  } else if (is_lock_due) {
    is_lock_due = false;
    scheduler_stop_at_lock();
  } else if (spins_interrupt()) {
    scheduler_preempt();
  }
}

static void leave_if(IRSB *block, IRExpr *guard, Addr pc) {
  addStmtToIRSB(block, IRStmt_Put(SPARE_REGISTER(interrupted), ir_word(pc)));
  ir_exit(block, guard, Ijk_Boring, (Addr)guest.interruption);
}

static bool has_condition(const IRSB *block) {
  for (int i = 0; i < block->stmts_used; i++)
    if (block->stmts[i]->tag == Ist_Exit && block->stmts[i]->Ist.Exit.jk == Ijk_Boring) return true;
  return false;
}

bool interruptions_begin_block(IRSB *block, const IRSB *original, Addr pc) {
  if (pc == (Addr)guest.interruption) {
    IR_CALL(block, interrupt, mkIRExprVec_0());
    ir_follow_guest(block);
    return true;
  }
  if (!spins_are_watched || code_owner(pc) == CODE_AISLINN) return false;
  IRExpr *left =
      ir_binary(block, Iop_Sub64, ir_let(block, IRExpr_Get(SPARE_REGISTER(blocks_left), Ity_I64)), ir_word(1));
  addStmtToIRSB(block, IRStmt_Put(SPARE_REGISTER(blocks_left), left));
  leave_if(block, ir_binary(block, Iop_CmpEQ64, left, ir_word(0)), pc);
  addStmtToIRSB(block, IRStmt_Put(SPARE_REGISTER(has_branched), ir_word(has_condition(original))));
  return false;
}

static uint64_t arrive(uint64_t length) {
  return atomics_arrive(length);
}

void interruptions_add_atomic(IRSB *block, Addr pc, size_t length) {
  addStmtToIRSB(block, IRStmt_Put(REGISTER(RIP), ir_word(pc)));
  IRTemp stops = newIRTemp(block->tyenv, Ity_I64);
  IR_CALL(block, arrive, mkIRExprVec_1(ir_word(length)))->tmp = stops;
  leave_if(block, ir_binary(block, Iop_CmpNE64, IRExpr_RdTmp(stops), ir_word(0)), pc);
}

static uint64_t arrive_at_lock(void) {
  return is_lock_due = locks_arrive();
}

void interruptions_add_lock(IRSB *block, Addr pc) {
  if (!spins_are_watched) return;
  IRTemp stops = newIRTemp(block->tyenv, Ity_I64);
  IR_CALL(block, arrive_at_lock, mkIRExprVec_0())->tmp = stops;
  leave_if(block, ir_binary(block, Iop_CmpNE64, IRExpr_RdTmp(stops), ir_word(0)), pc);
}

void interruptions_add_pause(IRSB *block) {
  block->jumpkind = Ijk_Boring;
  if (spins_are_watched) IR_CALL(block, spins_note_waiting, mkIRExprVec_0());
}
