#include "instrument/arithmetic.h"

enum { REGISTER_SIZE = 32, HALF_SIZE = 16 };

struct vectors arithmetic_begin(const IRSB *block) {
  return (struct vectors){.scalars = ir_zeroed(block->tyenv->types_used, sizeof(struct scalar))};
}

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

static struct scalar scalar_of(const struct vectors *vectors, const IRExpr *atom) {
  return atom->tag == Iex_RdTmp ? vectors->scalars[atom->Iex.RdTmp.tmp] : (struct scalar){0};
}

// What this adds is dropped again unless a comparison uses it.
static struct scalar follow_scalar(struct vectors *vectors, IRSB *block, IRExpr *value) {
  IRType type = typeOfIRExpr(block->tyenv, value);
  if (type != Ity_F64 && type != Ity_F32) return (struct scalar){0};
  if (value->tag == Iex_Unop && value->Iex.Unop.op == Iop_F32toF64) return scalar_of(vectors, value->Iex.Unop.arg);
  if (value->tag == Iex_Load)
    return (struct scalar){ir_let(block, widen(ir_load(block, value->Iex.Load.addr, sizeofIRType(type)))), type};
  IRExpr **place = value->tag == Iex_Get ? place_at(vectors, value->Iex.Get.offset) : NULL;
  if (!place || !is_lowest_lane(value->Iex.Get.offset)) return scalar_of(vectors, value);
  return (struct scalar){*place ? *place : ir_let(block, IRExpr_Get(value->Iex.Get.offset, Ity_V128)), type};
}

// The bits if the first is at most the second, and otherwise 0.
static IRExpr *if_at_most(IRSB *block, struct scalar one, struct scalar other, uint64_t bits) {
  IRExpr *mask = ir_binary(block, one.lane == Ity_F64 ? Iop_CmpLE64F0x2 : Iop_CmpLE32F0x4, one.vector, other.vector);
  return ir_binary(block, Iop_And64, ir_let(block, IRExpr_Unop(Iop_V128to64, mask)), ir_word(bits));
}

static IRExpr *rewrite_comparison(const struct vectors *vectors, IRSB *block, IRExpr *value) {
  enum { OUTCOMES = Ircr_UN | Ircr_LT << 8 | Ircr_GT << 16 | Ircr_EQ << 24 };
  struct scalar left = scalar_of(vectors, value->Iex.Binop.arg1), right = scalar_of(vectors, value->Iex.Binop.arg2);
  if (!left.vector || !right.vector || left.lane != right.lane) return value;
  IRExpr *shift = ir_binary(block, Iop_Or64, if_at_most(block, left, right, 8), if_at_most(block, right, left, 16));
  IRExpr *outcome = ir_binary(block, Iop_Shr64, ir_word(OUTCOMES), ir_let(block, IRExpr_Unop(Iop_64to8, shift)));
  return IRExpr_Unop(Iop_64to32, ir_binary(block, Iop_And64, outcome, ir_word(UINT8_MAX)));
}

static IRExpr *rewrite_value(struct vectors *vectors, IRSB *block, IRExpr *value) {
  if (value->tag == Iex_Binop && value->Iex.Binop.op == Iop_CmpF64) return rewrite_comparison(vectors, block, value);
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
    vectors->scalars[statement->Ist.WrTmp.tmp] = follow_scalar(vectors, block, statement->Ist.WrTmp.data);
    return IRStmt_WrTmp(statement->Ist.WrTmp.tmp, rewrite_value(vectors, block, statement->Ist.WrTmp.data));
  case Ist_Dirty: *vectors = (struct vectors){.scalars = vectors->scalars}; return statement;
  default: return statement;
  }
}
