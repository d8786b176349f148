// The headers of the checks that kinds.tbl names.
#ifndef AISLINN_MPI_CHECKS_H
#define AISLINN_MPI_CHECKS_H

#include "mpi/buffers/buffer_checks.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/threads.h"
#include "mpi/collectives/op.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/group.h"
#include "mpi/communicators/session.h"
#include "mpi/datatypes/datatype.h"
#include "mpi/files/file.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"
#include "mpi/topologies/topology.h"
#include "mpi/windows/window.h"

#endif
