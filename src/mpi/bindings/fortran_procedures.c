// The procedures that only Fortran has: the predefined callbacks, and MPI_F_sync_reg.
#include <stdint.h>

#include "mpi/bindings/entry_point.h"
#include "mpi/files/datarep.h"

#define ALIAS(name, original) EXPORTED __typeof__(original) name __attribute__((weak, alias(#original)))

#pragma GCC diagnostic ignored "-Wunused-parameter"

static void copy_nothing(void *object, void *keyval, void *extra, void *value, void *copy, int *flag, int *ierror) {
  *flag = false;
  *ierror = MPI_SUCCESS;
}

static void copy_address(void *object, void *keyval, void *extra, const MPI_Aint *value, MPI_Aint *copy, int *flag,
                         int *ierror) {
  *copy = *value;
  *flag = true;
  *ierror = MPI_SUCCESS;
}

static void copy_integer(void *object, void *keyval, void *extra, const int *value, int *copy, int *flag, int *ierror) {
  *copy = *value;
  *flag = true;
  *ierror = MPI_SUCCESS;
}

static void delete_nothing(void *object, void *keyval, void *value, void *extra, int *ierror) {
  *ierror = MPI_SUCCESS;
}

static void convert_nothing(void *buffer, void *type, void *count, void *bytes, void *position, void *extra,
                            int *ierror) {
  *ierror = NO_CONVERSION;
}

// The compiler can't see that, and so must take the variable as changed.
static void do_nothing(void *variable) {}

ALIAS(mpi_null_copy_fn_, copy_nothing);
ALIAS(mpi_comm_null_copy_fn_, copy_nothing);
ALIAS(mpi_type_null_copy_fn_, copy_nothing);
ALIAS(mpi_win_null_copy_fn_, copy_nothing);
ALIAS(mpi_dup_fn_, copy_integer);
ALIAS(mpi_comm_dup_fn_, copy_address);
ALIAS(mpi_type_dup_fn_, copy_address);
ALIAS(mpi_win_dup_fn_, copy_address);
ALIAS(mpi_null_delete_fn_, delete_nothing);
ALIAS(mpi_comm_null_delete_fn_, delete_nothing);
ALIAS(mpi_type_null_delete_fn_, delete_nothing);
ALIAS(mpi_win_null_delete_fn_, delete_nothing);
ALIAS(mpi_conversion_fn_null_, convert_nothing);
ALIAS(mpi_conversion_fn_null_c_, convert_nothing);
ALIAS(mpi_f_sync_reg_, do_nothing);
ALIAS(pmpi_f_sync_reg_, do_nothing);
ALIAS(mpi_f_sync_reg_f08_, do_nothing);
ALIAS(pmpi_f_sync_reg_f08_, do_nothing);
