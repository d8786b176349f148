// Shorthand for adding flat statements to a block of Valgrind's intermediate code.
#ifndef AISLINN_TOOL_IR_H
#define AISLINN_TOOL_IR_H

#include "amd64/machine.h"

#include <pub_tool_tooliface.h>

// Memory that lasts for the translation.
static inline void *ir_zeroed(size_t count, size_t size) {
  return VG_(memset)(LibVEX_Alloc((count + 1) * size), 0, count * size);
}

static inline bool ir_is_constant_data(const IRExpr *address) {
  const NSegment *segment = address->tag == Iex_Const ? VG_(am_find_nsegment)(address->Iex.Const.con->Ico.U64) : NULL;
  return segment && segment->kind == SkFileC && segment->hasR && !segment->hasW;
}

static inline IRExpr *ir_word(uint64_t value) {
  return IRExpr_Const(IRConst_U64(value));
}

static inline IRExpr *ir_let(IRSB *block, IRExpr *expression) {
  IRTemp temporary = newIRTemp(block->tyenv, typeOfIRExpr(block->tyenv, expression));
  addStmtToIRSB(block, IRStmt_WrTmp(temporary, expression));
  return IRExpr_RdTmp(temporary);
}

static inline IRExpr *ir_binary(IRSB *block, IROp operation, IRExpr *left, IRExpr *right) {
  return ir_let(block, IRExpr_Binop(operation, left, right));
}

// Of 1, 2, 4 or 8 bytes, as a word.
static inline IRExpr *ir_load(IRSB *block, IRExpr *address, int size) {
  IRExpr *value = ir_let(block, IRExpr_Load(Iend_LE, integerIRTypeOfSize(size), address));
  if (size == 8) return value;
  return ir_let(block, IRExpr_Unop(size == 1 ? Iop_8Uto64 : size == 2 ? Iop_16Uto64 : Iop_32Uto64, value));
}

static inline void ir_store(IRSB *block, const void *address, IRExpr *value) {
  addStmtToIRSB(block, IRStmt_Store(Iend_LE, ir_word((Addr)address), value));
}

static inline void ir_exit(IRSB *block, IRExpr *guard, IRJumpKind kind, Addr target) {
  addStmtToIRSB(block, IRStmt_Exit(guard, kind, IRConst_U64(target), REGISTER(RIP)));
}

// Adds a call of a helper that may use all registers and memory.
static inline IRDirty *ir_call(IRSB *block, const char *name, void *helper, IRExpr **arguments) {
  IRDirty *call = unsafeIRDirty_0_N(0, name, helper, arguments);
  call->mFx = Ifx_Modify;
  call->mAddr = ir_word(0);
  call->mSize = 1;
  call->nFxState = 1;
  call->fxState[0] = (__typeof__(call->fxState[0])){Ifx_Modify, REGISTER(RAX), sizeof(registers) - REGISTER(RAX), 0, 0};
  addStmtToIRSB(block, IRStmt_Dirty(call));
  return call;
}

// The same for one that changes no register, and nothing that the block has loaded.
static inline IRDirty *ir_call_reading(IRSB *block, const char *name, void *helper, IRExpr **arguments) {
  IRDirty *call = ir_call(block, name, helper, arguments);
  call->fxState[0].fx = Ifx_Read;
  call->mFx = Ifx_None;
  call->mAddr = NULL;
  call->mSize = 0;
  return call;
}

#define IR_CALL(block, helper, arguments) ir_call(block, #helper, (void *)(helper), arguments)

// Ends the block with a jump to where a helper has left the guest.
static inline void ir_follow_guest(IRSB *block) {
  block->next = ir_let(block, IRExpr_Get(REGISTER(RIP), Ity_I64));
  block->jumpkind = Ijk_Boring;
}

#endif
