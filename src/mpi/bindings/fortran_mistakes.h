// The mistakes that Fortran's compilers let through.
#ifndef AISLINN_MPI_FORTRAN_MISTAKES_H
#define AISLINN_MPI_FORTRAN_MISTAKES_H

#include "mpi/bindings/binding.h"

// False for a scalar at no valid address, as that of a missing argument may be. The call's check then rejects it.
bool fortran_can_read(const struct argument *argument);

// Comes first in the call. Only the values of scalars have been read, and sentinels are ours. `*ierror` is what stands
// in the place of that argument; the code is stored there, unless it is NULL afterwards.
void fortran_check_call(const struct binding *binding, const struct argument *arguments, MPI_Fint **ierror);

// Comes last, and returns the code. It clears the registers for arguments, so that a missing one of the next call is
// no address in the library.
int fortran_leave(int code);

#endif
