// The table of predefined datatypes.
#include "protocol/basic_types.h"

#include "support/invariant.h"

static const struct basic_type table[PREDEFINED_TYPES] = {
#define BASIC(name, c_type, family, representation, external_width)                                                    \
  [ABI(name) - FIRST_PREDEFINED_TYPE] = {sizeof(c_type), FAMILY_##family, AS_##representation, external_width, 0, 0},
#define PAIR(name, value_type, value, index_type, index)                                                               \
  [ABI(name) -                                                                                                         \
      FIRST_PREDEFINED_TYPE] = {sizeof(value_type) + sizeof(index_type), FAMILY_PAIR, 0, 0, ABI(value), ABI(index)},
#include "protocol/basic_types.def"
};

const struct basic_type *basic_type(uint32_t type) {
  uint32_t index = type - FIRST_PREDEFINED_TYPE;
  return &table[index < PREDEFINED_TYPES ? index : 0];
}

enum number_class basic_type_class(uint32_t type) {
  const struct basic_type *basic = basic_type(type);
  if (basic->family == FAMILY_PAIR) basic = basic_type(basic->value);
  switch ((enum representation)basic->representation) {
  case AS_U8:
  case AS_U16:
  case AS_U32:
  case AS_U64: return NUMBER_UNSIGNED;
  case AS_I8:
  case AS_I16:
  case AS_I32:
  case AS_I64:
  case AS_I128: return NUMBER_SIGNED;
  case AS_F32:
  case AS_F64:
  case AS_F80:
  case AS_F128: return NUMBER_FLOATING;
  }
  UNREACHABLE();
}

static bool is_fortran(uint32_t type) {
  const struct basic_type *basic = basic_type(type);
  if (basic->family == FAMILY_LOGICAL) return type != ABI(MPI_C_BOOL) && type != ABI(MPI_CXX_BOOL);
  return basic->family == FAMILY_FORTRAN_INTEGER || type == ABI(MPI_CHARACTER) || type == ABI(MPI_REAL) ||
         type == ABI(MPI_DOUBLE_PRECISION) || type == ABI(MPI_REAL4) || type == ABI(MPI_REAL8) ||
         type == ABI(MPI_COMPLEX) || type == ABI(MPI_DOUBLE_COMPLEX) || type == ABI(MPI_COMPLEX8) ||
         type == ABI(MPI_COMPLEX16);
}

static enum family wider_family(const struct basic_type *basic) {
  return basic->family == FAMILY_FORTRAN_INTEGER || basic->family == FAMILY_ADDRESS ? FAMILY_C_INTEGER : basic->family;
}

bool basic_types_are_synonyms(uint32_t left, uint32_t right) {
  const struct basic_type *a = basic_type(left), *b = basic_type(right);
  return (is_fortran(left) || is_fortran(right)) && wider_family(a) == wider_family(b) &&
         a->representation == b->representation;
}
