// The table of predefined datatypes.
#include "protocol/basic_types.h"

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
