// What Open MPI's mpi.h makes every C++ program import from the library of MPI-2's C++ bindings, even if it calls only
// the C functions. A program that imports more gets that library itself.
#include "mpi/abis/exports.h"

// Each class of the bindings is laid out so.
struct wrapper {
  const void *virtual_functions;
  void *handle;
};

extern char ompi_mpi_comm_null[];
int MPI_Type_free(void **datatype);
int MPI_Win_free(void **win);

#define MEMBER(function, symbol) EXPORTED __typeof__(function) symbol __attribute__((alias(#function)))

static void construct_comm(struct wrapper *comm) {
  comm->handle = ompi_mpi_comm_null;
}

static void copy_comm(struct wrapper *comm, const struct wrapper *original) {
  comm->handle = original->handle;
}

static void free_datatype(struct wrapper *datatype) {
  MPI_Type_free(&datatype->handle);
}

static void free_window(struct wrapper *window) {
  MPI_Win_free(&window->handle);
}

// NOLINTBEGIN(bugprone-reserved-identifier): these are the names that C++ gives them.
MEMBER(construct_comm, _ZN3MPI4CommC2Ev);
MEMBER(copy_comm, _ZN3MPI4CommC2ERKNS_9Comm_NullE);
MEMBER(free_datatype, _ZN3MPI8Datatype4FreeEv);
MEMBER(free_window, _ZN3MPI3Win4FreeEv);
// NOLINTEND(bugprone-reserved-identifier)

UNMODELLED(ompi_mpi_cxx_op_intercept)
