// The calls that read and write files, in all their forms.
#ifndef AISLINN_MPI_DATA_ACCESS_H
#define AISLINN_MPI_DATA_ACCESS_H

#include "mpi/files/file.h"

// Reports a nonblocking access through this file that the program hasn't completed. The call is one that needs none.
void data_access_require_none(const struct file *file);

#endif
