#include "arithmetic.h"

enum { REGISTER_SIZE = 32, HALF_SIZE = 16 };

// The place for the register whose low half holds this offset, or NULL.
static IRExpr **place_at(struct vectors *vectors, int offset) {
  unsigned distance = offset - REGISTER(YMM0);
  bool inside = distance < VECTOR_REGISTERS * REGISTER_SIZE && distance % REGISTER_SIZE < HALF_SIZE;
  return inside ? &vectors->known[distance / REGISTER_SIZE] : NULL;
}

static bool is_lowest_lane(int offset) {
  return (offset - REGISTER(YMM0)) % REGISTER_SIZE == 0;
}

static bool is_zero(const IRExpr *vector) {
  return vector && vector->tag == Iex_Const && !vector->Iex.Const.con->Ico.V128;
}

static IRExpr *widen(IRExpr *word) {
  return IRExpr_Binop(Iop_64HLtoV128, ir_word(0), word);
}

static IRExpr *with_low_word(IRSB *block, IRExpr *old, IRExpr *word) {
  IRExpr *low = ir_let(block, widen(word));
  if (is_zero(old)) return low;
  return ir_binary(block, Iop_InterleaveLO64x2, ir_binary(block, Iop_InterleaveHI64x2, old, old), low);
}

// The register after a write to its lowest lane, or NULL if that isn't worth merging.
static IRExpr *merge(IRSB *block, IRExpr *old, int offset, IRExpr *lane) {
  IRType type = typeOfIRExpr(block->tyenv, lane);
  if (type == Ity_V128) return lane;
  if (type == Ity_I32 && is_zero(old)) return with_low_word(block, old, ir_let(block, IRExpr_Unop(Iop_32Uto64, lane)));
  if (type != Ity_I64 && type != Ity_F64) return NULL;
  if (type == Ity_F64) lane = ir_let(block, IRExpr_Unop(Iop_ReinterpF64asI64, lane));
  return with_low_word(block, old ? old : ir_let(block, IRExpr_Get(offset, Ity_V128)), lane);
}

static IRStmt *rewrite_put(struct vectors *vectors, IRSB *block, IRStmt *statement) {
  int offset = statement->Ist.Put.offset;
  IRExpr **place = place_at(vectors, offset);
  if (!place) return statement;
  *place = is_lowest_lane(offset) ? merge(block, *place, offset, statement->Ist.Put.data) : NULL;
  return *place ? IRStmt_Put(offset, *place) : statement;
}

static IRExpr *rewrite_value(struct vectors *vectors, IRSB *block, IRExpr *value) {
  if (value->tag == Iex_Unop && value->Iex.Unop.op == Iop_64UtoV128) return widen(value->Iex.Unop.arg);
  if (value->tag == Iex_Binop && value->Iex.Binop.op == Iop_SetV128lo64)
    return with_low_word(block, value->Iex.Binop.arg1, value->Iex.Binop.arg2);
  IRExpr **place = value->tag == Iex_Get ? place_at(vectors, value->Iex.Get.offset) : NULL;
  bool whole = place && *place && is_lowest_lane(value->Iex.Get.offset) && value->Iex.Get.ty == Ity_V128;
  return whole ? *place : value;
}

IRStmt *arithmetic_rewrite(struct vectors *vectors, IRSB *block, IRStmt *statement) {
  switch (statement->tag) {
  case Ist_Put: return rewrite_put(vectors, block, statement);
  case Ist_WrTmp:
    return IRStmt_WrTmp(statement->Ist.WrTmp.tmp, rewrite_value(vectors, block, statement->Ist.WrTmp.data));
  case Ist_Dirty: *vectors = (struct vectors){0}; return statement;
  default: return statement;
  }
}
