// Setting a request going, in the form that the program has chosen, and starting persistent ones.
#ifndef AISLINN_MPI_LAUNCH_H
#define AISLINN_MPI_LAUNCH_H

#include "mpi/requests/request.h"

// Checks the buffers, and does what the form says. The status is that of a blocking call, and may be ignored.
void launch_request(struct request *draft, struct form form, MPI_Status *status);

// As MPI_Start does.
void launch_persistent(MPI_Request handle);

#endif
