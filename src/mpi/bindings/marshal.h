// What the generated entry points of Fortran, and of other ABIs, are made of.
#ifndef AISLINN_MPI_MARSHAL_H
#define AISLINN_MPI_MARSHAL_H

#include "mpi/bindings/binding.h"
#include "mpi/bindings/entry_point.h"

// Makes a call, given the function's number and all that the program passed, each as a word. Returns its error code.
#define MARSHAL(function, language, ...)                                                                               \
  marshal(function, language, (const intptr_t[]){__VA_ARGS__}, __builtin_frame_address(0))

int marshal(int function, enum language language, const intptr_t *words, const char *frame);

// Such as MPI_Comm_c2f.
intptr_t marshal_handle(enum meaning meaning, enum language from, enum language to, intptr_t word);

#endif
