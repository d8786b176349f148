#include "instrument/induction.h"

enum { BELOW = 1, EQUAL = 2, ABOVE = 4, ALL_ORDERS = 7, LONGEST_PACE = 1 << 20 };

// Of a temporary or a register. One of 32 bits is the low half of its form.
struct value {
  enum { UNKNOWN, NUMBER, CONDITION } kind;
  struct linear form; // of a condition: its left side less its right
  uint8_t orders;     // of those sides, in which it holds
  uint32_t ranges;    // that it relies on
};

struct analysis {
  const IRSB *block;
  struct induction *loop;
  struct value *temporaries, registers[GENERAL_REGISTERS], addresses[MOST_ACCESSES];
  struct {
    struct value value;
    int64_t lowest, highest;
  } ranges[MOST_RANGES];
  size_t range_count;
  uint32_t settled_ranges;
};

static const struct value unknown;

static struct value value_of(const struct analysis *analysis, const IRExpr *atom) {
  if (atom->tag == Iex_RdTmp) return analysis->temporaries[atom->Iex.RdTmp.tmp];
  const IRConst *constant = atom->Iex.Const.con;
  switch (constant->tag) {
  case Ico_U8: return (struct value){NUMBER, .form.constant = constant->Ico.U8};
  case Ico_U32: return (struct value){NUMBER, .form.constant = (uint64_t)(int32_t)constant->Ico.U32};
  case Ico_U64: return (struct value){NUMBER, .form.constant = constant->Ico.U64};
  default: return unknown;
  }
}

static struct value plus(struct value sum, struct value term, uint64_t factor) {
  if (sum.kind != NUMBER || term.kind != NUMBER) return unknown;
  linear_add(&sum.form, &term.form, factor);
  sum.ranges |= term.ranges;
  return sum;
}

static struct value times(struct value value, struct value factor, bool is_exponent) {
  if (factor.kind != NUMBER || factor.form.registers || (is_exponent && factor.form.constant >= 32)) return unknown;
  return plus((struct value){NUMBER, .ranges = factor.ranges}, value,
              is_exponent ? 1UL << factor.form.constant : factor.form.constant);
}

static struct value within(struct analysis *analysis, struct value value, int64_t lowest, int64_t highest) {
  if (value.kind != NUMBER || analysis->range_count == MOST_RANGES) return unknown;
  analysis->ranges[analysis->range_count] = (__typeof__(analysis->ranges[0])){value, lowest, highest};
  value.ranges |= 1U << analysis->range_count++;
  return value;
}

static struct value compare(struct analysis *analysis, const struct value sides[2], uint8_t orders, int64_t lowest,
                            int64_t highest) {
  struct value difference =
      plus(within(analysis, sides[0], lowest, highest), within(analysis, sides[1], lowest, highest), -1);
  return difference.kind ? (struct value){CONDITION, difference.form, orders, difference.ranges} : unknown;
}

static struct value negate(struct value condition) {
  condition.orders ^= ALL_ORDERS;
  return condition.kind == CONDITION ? condition : unknown;
}

static struct value follow_binary(struct analysis *analysis, IROp operation, const struct value sides[2]) {
  const int64_t far = 1L << 61;
  switch (operation) {
  case Iop_Add32:
  case Iop_Add64: return plus(sides[0], sides[1], 1);
  case Iop_Sub32:
  case Iop_Sub64: return plus(sides[0], sides[1], -1);
  case Iop_Mul32:
  case Iop_Mul64: return times(sides[0], sides[1], false);
  case Iop_Shl32:
  case Iop_Shl64: return times(sides[0], sides[1], true);
  case Iop_CmpEQ32: return compare(analysis, sides, EQUAL, INT32_MIN, INT32_MAX);
  case Iop_CmpNE32: return compare(analysis, sides, BELOW | ABOVE, INT32_MIN, INT32_MAX);
  case Iop_CmpLT32S: return compare(analysis, sides, BELOW, INT32_MIN, INT32_MAX);
  case Iop_CmpLE32S: return compare(analysis, sides, BELOW | EQUAL, INT32_MIN, INT32_MAX);
  case Iop_CmpLT32U: return compare(analysis, sides, BELOW, 0, UINT32_MAX);
  case Iop_CmpLE32U: return compare(analysis, sides, BELOW | EQUAL, 0, UINT32_MAX);
  case Iop_CmpEQ64: return compare(analysis, sides, EQUAL, -far, far);
  case Iop_CmpNE64: return compare(analysis, sides, BELOW | ABOVE, -far, far);
  case Iop_CmpLT64S: return compare(analysis, sides, BELOW, -far, far);
  case Iop_CmpLE64S: return compare(analysis, sides, BELOW | EQUAL, -far, far);
  case Iop_CmpLT64U: return compare(analysis, sides, BELOW, 0, far);
  case Iop_CmpLE64U: return compare(analysis, sides, BELOW | EQUAL, 0, far);
  default: return unknown;
  }
}

static struct value follow_unary(struct analysis *analysis, IROp operation, struct value value) {
  switch (operation) {
  case Iop_64to32: return value.kind == NUMBER ? value : unknown;
  case Iop_32Uto64: return within(analysis, value, 0, UINT32_MAX);
  case Iop_32Sto64: return within(analysis, value, INT32_MIN, INT32_MAX);
  case Iop_1Uto64:
  case Iop_64to1: return value.kind == CONDITION ? value : unknown;
  case Iop_Not1: return negate(value);
  default: return unknown;
  }
}

static struct value *register_at(struct analysis *analysis, int offset) {
  size_t number = (size_t)(offset - REGISTER(RAX)) / sizeof(ULong);
  return number < GENERAL_REGISTERS ? &analysis->registers[number] : NULL;
}

static struct value follow(struct analysis *analysis, const IRExpr *expression) {
  switch (expression->tag) {
  case Iex_Const:
  case Iex_RdTmp: return value_of(analysis, expression);
  case Iex_Get: {
    const struct value *value = register_at(analysis, expression->Iex.Get.offset);
    return value && expression->Iex.Get.ty == Ity_I64 ? *value : unknown;
  }
  case Iex_Unop: return follow_unary(analysis, expression->Iex.Unop.op, value_of(analysis, expression->Iex.Unop.arg));
  case Iex_Binop: {
    struct value sides[] = {value_of(analysis, expression->Iex.Binop.arg1),
                            value_of(analysis, expression->Iex.Binop.arg2)};
    return follow_binary(analysis, expression->Iex.Binop.op, sides);
  }
  default: return unknown;
  }
}

static bool add_access(struct analysis *analysis, const IRExpr *address, IRType type, bool is_store) {
  struct induction *loop = analysis->loop;
  if (loop->access_count == MOST_ACCESSES) return false;
  analysis->addresses[loop->access_count] = value_of(analysis, address);
  loop->accesses[loop->access_count++] = (struct induction_access){
      .size = (uint8_t)sizeofIRType(type), .instruction = (uint8_t)(loop->instruction_count - 1), is_store};
  return true;
}

// Valgrind calls a function for the flags that it has no formula for, among which are the undefined ones.
static bool take_assignment(struct analysis *analysis, IRTemp temporary, const IRExpr *value) {
  analysis->temporaries[temporary] = follow(analysis, value);
  if (value->tag == Iex_Load) return add_access(analysis, value->Iex.Load.addr, value->Iex.Load.ty, false);
  if (value->tag == Iex_Get) return !is_between(value->Iex.Get.offset, REGISTER(CC_OP), REGISTER(DFLAG));
  return value->tag != Iex_CCall;
}

static bool take_put(struct analysis *analysis, int offset, const IRExpr *atom) {
  struct value *value = register_at(analysis, offset);
  if (value) *value = typeOfIRExpr(analysis->block->tyenv, atom) == Ity_I64 ? value_of(analysis, atom) : unknown;
  return value != register_at(analysis, REGISTER(RSP));
}

static bool take_statement(struct analysis *analysis, const IRStmt *statement) {
  struct induction *loop = analysis->loop;
  if (statement->tag == Ist_IMark && loop->instruction_count < MOST_INSTRUCTIONS) {
    loop->instructions[loop->instruction_count++] = statement->Ist.IMark.addr;
    return true;
  }
  if (!loop->instruction_count) return statement->tag == Ist_NoOp;
  switch (statement->tag) {
  case Ist_NoOp: return true;
  case Ist_WrTmp: return take_assignment(analysis, statement->Ist.WrTmp.tmp, statement->Ist.WrTmp.data);
  case Ist_Put: return take_put(analysis, statement->Ist.Put.offset, statement->Ist.Put.data);
  case Ist_Store:
    return add_access(analysis, statement->Ist.Store.addr,
                      typeOfIRExpr(analysis->block->tyenv, statement->Ist.Store.data), true);
  case Ist_Exit: return statement->Ist.Exit.jk == Ijk_SigSEGV; // for a misaligned vector
  default: return false;
  }
}

// What a turn adds to a register.
static struct value stride_of(const struct analysis *analysis, unsigned number) {
  return plus(analysis->registers[number], (struct value){NUMBER, .form = linear_register(number)}, -1);
}

static bool is_invariant(const struct analysis *analysis, unsigned number) {
  struct value stride = stride_of(analysis, number);
  return stride.kind && !stride.ranges && !stride.form.registers && !stride.form.constant;
}

static bool settle_ranges(struct analysis *analysis, uint32_t ranges);

// Makes a series of the value, and has the loop list all ranges that this relies on.
static bool settle(struct analysis *analysis, const struct value *value, struct series *series) {
  *series = (struct series){.first = value->form};
  uint32_t ranges = value->ranges;
  EACH_BIT(number, value->form.registers) {
    struct value stride = stride_of(analysis, number);
    if (!stride.kind) return false;
    EACH_BIT(other, stride.form.registers) if (!is_invariant(analysis, other)) return false;
    linear_add(&series->stride, &stride.form, value->form.factors[number]);
    ranges |= stride.ranges;
  }
  return value->kind && settle_ranges(analysis, ranges);
}

static bool settle_ranges(struct analysis *analysis, uint32_t ranges) {
  ranges &= ~analysis->settled_ranges;
  analysis->settled_ranges |= ranges;
  EACH_BIT(number, ranges) {
    struct induction_range *range = &analysis->loop->ranges[analysis->loop->range_count++];
    range->lowest = analysis->ranges[number].lowest;
    range->highest = analysis->ranges[number].highest;
    if (!settle(analysis, &analysis->ranges[number].value, &range->value)) return false;
  }
  return true;
}

// The sides of the condition have to approach each other, from an order in which the loop goes on.
static bool settle_loop(struct analysis *analysis, struct value goes_on) {
  struct induction *loop = analysis->loop;
  struct series difference;
  if (goes_on.kind != CONDITION || !settle(analysis, &goes_on, &difference)) return false;
  int64_t stride = (int64_t)difference.stride.constant;
  if (difference.stride.registers || !stride || stride < -LONGEST_PACE || stride > LONGEST_PACE) return false;
  if (!(goes_on.orders & (stride > 0 ? BELOW : ABOVE))) return false;
  linear_add(&loop->distance, &difference.first, stride > 0 ? -1 : 1);
  loop->pace = stride > 0 ? stride : -stride;
  for (size_t i = 0; i < loop->access_count; i++)
    if (!settle(analysis, &analysis->addresses[i], &loop->accesses[i].address)) return false;
  return true;
}

static bool is_jump(const IRStmt *statement) {
  return statement->tag == Ist_Exit && statement->Ist.Exit.jk == Ijk_Boring;
}

// Where the block goes if it doesn't leave at this statement, or 0 if it does anything on the way.
static Addr successor(const IRSB *block, int index) {
  while (++index < block->stmts_used) {
    const IRStmt *statement = block->stmts[index];
    if (statement->tag == Ist_IMark) return statement->Ist.IMark.addr;
    if (statement->tag != Ist_NoOp && (statement->tag != Ist_Put || statement->Ist.Put.offset != REGISTER(RIP)))
      return 0;
  }
  return block->jumpkind == Ijk_Boring && block->next->tag == Iex_Const ? block->next->Iex.Const.con->Ico.U64 : 0;
}

static struct analysis *begin(const IRSB *block, Addr start) {
  struct analysis *analysis = ir_zeroed(1, sizeof *analysis);
  analysis->block = block;
  analysis->loop = ir_zeroed(1, sizeof *analysis->loop);
  analysis->temporaries = ir_zeroed(block->tyenv->types_used, sizeof(struct value));
  for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
    analysis->registers[i] = (struct value){NUMBER, .form = linear_register(i)};
  for (int i = 0; i < block->stmts_used; i++)
    analysis->loop->copies += block->stmts[i]->tag == Ist_IMark && block->stmts[i]->Ist.IMark.addr == start;
  return analysis;
}

const struct induction *induction_find(const IRSB *block, Addr start) {
  int end = 0;
  while (end < block->stmts_used && !is_jump(block->stmts[end])) end++;
  if (end == block->stmts_used) return NULL;
  const IRStmt *jump = block->stmts[end];
  bool leaves = jump->Ist.Exit.dst->Ico.U64 != start;
  if (leaves && successor(block, end) != start) return NULL;
  struct analysis *analysis = begin(block, start);
  for (int i = 0; i < end; i++)
    if (!take_statement(analysis, block->stmts[i])) return NULL;
  struct value guard = value_of(analysis, jump->Ist.Exit.guard);
  return analysis->loop->copies && settle_loop(analysis, leaves ? negate(guard) : guard) ? analysis->loop : NULL;
}
