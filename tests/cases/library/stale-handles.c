// A copy of a freed handle is no handle of the next object, even if the same call makes that one.
// check: -p=1 -- none => ok
// check: -p=1 -- comm => mpi/invalid-arg/communicator at:comm says:freed
// check: -p=1 -- datatype => mpi/invalid-arg/datatype at:datatype says:freed
// check: -p=1 -- request => mpi/invalid-arg/request at:request says:freed
// check: -p=1 -- info => mpi/invalid-arg/info at:info says:freed
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int size, got[2];
  MPI_Comm comm, first_comm;
  MPI_Datatype type, first_type;
  MPI_Request request, first_request;
  for (int i = 0; i < 2; i++) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Type_contiguous(1 + i, MPI_INT, &type);
    MPI_Irecv(&got[i], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    MPI_Send(&i, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    if (i == 0) first_comm = comm, first_type = type, first_request = request;
    MPI_Comm_size(IS("comm") ? first_comm : comm, &size);                     /* HERE:comm */
    MPI_Type_size(IS("datatype") ? first_type : type, &size);                 /* HERE:datatype */
    MPI_Wait(IS("request") && i ? &first_request : &request, MPI_STATUS_IGNORE); /* HERE:request */
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
  }
  MPI_Info info, first_info;
  MPI_Info_create(&info);
  first_info = info;
  MPI_Info_free(&info);
  MPI_Info_create(&info);
  MPI_Info_free(IS("info") ? &first_info : &info); /* HERE:info */
  MPI_Finalize();
}
