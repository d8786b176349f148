// A bad load is fatal, so it is found by a side exit, which costs less than a guarded call. A store needs that call
// anyway, to mark its page. The C library reads past the ends of strings on purpose, so its loads are left to hooks.c.
#include "instrument/checks.h"

#include "instrument/floats.h"
#include "linux/faults.h"
#include "memory/access.h"
#include "memory/code.h"
#include "rank/shadow.h"
#include "rank/tracked.h"
#include "snapshot/snapshots.h"

// Each is read once in a block, so that it can stay in a register.
static IRExpr *half_distance, *stops_load;

void checks_begin_block(void) {
  half_distance = stops_load = NULL;
}

static IRExpr *spare(IRSB *block, IRExpr **known, int offset) {
  if (!*known) *known = ir_let(block, IRExpr_Get(offset, Ity_I64));
  return *known;
}

// Valgrind makes one addressing mode of a sum with a shifted term.
static IRExpr *shadow_word(IRSB *block, IRExpr *address, int offset, int size) {
  IRExpr *half = spare(block, &half_distance, SPARE_REGISTER(half_shadow_distance));
  IRExpr *zone = ir_binary(block, Iop_Shl64, half, IRExpr_Const(IRConst_U8(1)));
  return ir_load(block, ir_binary(block, Iop_Add64, ir_binary(block, Iop_Add64, address, zone), ir_word(offset)), size);
}

// In a table with a byte for each piece of memory of this size.
static IRExpr *entry_for(IRSB *block, IRExpr *address, const uint8_t *table, uint8_t size_bits) {
  IRExpr *index = ir_binary(block, Iop_Shr64, address, IRExpr_Const(IRConst_U8(size_bits)));
  return ir_load(block, ir_binary(block, Iop_Add64, index, ir_word((Addr)table)), 1);
}

// The shadow of an access, folded into a word, with only the given bits.
static IRExpr *shadow_bits(IRSB *block, IRExpr *address, int size, uint8_t bits, bool store) {
  addStmtToIRSB(block, IRStmt_Put(store ? SPARE_REGISTER(last_address[1]) : SPARE_REGISTER(last_address[0]), address));
  IRExpr *word = shadow_word(block, address, 0, (int)least(size, 8));
  for (int offset = 8; offset < size; offset += 8)
    word = ir_binary(block, Iop_Or64, word, shadow_word(block, address, offset, 8));
  if (bits == UINT8_MAX) return word;
  word = ir_binary(block, Iop_And64, word,
                   bits == SHADOW_STOPS_LOAD ? spare(block, &stops_load, SPARE_REGISTER(stops_load))
                                             : ir_word(bits * EACH_BYTE));
  return tracked_lazily ? ir_binary(block, Iop_Or64, word, entry_for(block, address, tracked_pending, CHUNK_BITS))
                        : word;
}

static void *checker(bool store, Addr pc) {
  if (!store) return access_load;
  return code_owner(pc) == CODE_PROGRAM ? access_store_by_program : access_store;
}

static void call_if(IRSB *block, IRExpr *guard, IRExpr *address, int size, void *check) {
  ir_call_reading(block, "access", check, mkIRExprVec_2(address, ir_word(size)))->guard = guard;
}

static void check_load(IRSB *block, IRExpr *address, int size, Addr pc) {
  if (code_owner(pc) == CODE_C_LIBRARY || machine_only_pushes_or_pops((const uint8_t *)pc) ||
      ir_is_constant_data(address))
    return;
  uint8_t bits = SHADOW_STOPS_LOAD | (shadow_tracks_loads ? SHADOW_TRACK_LOAD : 0);
  IRExpr *marked = ir_binary(block, Iop_CmpNE64, shadow_bits(block, address, size, bits, false), ir_word(0));
  if (shadow_tracks_loads)
    call_if(block, marked, address, size, checker(false, pc));
  else
    ir_exit(block, marked, Ijk_SigSEGV, pc | (Addr)size << TAG_SHIFT);
}

static void check_store(IRSB *block, IRExpr *address, int size, Addr pc) {
  uint8_t bits = shadow_tracks_loads ? (uint8_t)~SHADOW_IN_REGION : UINT8_MAX;
  IRExpr *marks =
      machine_only_pushes_or_pops((const uint8_t *)pc) ? ir_word(0) : shadow_bits(block, address, size, bits, true);
  const uint8_t *table = code_owner(pc) == CODE_PROGRAM ? snapshots_dirty_and_public : snapshots_dirty;
  IRExpr *dirty = entry_for(block, address, table, PAGE_BITS);
  call_if(block, ir_binary(block, Iop_CmpLE64U, dirty, marks), address, size,
          checker(true, pc)); // not dirty, or with marks
}

static bool divides_narrowly(IROp operation) {
  return operation == Iop_DivModS64to32 || operation == Iop_DivModU64to32;
}

bool checks_divides(const IRExpr *value) {
  if (value->tag != Iex_Binop) return false;
  IROp operation = value->Iex.Binop.op;
  return divides_narrowly(operation) || operation == Iop_DivModS128to64 || operation == Iop_DivModU128to64;
}

// The processor would fault too, but when Valgrind's program counter is out of date.
static void check_division(IRSB *block, const IRExpr *expression, Addr pc) {
  bool narrow = divides_narrowly(expression->Iex.Binop.op);
  IRExpr *zero = narrow ? IRExpr_Const(IRConst_U32(0)) : ir_word(0);
  IRExpr *by_zero = ir_binary(block, narrow ? Iop_CmpEQ32 : Iop_CmpEQ64, expression->Iex.Binop.arg2, zero);
  ir_exit(block, by_zero, Ijk_SigSEGV, pc | (Addr)TAG_DIVISION << TAG_SHIFT);
}

static int size_of(const IRSB *block, const IRExpr *value) {
  return sizeofIRType(typeOfIRExpr(block->tyenv, value));
}

static void check_guarded_load(IRSB *block, const IRLoadG *load, Addr pc) {
  IRType widened, loaded;
  typeOfIRLoadGOp(load->cvt, &widened, &loaded);
  if (code_owner(pc) != CODE_C_LIBRARY)
    call_if(block, load->guard, load->addr, sizeofIRType(loaded), checker(false, pc));
}

static void check_helper(IRSB *block, const IRDirty *helper, Addr pc) {
  if (floats_checks_itself(helper)) return;
  if (helper->mFx == Ifx_None || (helper->mFx == Ifx_Read && code_owner(pc) == CODE_C_LIBRARY)) return;
  call_if(block, helper->guard, helper->mAddr, helper->mSize, checker(helper->mFx != Ifx_Read, pc));
}

void checks_add(IRSB *block, const IRStmt *statement, Addr pc) {
  switch (statement->tag) {
  case Ist_WrTmp: {
    const IRExpr *value = statement->Ist.WrTmp.data;
    if (value->tag == Iex_Load) check_load(block, value->Iex.Load.addr, size_of(block, value), pc);
    if (checks_divides(value)) check_division(block, value, pc);
    break;
  }
  case Ist_Store: check_store(block, statement->Ist.Store.addr, size_of(block, statement->Ist.Store.data), pc); break;
  case Ist_CAS: {
    const IRCAS *swap = statement->Ist.CAS.details;
    check_store(block, swap->addr, size_of(block, swap->dataLo) * (swap->dataHi ? 2 : 1), pc);
    break;
  }
  case Ist_StoreG: {
    const IRStoreG *store = statement->Ist.StoreG.details;
    call_if(block, store->guard, store->addr, size_of(block, store->data), checker(true, pc));
    break;
  }
  case Ist_LoadG: check_guarded_load(block, statement->Ist.LoadG.details, pc); break;
  case Ist_Dirty: check_helper(block, statement->Ist.Dirty.details, pc); break;
  default: break;
  }
}
