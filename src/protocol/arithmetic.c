// The predefined operations, with one loop for each representation and operation.
#include "protocol/arithmetic.h"

#include <string.h>

#include "protocol/basic_types.h"
#include "support/invariant.h"

#define IN(family) (1U << FAMILY_##family)

// Sets b = RESULT for all elements a and b.
#define EACH(result)                                                                                                   \
  for (size_t i = 0; i < count; i++) {                                                                                 \
    element a = in[i], b = inout[i];                                                                                   \
    inout[i] = (element)(result);                                                                                      \
  }                                                                                                                    \
  return

#define ORDERED_CASES                                                                                                  \
  case ABI(MPI_MIN): EACH(a < b ? a : b);                                                                              \
  case ABI(MPI_MAX):                                                                                                   \
    EACH(a > b ? a : b)

#define OPERANDS(c_type)                                                                                               \
  typedef c_type element __attribute__((aligned(1), may_alias));                                                       \
  const element *in = left;                                                                                            \
  element *inout = right

#define COMPARISON(name, c_type)                                                                                       \
  static int compare_##name(const void *left, const void *right) {                                                     \
    typedef c_type element __attribute__((aligned(1), may_alias));                                                     \
    element a = *(const element *)left, b = *(const element *)right;                                                   \
    return (a > b) - (a < b);                                                                                          \
  }

// Sums and products wrap around, by way of an unsigned type.
#define INTEGER(name, c_type, wrapping)                                                                                \
  COMPARISON(name, c_type)                                                                                             \
  static void apply_##name(uint32_t operation, const void *left, void *right, size_t count) {                          \
    OPERANDS(c_type);                                                                                                  \
    switch (operation) {                                                                                               \
      ORDERED_CASES;                                                                                                   \
    case ABI(MPI_SUM): EACH((wrapping)a + (wrapping)b);                                                                \
    case ABI(MPI_PROD): EACH((wrapping)a *(wrapping)b);                                                                \
    case ABI(MPI_BAND): EACH(a &b);                                                                                    \
    case ABI(MPI_BOR): EACH(a | b);                                                                                    \
    case ABI(MPI_BXOR): EACH(a ^ b);                                                                                   \
    case ABI(MPI_LAND): EACH(a &&b);                                                                                   \
    case ABI(MPI_LOR): EACH(a || b);                                                                                   \
    case ABI(MPI_LXOR): EACH(!a != !b);                                                                                \
    default: UNREACHABLE();                                                                                            \
    }                                                                                                                  \
  }

#define FLOATING(name, c_type)                                                                                         \
  COMPARISON(name, c_type)                                                                                             \
  static void apply_##name(uint32_t operation, const void *left, void *right, size_t count) {                          \
    OPERANDS(c_type);                                                                                                  \
    switch (operation) {                                                                                               \
      ORDERED_CASES;                                                                                                   \
    case ABI(MPI_SUM): EACH(a + b);                                                                                    \
    case ABI(MPI_PROD): EACH(a *b);                                                                                    \
    default: UNREACHABLE();                                                                                            \
    }                                                                                                                  \
  }                                                                                                                    \
  static void multiply_complex_##name(const void *left, void *right, size_t count) {                                   \
    OPERANDS(c_type);                                                                                                  \
    for (size_t i = 0; i < 2 * count; i += 2) {                                                                        \
      element real = in[i] * inout[i] - in[i + 1] * inout[i + 1];                                                      \
      inout[i + 1] = in[i] * inout[i + 1] + in[i + 1] * inout[i];                                                      \
      inout[i] = real;                                                                                                 \
    }                                                                                                                  \
  }

INTEGER(u8, uint8_t, uint32_t)
INTEGER(u16, uint16_t, uint32_t)
INTEGER(u32, uint32_t, uint32_t)
INTEGER(u64, uint64_t, uint64_t)
INTEGER(i8, int8_t, uint32_t)
INTEGER(i16, int16_t, uint32_t)
INTEGER(i32, int32_t, uint32_t)
INTEGER(i64, int64_t, uint64_t)
INTEGER(i128, __int128, unsigned __int128)
FLOATING(f32, float)
FLOATING(f64, double)
FLOATING(f80, long double)
FLOATING(f128, __float128)

static const struct kernel {
  void (*apply)(uint32_t operation, const void *in, void *inout, size_t count);
  int (*compare)(const void *left, const void *right);
  void (*multiply_complex)(const void *in, void *inout, size_t count);
} kernels[] = {
    [AS_U8] = {apply_u8, compare_u8, NULL},
    [AS_U16] = {apply_u16, compare_u16, NULL},
    [AS_U32] = {apply_u32, compare_u32, NULL},
    [AS_U64] = {apply_u64, compare_u64, NULL},
    [AS_I8] = {apply_i8, compare_i8, NULL},
    [AS_I16] = {apply_i16, compare_i16, NULL},
    [AS_I32] = {apply_i32, compare_i32, NULL},
    [AS_I64] = {apply_i64, compare_i64, NULL},
    [AS_I128] = {apply_i128, compare_i128, NULL},
    [AS_F32] = {apply_f32, compare_f32, multiply_complex_f32},
    [AS_F64] = {apply_f64, compare_f64, multiply_complex_f64},
    [AS_F80] = {apply_f80, compare_f80, multiply_complex_f80},
    [AS_F128] = {apply_f128, compare_f128, multiply_complex_f128},
};

size_t arithmetic_width(uint32_t type) {
  return basic_type(type)->width;
}

static unsigned families_of(uint32_t operation) {
  unsigned integers = IN(C_INTEGER) | IN(FORTRAN_INTEGER) | IN(ADDRESS);
  switch (operation) {
  case ABI(MPI_MIN):
  case ABI(MPI_MAX): return integers | IN(FLOATING);
  case ABI(MPI_SUM):
  case ABI(MPI_PROD): return integers | IN(FLOATING) | IN(COMPLEX);
  case ABI(MPI_LAND):
  case ABI(MPI_LOR):
  case ABI(MPI_LXOR): return IN(C_INTEGER) | IN(LOGICAL);
  case ABI(MPI_BAND):
  case ABI(MPI_BOR):
  case ABI(MPI_BXOR): return integers | IN(BYTE);
  case ABI(MPI_MINLOC):
  case ABI(MPI_MAXLOC): return IN(PAIR);
  case ABI(MPI_REPLACE):
  case ABI(MPI_NO_OP): return ~0U;
  default: return 0;
  }
}

bool arithmetic_is_defined(uint32_t operation, uint32_t type) {
  const struct basic_type *basic = basic_type(type);
  return basic->width && (families_of(operation) >> basic->family & 1);
}

// Floating point never commutes: sums round, and minima tell neither zeros nor NaNs apart.
bool arithmetic_commutes(uint32_t operation, uint32_t type) {
  if (operation == ABI(MPI_NO_OP)) return true;
  return operation != ABI(MPI_REPLACE) && basic_type_class(type) != NUMBER_FLOATING;
}

static void locate(bool maximum, const struct basic_type *pair, const char *in, char *inout, size_t count) {
  const struct basic_type *value = basic_type(pair->value), *index = basic_type(pair->index);
  for (size_t i = 0; i < count; i++, in += pair->width, inout += pair->width) {
    int order = kernels[value->representation].compare(in, inout);
    bool lower_index = kernels[index->representation].compare(in + value->width, inout + value->width) < 0;
    if (order == 0 ? lower_index : (order > 0) == maximum) memcpy(inout, in, pair->width);
  }
}

void arithmetic_apply(uint32_t operation, uint32_t type, const void *in, void *inout, size_t count) {
  const struct basic_type *basic = basic_type(type);
  const struct kernel *kernel = &kernels[basic->representation];
  if (operation == ABI(MPI_NO_OP) || count == 0) return;
  if (operation == ABI(MPI_REPLACE))
    memmove(inout, in, count * basic->width);
  else if (basic->family == FAMILY_PAIR)
    locate(operation == ABI(MPI_MAXLOC), basic, in, inout, count);
  else if (basic->family != FAMILY_COMPLEX)
    kernel->apply(operation, in, inout, count);
  else if (operation == ABI(MPI_PROD))
    kernel->multiply_complex(in, inout, count);
  else
    kernel->apply(operation, in, inout, 2 * count);
}
