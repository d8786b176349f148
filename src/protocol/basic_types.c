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
