// The calls on a communicator that involve no other rank.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/communicators/comm.h"
#include "mpi/objects/annotated.h"
#include "mpi/objects/attribute.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/error_codes.h"
#include "mpi/objects/info.h"

void mpi_comm_size(struct comm *comm, int *size) {
  *size = comm->group->size;
}

void mpi_comm_rank(struct comm *comm, int *rank) {
  *rank = comm->group->rank;
}

void mpi_comm_group(struct comm *comm, MPI_Group *handle) {
  *handle = group_hand_out(comm->group);
}

void mpi_comm_remote_size(struct comm *comm, int *size) {
  *size = comm->peers->size;
}

void mpi_comm_remote_group(struct comm *comm, MPI_Group *handle) {
  *handle = group_hand_out(comm->peers);
}

void mpi_comm_test_inter(struct comm *comm, int *flag) {
  *flag = comm_is_inter(comm);
}

void mpi_comm_compare(struct comm *left, struct comm *right, int *result) {
  int local = group_compare(left->group, right->group), remote = group_compare(left->peers, right->peers);
  if (local == MPI_UNEQUAL || remote == MPI_UNEQUAL)
    *result = MPI_UNEQUAL;
  else if (local == MPI_SIMILAR || remote == MPI_SIMILAR)
    *result = MPI_SIMILAR;
  else
    *result = left == right ? MPI_IDENT : MPI_CONGRUENT;
}

void mpi_comm_get_name(struct comm *comm, char *name, int *length) {
  annotated_get_name(comm, MPI_COMM_NULL, name, length);
}

void mpi_comm_set_name(struct comm *comm, const char *name) {
  annotated_set_name(&comm->base, name);
}

void mpi_comm_get_info(struct comm *comm, MPI_Info *handle) {
  *handle = info_hand_out_hints(&comm->base);
}

void mpi_comm_get_parent(MPI_Comm *handle) {
  *handle = MPI_COMM_NULL;
}

static bool get_predefined(int number, void *result) {
  static int upper_bound, io, host, zero, last_code, size;
  switch (number) {
  case MPI_TAG_UB: return attribute_give_int(result, MEANING_PLAIN, TAG_UPPER_BOUND, &upper_bound);
  case MPI_IO: return attribute_give_int(result, MEANING_RANK, MPI_ANY_SOURCE, &io);
  case MPI_HOST: return attribute_give_int(result, MEANING_RANK, MPI_PROC_NULL, &host);
  case MPI_WTIME_IS_GLOBAL:
  case MPI_APPNUM: return attribute_give_int(result, MEANING_PLAIN, 0, &zero);
  case MPI_LASTUSEDCODE:
    return attribute_give_int(result, MEANING_ERROR_CODE, last_used_code,
                              abi.is_standard ? &last_used_code : &last_code);
  case MPI_UNIVERSE_SIZE: return attribute_give_int(result, MEANING_PLAIN, library.size, &size);
  default: return false;
  }
}

void mpi_comm_get_attr(struct comm *comm, int number, void *result, int *flag) {
  library.knows_tag_bound |= number == MPI_TAG_UB;
  *flag = get_predefined(number, result) || attribute_get(&comm->base, number, result);
}

ATTRIBUTE_CALLS(comm, comm, HANDLE_COMM, Comm)
ERRHANDLER_CALLS(comm, comm, HANDLE_COMM, MPI_Comm_errhandler_function)
