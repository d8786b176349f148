// A constant plus multiples of the general registers, modulo 2^64.
#ifndef AISLINN_TOOL_LINEAR_H
#define AISLINN_TOOL_LINEAR_H

#include "instrument/ir.h"
#include "protocol/buffers.h"

struct linear {
  uint64_t constant, factors[GENERAL_REGISTERS];
  uint32_t registers; // a bit for each factor that isn't 0
};

#define EACH_BIT(bit, bits)                                                                                            \
  for (uint32_t bit##_left = (bits), bit; bit##_left && (bit = __builtin_ctz(bit##_left), true);                       \
       bit##_left &= bit##_left - 1)

static inline struct linear linear_register(unsigned number) {
  struct linear form = {.registers = 1U << number};
  form.factors[number] = 1;
  return form;
}

static inline void linear_add(struct linear *sum, const struct linear *term, uint64_t factor) {
  sum->constant += factor * term->constant;
  EACH_BIT(i, term->registers) {
    sum->factors[i] += factor * term->factors[i];
    sum->registers = (sum->registers & ~(1U << i)) | (uint32_t)(sum->factors[i] != 0) << i;
  }
}

// With the guest's present registers.
static inline int64_t linear_value(const struct linear *form) {
  uint64_t value = form->constant;
  EACH_BIT(i, form->registers) value += form->factors[i] * (&cpu->guest_RAX)[i];
  return (int64_t)value;
}

// Adds the code that computes it.
static inline IRExpr *linear_emit(IRSB *block, const struct linear *form) {
  IRExpr *sum = ir_word(form->constant);
  EACH_BIT(i, form->registers) {
    IRExpr *term = ir_let(block, IRExpr_Get(REGISTER(RAX) + (int)(i * sizeof(ULong)), Ity_I64));
    bool subtracts = (int64_t)form->factors[i] < 0;
    uint64_t factor = subtracts ? -form->factors[i] : form->factors[i];
    if (factor != 1) term = ir_binary(block, Iop_Mul64, term, ir_word(factor));
    sum = ir_binary(block, subtracts ? Iop_Sub64 : Iop_Add64, sum, term);
  }
  return sum;
}

#endif
