// Calls from MPICH's module mpi_f08, which passes each buffer as gfortran's descriptor of an array.
#ifndef AISLINN_MPI_DESCRIPTORS_H
#define AISLINN_MPI_DESCRIPTORS_H

#include <stdint.h>

// Like MARSHAL (marshal.h).
#define MARSHAL_DESCRIPTORS(function, ...)                                                                             \
  descriptors_marshal(function, (intptr_t[]){__VA_ARGS__}, __builtin_frame_address(0))

int descriptors_marshal(int function, intptr_t *words, const char *frame);

#endif
