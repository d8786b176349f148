#include "instrument/library.h"

#include "base/bytes.h"
#include "memory/code.h"
#include "memory/own_frames.h"
#include "step/unwinding.h"

enum { MOST_MEMBERS = 64, FARTHEST = 2048 };

// The stack pointer, or the frame pointer of a function that has one, plus a constant.
struct place {
  bool is_in_frame;
  IRTemp base;
  int64_t offset;
};

struct group {
  IRTemp base;
  int leader;
  bool is_pushing;
  size_t count;
  struct own_access members[MOST_MEMBERS];
};

struct library_block {
  struct place *places;  // by temporary
  struct group **groups; // by statement
  bool is_pushing;       // the present instruction has moved the stack pointer
  struct group *open[2]; // one for each of the two registers
};

static struct place place_of(const struct library_block *library, const IRExpr *atom) {
  return atom->tag == Iex_RdTmp ? library->places[atom->Iex.RdTmp.tmp] : (struct place){0};
}

static struct place follow(const struct library_block *library, IRTemp temporary, const IRExpr *value, Addr pc) {
  if (value->tag == Iex_Get && value->Iex.Get.ty == Ity_I64) {
    int offset = value->Iex.Get.offset;
    bool is_in_frame = offset == REGISTER(RSP) || (offset == REGISTER(RBP) && unwinding_has_frame_pointer(pc));
    return (struct place){is_in_frame, temporary, 0};
  }
  if (value->tag != Iex_Binop) return place_of(library, value);
  IROp operation = value->Iex.Binop.op;
  if ((operation != Iop_Add64 && operation != Iop_Sub64) || value->Iex.Binop.arg2->tag != Iex_Const)
    return (struct place){0};
  struct place place = place_of(library, value->Iex.Binop.arg1);
  uint64_t distance = value->Iex.Binop.arg2->Iex.Const.con->Ico.U64;
  place.offset = (int64_t)(place.offset + (operation == Iop_Add64 ? distance : -distance));
  place.is_in_frame &= place.offset > -FARTHEST && place.offset < FARTHEST;
  return place;
}

static struct group *group_for(struct library_block *library, IRTemp base, int index) {
  struct group **open = &library->open[library->open[0] && library->open[0]->base != base];
  if (!*open || (*open)->base != base || (*open)->count == MOST_MEMBERS) {
    *open = LibVEX_Alloc(sizeof **open);
    (*open)->base = base;
    (*open)->leader = index;
    (*open)->is_pushing = library->is_pushing;
    (*open)->count = 0;
  }
  return *open;
}

static void add_access(struct library_block *library, int index, const IRExpr *address, IRType type, enum own_use use) {
  struct place place = place_of(library, address);
  if (!place.is_in_frame) return;
  struct group *group = library->groups[index] = group_for(library, place.base, index);
  group->members[group->count++] = (struct own_access){(int16_t)place.offset, (uint8_t)sizeofIRType(type), use};
}

static void take_statement(struct library_block *library, const IRSB *original, int index, Addr pc) {
  const IRStmt *statement = original->stmts[index];
  bool is_plain = machine_only_pushes_or_pops((const uint8_t *)pc);
  if (statement->tag == Ist_Store)
    add_access(library, index, statement->Ist.Store.addr, typeOfIRExpr(original->tyenv, statement->Ist.Store.data),
               is_plain ? OWN_PUSH : OWN_STORE);
  if (statement->tag == Ist_IMark) library->is_pushing = false;
  if (statement->tag == Ist_Put && statement->Ist.Put.offset == REGISTER(RSP)) library->is_pushing = true;
  if (statement->tag == Ist_Dirty || (statement->tag == Ist_Exit && statement->Ist.Exit.jk == Ijk_Boring))
    library->open[0] = library->open[1] = NULL;
  if (statement->tag != Ist_WrTmp) return;
  const IRExpr *value = statement->Ist.WrTmp.data;
  library->places[statement->Ist.WrTmp.tmp] = follow(library, statement->Ist.WrTmp.tmp, value, pc);
  if (value->tag == Iex_Load && !is_plain)
    add_access(library, index, value->Iex.Load.addr, value->Iex.Load.ty, OWN_LOAD);
}

const struct library_block *library_begin(const IRSB *original, Addr start) {
  if (code_owner(start) != CODE_AISLINN) return NULL;
  struct library_block *library = ir_zeroed(1, sizeof *library);
  library->places = ir_zeroed(original->tyenv->types_used, sizeof *library->places);
  library->groups = ir_zeroed(original->stmts_used, sizeof(struct group *));
  Addr pc = start;
  for (int i = 0; i < original->stmts_used; i++) {
    if (original->stmts[i]->tag == Ist_IMark) pc = original->stmts[i]->Ist.IMark.addr;
    take_statement(library, original, i, pc);
  }
  return library;
}

bool library_covers(const struct library_block *library, int index) {
  return library && library->groups[index];
}

bool library_leads(const struct library_block *library, int index) {
  return library_covers(library, index) && library->groups[index]->leader == index;
}

// It lives as long as the worker.
static const struct own_accesses *keep(const struct group *group) {
  size_t size = group->count * sizeof *group->members;
  struct own_accesses *kept = VG_(malloc)("aislinn.library", sizeof *kept + size);
  *kept = (struct own_accesses){INT16_MAX, INT16_MIN, group->is_pushing, (uint32_t)group->count};
  bytes_copy(kept->members, group->members, size);
  for (const struct own_access *member = kept->members; member < kept->members + kept->count; member++) {
    if (member->offset < kept->start) kept->start = member->offset;
    if (member->offset + member->size > kept->end) kept->end = (int16_t)(member->offset + member->size);
  }
  return kept;
}

static IRExpr *distance_from(IRSB *block, int spare, IRExpr *base, int64_t offset) {
  IRExpr *difference = ir_binary(block, Iop_Sub64, ir_let(block, IRExpr_Get(spare, Ity_I64)), base);
  return ir_binary(block, Iop_Sub64, difference, ir_word(offset));
}

// The first distance must be negative, and the second must not.
void library_add_check(const struct library_block *library, IRSB *block, int index) {
  const struct own_accesses *accesses = keep(library->groups[index]);
  IRExpr *base = IRExpr_RdTmp(library->groups[index]->base);
  IRExpr *to_start = distance_from(block, SPARE_REGISTER(cleared_start), base, accesses->start + 1);
  IRExpr *to_end = distance_from(block, SPARE_REGISTER(cleared_end), base, accesses->end);
  IRExpr *signs = ir_binary(block, Iop_Or64, ir_let(block, IRExpr_Unop(Iop_Not64, to_start)), to_end);
  IRExpr *is_outside = ir_binary(block, Iop_CmpLT64S, signs, ir_word(0));
  IRDirty *call = ir_call_reading(block, "frame", own_frames_check, mkIRExprVec_2(base, ir_word((Addr)accesses)));
  if (!channel->self_check) call->guard = is_outside;
}

Addr library_target(const IRSB *original) {
  for (int i = 0; original->jumpkind == Ijk_Call && original->next->tag == Iex_RdTmp && i < original->stmts_used; i++) {
    const IRStmt *statement = original->stmts[i];
    if (statement->tag != Ist_WrTmp || statement->Ist.WrTmp.tmp != original->next->Iex.RdTmp.tmp) continue;
    const IRExpr *value = statement->Ist.WrTmp.data;
    if (value->tag == Iex_Load && ir_is_constant_data(value->Iex.Load.addr))
      return *(const Addr *)value->Iex.Load.addr->Iex.Const.con->Ico.U64;
  }
  return 0;
}
