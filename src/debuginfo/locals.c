// Reads the locations of local variables from DWARF, once for each place in the code.
//
// Only plain offsets from the stack or frame pointer count. The address and length of a variable-length array are in
// the rank's memory, which isn't at hand.
#include "debuginfo/locals.h"

#include <dwarf.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "support/alloc.h"
#include "support/invariant.h"

// DWARF's numbers for the registers of x86-64.
enum { REGISTER_FP = 6, REGISTER_SP = 7 };

struct reader {
  struct shapes *shapes;
  struct layout *layout;
  uint64_t pc; // in the file
  struct position frame_base;
};

static struct position from_register(uint64_t number, uint64_t offset) {
  return (struct position){number == REGISTER_FP ? ANCHOR_FP : number == REGISTER_SP ? ANCHOR_SP : ANCHOR_NONE, offset};
}

// The position that an expression of one operation gives.
static struct position evaluate(const Dwarf_Op *operation, struct position frame_base) {
  if (operation->atom == DW_OP_fbreg)
    return (struct position){frame_base.anchor, frame_base.offset + operation->number};
  if (operation->atom == DW_OP_bregx) return from_register(operation->number, operation->number2);
  if (operation->atom < DW_OP_breg0 || operation->atom > DW_OP_breg31) return (struct position){0};
  return from_register(operation->atom - DW_OP_breg0, operation->number);
}

static const Dwarf_Op *single_operation(Dwarf_Die *die, unsigned name, uint64_t pc) {
  Dwarf_Attribute attribute;
  Dwarf_Op *operations;
  size_t count;
  if (dwarf_getlocation_addr(dwarf_attr(die, name, &attribute), pc, &operations, &count, 1) != 1) return NULL;
  return count == 1 ? operations : NULL;
}

static struct position call_frame_address(Dwarf_CFI *table, uint64_t pc) {
  struct position position = {0};
  Dwarf_Frame *frame;
  if (!table || dwarf_cfi_addrframe(table, pc, &frame)) return position;
  Dwarf_Op *operations;
  size_t count;
  if (!dwarf_frame_cfa(frame, &operations, &count) && count == 1) position = evaluate(operations, position);
  free(frame);
  return position;
}

static struct position frame_base(struct module *module, Dwarf_Die *function, uint64_t pc) {
  const Dwarf_Op *operation = single_operation(function, DW_AT_frame_base, pc);
  if (!operation) return (struct position){0};
  if (operation->atom >= DW_OP_reg0 && operation->atom <= DW_OP_reg31)
    return from_register(operation->atom - DW_OP_reg0, 0);
  if (operation->atom != DW_OP_call_frame_cfa) return evaluate(operation, (struct position){0});
  Dwarf_Addr bias;
  struct position position = call_frame_address(dwfl_module_eh_cfi(module->handle, &bias), pc);
  return position.anchor ? position : call_frame_address(dwfl_module_dwarf_cfi(module->handle, &bias), pc);
}

static void read_variable(struct reader *reader, Dwarf_Die *variable) {
  const Dwarf_Op *operation = single_operation(variable, DW_AT_location, reader->pc);
  if (!operation) return;
  struct local local = {dwarf_diename(variable), shapes_of(reader->shapes, variable),
                        evaluate(operation, reader->frame_base)};
  if (!local.name || !local.position.anchor || !local.shape->size) return;
  struct layout *layout = reader->layout;
  layout->locals = alloc_resize(layout->locals, layout->count + 1, sizeof local);
  layout->locals[layout->count++] = local;
}

static void read_scope(struct reader *reader, Dwarf_Die *scope) {
  Dwarf_Die die;
  for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
    int tag = dwarf_tag(&die);
    if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
      read_variable(reader, &die);
    else if (dwarf_haspc(&die, reader->pc) > 0)
      read_scope(reader, &die);
  }
}

// An optimiser may give a variable's slot, while the variable is in scope but not in use, to a temporary that DWARF
// doesn't list, and may merge calls from different scopes. Then no address can be trusted. GCC records its options,
// and clang marks the functions that it has optimised.
static bool may_reuse_slots(Dwarf_Die *function) {
  Dwarf_Die unit;
  Dwarf_Attribute attribute;
  const char *producer =
      dwarf_formstring(dwarf_attr(dwarf_diecu(function, &unit, NULL, NULL), DW_AT_producer, &attribute));
  if (!producer) return true;
  if (strstr(producer, "clang"))
    return dwarf_hasattr(function, DW_AT_call_all_calls) || dwarf_hasattr(function, DW_AT_GNU_all_call_sites);
  if (strncmp(producer, "GNU ", 4) || !strstr(producer, " -g")) return true;
  if (strstr(producer, " -fstack-reuse=none")) return false;
  bool optimised = false;
  for (const char *option = producer; (option = strstr(option, " -O")); option++) optimised = option[3] != '0';
  return optimised;
}

static struct layout *read_layout(struct locals *locals, uint64_t pc) {
  struct layout *layout = alloc_zeroed(1, sizeof *layout);
  layout->pc = pc;
  struct module *module = modules_find_code(locals->modules, pc);
  if (!module) return layout;
  module_index(module);
  const struct span *span = spans_find(&module->functions, pc - module->bias);
  if (!span) return layout;
  Dwarf_Die function = span->die;
  if (may_reuse_slots(&function)) return layout;
  struct reader reader = {locals->shapes, layout, pc - module->bias, frame_base(module, &function, pc - module->bias)};
  read_scope(&reader, &function);
  return layout;
}

static int compare_layouts(const void *left, const void *right) {
  const struct layout *a = left, *b = right;
  return (a->pc > b->pc) - (a->pc < b->pc);
}

const struct layout *locals_at(struct locals *locals, uint64_t pc) {
  struct layout **known = tfind(&(struct layout){.pc = pc}, &locals->tree, compare_layouts);
  if (!known) known = alloc_checked(tsearch(read_layout(locals, pc), &locals->tree, compare_layouts));
  return *known;
}

static void free_layout(void *item) {
  struct layout *layout = item;
  free(layout->locals);
  free(layout);
}

void locals_free(struct locals *locals) {
  tdestroy(locals->tree, free_layout);
}

uint64_t local_address(const struct local *local, const struct frame *frame) {
  switch (local->position.anchor) {
  case ANCHOR_SP: return frame->sp + local->position.offset;
  case ANCHOR_FP: return frame->fp + local->position.offset;
  case ANCHOR_NONE: break;
  }
  UNREACHABLE();
}
