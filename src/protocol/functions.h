// MPI calls as the user wrote them, and the names of the ABI's constants. The tables come from the function table.
#ifndef AISLINN_PROTOCOL_FUNCTIONS_H
#define AISLINN_PROTOCOL_FUNCTIONS_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// The second field of RECORD_SITE. It has a value for each parameter worth showing: numbers and handles, and for a
// buffer only whether it is MPI_IN_PLACE. Addresses are left out, since they would keep equal operations apart.
struct call {
  uint64_t function;
  int64_t values[];
};

const char *function_name(uint64_t function);

// The number of values in a call of this function, and the parameter's name for each.
size_t function_value_count(uint64_t function);
const char *function_value_name(uint64_t function, size_t index);

// Prints a value as the user would write it, such as "3", "MPI_ANY_SOURCE" or "MPI_SUM". Prints nothing for a value
// that says nothing, such as an ordinary buffer.
void function_print_value(const struct call *call, size_t index, FILE *out);

// The name of a predefined handle, such as "MPI_INT" or "MPI_SUM", or NULL.
const char *handle_name(uint64_t value);

#endif
