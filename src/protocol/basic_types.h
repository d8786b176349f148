// What is known about each predefined datatype, by its ABI value.
#ifndef AISLINN_PROTOCOL_BASIC_TYPES_H
#define AISLINN_PROTOCOL_BASIC_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol/abi.h"

// The number that a handle stands for.
#define ABI(handle) ((uint32_t)(uintptr_t)(handle))

enum { FIRST_PREDEFINED_TYPE = 0x200, PREDEFINED_TYPES = 0x100 };

enum family {
  FAMILY_NONE,
  FAMILY_C_INTEGER,
  FAMILY_FORTRAN_INTEGER,
  FAMILY_ADDRESS,
  FAMILY_FLOATING,
  FAMILY_LOGICAL,
  FAMILY_COMPLEX,
  FAMILY_BYTE,
  FAMILY_PAIR,
};

// That of a complex number is that of its two halves.
enum representation {
  AS_U8,
  AS_U16,
  AS_U32,
  AS_U64,
  AS_I8,
  AS_I16,
  AS_I32,
  AS_I64,
  AS_I128,
  AS_F32,
  AS_F64,
  AS_F80,
  AS_F128,
};

enum number_class { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_FLOATING };

struct basic_type {
  uint8_t width; // packed; 0 if there is no such type
  uint8_t family, representation, external_width;
  uint16_t value, index; // the types of a pair's members
};

const struct basic_type *basic_type(uint32_t type);

// That of a pair is that of its value.
enum number_class basic_type_class(uint32_t type);

// Whether one is a type of Fortran, and the other stands for the same values: MPI_REAL8, MPI_DOUBLE_PRECISION and
// MPI_DOUBLE are such.
bool basic_types_are_synonyms(uint32_t left, uint32_t right);

#endif
