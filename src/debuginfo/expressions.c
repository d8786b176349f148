// The operations are those that GCC and Clang use for addresses, pointers and lengths (DWARF 5, sections 2.5 and 2.6).
#include "debuginfo/expressions.h"

#include "support/invariant.h"

enum { MOST_OPERANDS = 16, WORD_BITS = 64 };

struct machine {
  const struct scene *scene;
  size_t frame;
  const struct expression *expression;
  uint64_t operands[MOST_OPERANDS];
  size_t count;
  bool is_argument; // the expression tells an argument of the call
  bool failed;
};

static bool run(struct machine machine, const Dwarf_Op *operations, size_t count, uint64_t *value);

static void push(struct machine *machine, uint64_t value) {
  machine->failed |= machine->count == MOST_OPERANDS;
  if (!machine->failed) machine->operands[machine->count++] = value;
}

static uint64_t pop(struct machine *machine) {
  machine->failed |= !machine->count;
  return machine->failed ? 0 : machine->operands[--machine->count];
}

static bool names_register(const Dwarf_Op *operations, size_t count, uint64_t *number) {
  if (count != 1 || operations->atom < DW_OP_reg0 || operations->atom > DW_OP_reg31) return false;
  *number = operations->atom - DW_OP_reg0;
  return true;
}

static bool frame_base(const struct machine *machine, uint64_t *base) {
  const struct expression *expression = &scene_layout(machine->scene, machine->frame)->frame_base;
  uint64_t number;
  if (names_register(expression->operations, expression->count, &number))
    return scene_register(machine->scene, machine->frame, number, base);
  return machine->expression != expression && expression_value(machine->scene, machine->frame, expression, base);
}

bool expression_argument(const struct scene *scene, size_t frame, uint64_t wanted, uint64_t *value) {
  Dwarf_Die call = scene_layout(scene, frame)->call, parameter;
  if (!call.addr) return false;
  EACH_CHILD(parameter, &call) {
    struct expression place = expression_of(&parameter, DW_AT_location, 0);
    uint64_t number;
    if (!names_register(place.operations, place.count, &number) || number != wanted) continue;
    bool is_standard = dwarf_hasattr(&parameter, DW_AT_call_value);
    struct expression passed = expression_of(&parameter, is_standard ? DW_AT_call_value : DW_AT_GNU_call_site_value, 0);
    struct machine machine = {.scene = scene, .frame = frame, .expression = &passed, .is_argument = true};
    return run(machine, passed.operations, passed.count, value);
  }
  return false;
}

static bool read_register(const struct machine *machine, uint64_t number, uint64_t *value) {
  if (number == REGISTER_SP || register_survives_calls(number))
    return scene_register(machine->scene, machine->frame, number, value);
  return !machine->is_argument && expression_argument(machine->scene, machine->frame, number, value);
}

// After a tail call, the caller's entry describes the call of another function.
static bool was_called_directly(const struct scene *scene, size_t frame) {
  if (frame + 1 == scene->depth) return false;
  Dwarf_Die call = scene_layout(scene, frame + 1)->call, function = scene_layout(scene, frame)->function, target;
  if (!call.addr ||
      (!entry_follow(&call, DW_AT_call_origin, &target) && !entry_follow(&call, DW_AT_abstract_origin, &target)))
    return false;
  const char *called = dwarf_diename(&target), *running = dwarf_diename(&function);
  return called && running && !strcmp(called, running);
}

static bool value_at_entry(const struct machine *machine, const Dwarf_Op *operation, uint64_t *value) {
  Dwarf_Attribute outer = machine->expression->attribute, inner;
  Dwarf_Op *operations;
  size_t count;
  uint64_t number;
  return !dwarf_getlocation_attr(&outer, operation, &inner) && !dwarf_getlocation(&inner, &operations, &count) &&
         names_register(operations, count, &number) && was_called_directly(machine->scene, machine->frame) &&
         expression_argument(machine->scene, machine->frame + 1, number, value);
}

static bool combine(uint8_t atom, uint64_t left, uint64_t right, uint64_t *result) {
  switch (atom) {
  case DW_OP_plus: *result = left + right; return true;
  case DW_OP_minus: *result = left - right; return true;
  case DW_OP_mul: *result = left * right; return true;
  case DW_OP_and: *result = left & right; return true;
  case DW_OP_or: *result = left | right; return true;
  case DW_OP_shl: *result = left << right % WORD_BITS; return right < WORD_BITS;
  case DW_OP_shr: *result = left >> right % WORD_BITS; return right < WORD_BITS;
  case DW_OP_shra: *result = (uint64_t)((int64_t)left >> right % WORD_BITS); return right < WORD_BITS;
  default: return false;
  }
}

static bool add_to(bool known, uint64_t *result, uint64_t offset) {
  *result += offset;
  return known;
}

// Takes the operation's operands, and gives the one that it leaves. Numbers in operations have their sign extended.
static bool compute(struct machine *machine, const Dwarf_Op *operation, uint64_t *result) {
  const struct scene *scene = machine->scene;
  uint8_t atom = operation->atom;
  if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) return add_to(true, result, atom - DW_OP_lit0);
  if (atom >= DW_OP_const1u && atom <= DW_OP_consts) return add_to(true, result, operation->number);
  if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
    return add_to(read_register(machine, atom - DW_OP_breg0, result), result, operation->number);
  switch (atom) {
  case DW_OP_fbreg: return add_to(frame_base(machine, result), result, operation->number);
  case DW_OP_call_frame_cfa: return (*result = scene_frame_end(scene, machine->frame)) != 0;
  case DW_OP_push_object_address: return (*result = machine->expression->object) != 0;
  case DW_OP_plus_uconst: return add_to(true, result, pop(machine) + operation->number);
  case DW_OP_deref: return scene_read(scene, pop(machine), sizeof *result, result);
  case DW_OP_deref_size: return scene_read(scene, pop(machine), operation->number, result);
  case DW_OP_entry_value:
  case DW_OP_GNU_entry_value: return value_at_entry(machine, operation, result);
  default: break;
  }
  uint64_t right = pop(machine);
  return combine(atom, pop(machine), right, result);
}

static bool run(struct machine machine, const Dwarf_Op *operations, size_t count, uint64_t *value) {
  for (size_t i = 0; i < count && !machine.failed; i++) {
    uint64_t result = 0;
    if (!compute(&machine, &operations[i], &result)) return false;
    push(&machine, result);
  }
  *value = pop(&machine);
  return !machine.failed;
}

bool expression_value(const struct scene *scene, size_t frame, const struct expression *expression, uint64_t *value) {
  struct machine machine = {.scene = scene, .frame = frame, .expression = expression};
  return run(machine, expression->operations, expression->count, value);
}

static enum piece_kind locate(const struct pieces *pieces, const Dwarf_Op *operations, size_t count, uint64_t *word) {
  struct machine machine = {.scene = pieces->scene, .frame = pieces->frame, .expression = &pieces->local->location};
  uint64_t number;
  if (names_register(operations, count, &number)) {
    if (scene_register_address(pieces->scene, pieces->frame, number, word)) return PIECE_IN_REGISTER;
    return read_register(&machine, number, word) ? PIECE_COMPUTED : PIECE_LOST;
  }
  bool is_value = count && operations[count - 1].atom == DW_OP_stack_value;
  if (!run(machine, operations, count - is_value, word)) return PIECE_LOST;
  return is_value ? PIECE_COMPUTED : PIECE_IN_MEMORY;
}

// Pieces of single bits end the walk, since the offsets of those after them would be wrong.
bool pieces_next(struct pieces *pieces) {
  const struct expression *location = &pieces->local->location;
  if (pieces->next >= location->count) return false;
  const Dwarf_Op *first = location->operations + pieces->next, *last = location->operations + location->count, *end;
  for (end = first; end < last && end->atom != DW_OP_piece; end++)
    if (end->atom == DW_OP_bit_piece) return false;
  struct piece *piece = &pieces->piece;
  piece->offset += piece->size;
  piece->size = end < last ? end->number : pieces->local->shape->size;
  piece->kind = locate(pieces, first, (size_t)(end - first), &piece->word);
  pieces->next += (size_t)(end - first) + 1;
  return true;
}

static struct piece whole(const struct scene *scene, size_t frame, const struct local *local) {
  struct pieces pieces = {.scene = scene, .frame = frame, .local = local};
  return pieces_next(&pieces) && pieces.piece.size == local->shape->size ? pieces.piece : (struct piece){PIECE_LOST};
}

bool expression_address(const struct scene *scene, size_t frame, const struct local *local, uint64_t *address) {
  struct piece piece = whole(scene, frame, local);
  *address = piece.word;
  return piece.kind == PIECE_IN_MEMORY;
}

bool expression_load(const struct scene *scene, size_t frame, const struct local *local, uint64_t *value) {
  struct piece piece = whole(scene, frame, local);
  switch (piece.kind) {
  case PIECE_LOST: return false;
  case PIECE_IN_MEMORY:
  case PIECE_IN_REGISTER: return piece.size && scene_read(scene, piece.word, piece.size, value);
  case PIECE_COMPUTED: *value = piece.word; return piece.size == sizeof *value;
  }
  UNREACHABLE();
}
