// Reads the variables of a function from DWARF, once for each place in the code.
#include "debuginfo/locals.h"

#include <search.h>

#include "support/invariant.h"

struct reader {
  struct shapes *shapes;
  struct layout *layout;
  uint64_t pc; // in the file
};

struct expression expression_of(Dwarf_Die *entry, unsigned name, uint64_t pc) {
  struct expression found = {0};
  if (dwarf_getlocation_addr(dwarf_attr(entry, name, &found.attribute), pc, &found.operations, &found.count, 1) != 1)
    found.count = 0;
  return found;
}

static bool has_one_location(Dwarf_Die *variable) {
  Dwarf_Attribute attribute;
  Dwarf_Block block;
  return !dwarf_formblock(dwarf_attr(variable, DW_AT_location, &attribute), &block);
}

// GCC ends a location in a register that the call may change one byte before the call's end. The call's entry may
// still tell what was in that register.
static struct expression location_at_call(Dwarf_Die *variable, uint64_t pc) {
  struct expression location = expression_of(variable, DW_AT_location, pc);
  if (location.count) return location;
  struct expression before = expression_of(variable, DW_AT_location, pc - 1);
  if (!before.count || before.operations->atom < DW_OP_reg0 || before.operations->atom > DW_OP_breg31) return location;
  uint64_t number = (before.operations->atom - DW_OP_reg0) % (DW_OP_breg0 - DW_OP_reg0);
  return number == REGISTER_SP || register_survives_calls(number) ? location : before;
}

// `local` has what the variable's scope tells about it.
static void read_variable(struct reader *reader, Dwarf_Die *variable, struct local local) {
  local.stays = has_one_location(variable);
  if (!local.in_scope && !local.stays) return;
  if (dwarf_hasattr(variable, DW_AT_declaration) || variable_static_address(variable)) return;
  local.entry = *variable;
  local.name = dwarf_diename(variable);
  local.shape = shapes_of(reader->shapes, variable);
  local.location = location_at_call(variable, reader->pc);
  array_push(&reader->layout->locals, local);
}

static bool returns_after(Dwarf_Die *call, uint64_t pc) {
  Dwarf_Attribute attribute;
  Dwarf_Addr address;
  unsigned name = dwarf_tag(call) == DW_TAG_call_site ? DW_AT_call_return_pc : DW_AT_low_pc;
  return !dwarf_formaddr(dwarf_attr(call, name, &attribute), &address) && address == pc + 1;
}

static struct local enter(struct local outer, Dwarf_Die *scope, uint64_t pc) {
  bool is_call = dwarf_tag(scope) == DW_TAG_inlined_subroutine;
  return (struct local){.scope = *scope,
                        .function = is_call ? *scope : outer.function,
                        .inlining = outer.inlining + is_call,
                        .in_scope = outer.in_scope && dwarf_haspc(scope, pc) > 0};
}

static bool has_local(const struct layout *layout, const char *name, size_t inlining) {
  array_each(local, &layout->locals) {
    if (local->in_scope && local->inlining == inlining && local->name && !strcmp(local->name, name)) return true;
  }
  return false;
}

// Clang lists a variable that has left no trace in an inlined call only with the function's abstract entry.
static void read_vanished(struct reader *reader, Dwarf_Die *abstract, struct local within) {
  Dwarf_Die child;
  EACH_CHILD(child, abstract) {
    int tag = dwarf_tag(&child);
    const char *name = tag == DW_TAG_variable || tag == DW_TAG_formal_parameter ? dwarf_diename(&child) : NULL;
    if (name && !has_local(reader->layout, name, within.inlining)) read_variable(reader, &child, within);
    if (tag == DW_TAG_lexical_block) read_vanished(reader, &child, within);
  }
}

static void read_scope(struct reader *reader, struct local within) {
  if (!within.in_scope && !reader->layout->liberties.merges_calls) return;
  Dwarf_Die child;
  EACH_CHILD(child, &within.scope) {
    int tag = dwarf_tag(&child);
    if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
      read_variable(reader, &child, within);
    else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
      read_scope(reader, enter(within, &child, reader->pc));
    else if ((tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) && returns_after(&child, reader->pc))
      reader->layout->call = child;
  }
  Dwarf_Die abstract;
  if (within.in_scope && within.scope.addr == within.function.addr &&
      entry_follow(&within.scope, DW_AT_abstract_origin, &abstract))
    read_vanished(reader, &abstract, within);
}

static void describe(struct layout *layout, const struct span *function, struct shapes *shapes) {
  struct module *module = layout->module;
  struct reader reader = {shapes, layout, layout->pc - module->bias};
  layout->is_described = true;
  layout->function = function->die;
  Dwarf_Die origin = entry_origin(layout->function);
  layout->is_fortran = entry_is_fortran(&origin);
  layout->liberties = compilers_liberties(&layout->function, reader.pc);
  layout->frame_base = expression_of(&layout->function, DW_AT_frame_base, reader.pc);
  if (layout->liberties.ignores_pushes)
    layout->fixed_size = unwinding_fixed_size(module, function->start + module->bias, layout->pc);
  read_scope(&reader, (struct local){.scope = layout->function, .function = layout->function, .in_scope = true});
}

static struct layout *read_layout(struct locals *locals, uint64_t pc) {
  struct layout *layout = alloc_zeroed(1, sizeof *layout);
  layout->pc = pc;
  if (!modules_find_code(locals->modules, pc))
    modules_read(locals->modules, locals->worker); // it may have been loaded since
  struct module *module = layout->module = modules_find_code(locals->modules, pc);
  if (!module) return layout;
  module_index(module);
  layout->unwinding = unwinding_at(module, pc);
  const struct span *function = spans_find(&module->functions, pc - module->bias);
  if (function) describe(layout, function, locals->shapes);
  return layout;
}

static int compare_layouts(const void *left, const void *right) {
  const struct layout *a = left, *b = right;
  return (a->pc > b->pc) - (a->pc < b->pc);
}

const struct layout *locals_at(struct locals *locals, uint64_t pc) {
  struct layout **known = tfind(&(struct layout){.pc = pc}, &locals->tree, compare_layouts);
  if (!known) known = alloc_checked(tsearch(read_layout(locals, pc), &locals->tree, compare_layouts));
  assert((*known)->pc == pc);
  return *known;
}

static void free_layout(void *item) {
  struct layout *layout = item;
  free(layout->locals.items);
  free(layout);
}

void locals_free(struct locals *locals) {
  tdestroy(locals->tree, free_layout);
}
