// Converts values between the library and the program's dialect: its ABI, and the language of the call or callback.
#ifndef AISLINN_MPI_DIALECT_H
#define AISLINN_MPI_DIALECT_H

#include "mpi/abis/abi.h"
#include "mpi/calls/object.h"

intptr_t dialect_in(enum language language, enum meaning meaning, intptr_t theirs);
intptr_t dialect_out(enum language language, enum meaning meaning, intptr_t ours);

// False if the two above change no value of this meaning.
bool dialect_differs(enum language language, enum meaning meaning);

size_t dialect_handle_size(enum language language, enum meaning meaning);

// The handle of a communicator, datatype, window or session, for a callback. Its first bytes are an int as well.
intptr_t dialect_handle_of(enum language language, const struct object *object);

// What a callback has returned, as our error code.
int dialect_code_in(enum language language, int code);

#endif
