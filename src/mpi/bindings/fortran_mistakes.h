// The mistakes that Fortran's compilers let through.
#ifndef AISLINN_MPI_FORTRAN_MISTAKES_H
#define AISLINN_MPI_FORTRAN_MISTAKES_H

#include "mpi/bindings/binding.h"

// Comes first in the call. Only the values of scalars have been read, and sentinels are ours. `*ierror` is what stands
// in the place of that argument; the code is stored there, unless it is NULL afterwards.
void fortran_check_call(const struct binding *binding, const struct argument *arguments, MPI_Fint **ierror);

#endif
