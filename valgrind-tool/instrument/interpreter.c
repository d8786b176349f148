#include "instrument/interpreter.h"

#include "memory/access.h"
#include "rank/frames.h"

const IRExpr *interpreter_address(const IRStmt *statement) {
  if (statement->tag == Ist_Store) return statement->Ist.Store.addr;
  bool loads = statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Load;
  return loads ? statement->Ist.WrTmp.data->Iex.Load.addr : NULL;
}

static void mark(Addr sp) {
  if (!frames_mark(sp)) access_report_overflow();
}

static void add_mark(IRSB *block, IRTemp pointer) {
  IRExpr *is_lower =
      ir_binary(block, Iop_CmpLT64U, IRExpr_RdTmp(pointer), ir_load(block, ir_word((Addr)&frames_marked), 8));
  IRDirty *call = unsafeIRDirty_0_N(0, "mark", mark, mkIRExprVec_1(IRExpr_RdTmp(pointer)));
  call->guard = is_lower;
  addStmtToIRSB(block, IRStmt_Dirty(call));
}

bool interpreter_covers(struct own_stack *stack, IRSB *block, const IRStmt *statement, IRTemp base, int64_t offset) {
  if (base == IRTemp_INVALID || base != stack->pointer || offset < -FRAMES_REACH || offset > FRAMES_REACH) return false;
  if (statement->tag != Ist_Store || stack->is_marked) return true;
  add_mark(block, base);
  return stack->is_marked = true;
}
