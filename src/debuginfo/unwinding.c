#include "debuginfo/unwinding.h"

#include <dwarf.h>
#include <stdlib.h>

enum { WORD = sizeof(uint64_t), CALL_ALIGNMENT = 16 };

// The row of the table for a loaded address, which the caller frees; or NULL. *end is where the next row starts.
static Dwarf_Frame *row_at(struct module *module, uint64_t pc, uint64_t *end) {
  Dwarf_Addr bias, start;
  Dwarf_Frame *row;
  Dwarf_CFI *table = dwfl_module_eh_cfi(module->handle, &bias);
  if (!table || dwarf_cfi_addrframe(table, pc - bias, &row)) {
    table = module->dwarf ? dwfl_module_dwarf_cfi(module->handle, &bias) : NULL;
    if (!table || dwarf_cfi_addrframe(table, pc - bias, &row)) return NULL;
  }
  dwarf_frame_info(row, &start, end, NULL);
  *end += bias;
  return row;
}

static struct kept_register read_register(Dwarf_Frame *row, int number) {
  Dwarf_Op room[3], *operations;
  size_t count;
  if (!register_survives_calls(number) || dwarf_frame_register(row, number, room, &operations, &count))
    return (struct kept_register){KEPT_NOWHERE, 0};
  if (!count) return (struct kept_register){KEPT_IN_PLACE, 0};
  const Dwarf_Op *last = &operations[count - 1];
  if (count == 2 && operations->atom == DW_OP_call_frame_cfa && last->atom == DW_OP_plus_uconst)
    return (struct kept_register){KEPT_FROM_END, (int64_t)last->number};
  if (last->atom == DW_OP_breg0 + REGISTER_FP) return (struct kept_register){KEPT_FROM_FP, (int64_t)last->number};
  return (struct kept_register){KEPT_NOWHERE, 0};
}

struct unwinding unwinding_at(struct module *module, uint64_t pc) {
  struct unwinding unwinding = {.saved_size = WORD};
  uint64_t end;
  Dwarf_Frame *row = row_at(module, pc, &end);
  for (int number = 0; row && number < GENERAL_REGISTERS; number++) {
    unwinding.registers[number] = read_register(row, number);
    if (unwinding.registers[number].keeping == KEPT_FROM_END) unwinding.saved_size += WORD;
  }
  free(row);
  return unwinding;
}

// The distance from the stack pointer to the frame's end, or 0 if the row tells the end by another register.
static uint64_t size_at(struct module *module, uint64_t pc, uint64_t *next) {
  Dwarf_Frame *row = row_at(module, pc, next);
  Dwarf_Op *operations;
  size_t count;
  bool plain = row && !dwarf_frame_cfa(row, &operations, &count) && count == 1 && operations->atom == DW_OP_bregx &&
               operations->number == REGISTER_SP;
  uint64_t size = plain ? operations->number2 : 0;
  if (!row) *next = UINT64_MAX;
  free(row);
  return size;
}

// The prologue saves registers, and then makes room until the frame is aligned for calls. What grows an aligned frame
// by a single word is the first pushed argument.
uint64_t unwinding_fixed_size(struct module *module, uint64_t start, uint64_t pc) {
  uint64_t next, size = unwinding_at(module, pc).saved_size;
  if (!size_at(module, pc, &next)) return 0;
  for (uint64_t at = start; at <= pc; at = next) {
    uint64_t grown = size_at(module, at, &next);
    if (grown <= size) continue;
    if (size % CALL_ALIGNMENT == 0 && grown == size + WORD) break;
    size = grown;
  }
  return size;
}
