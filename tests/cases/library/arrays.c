// Arrays and strings that are arguments have a size, and those of a collective are its own until it is over.
// check: -p=2 -- none => ok
// check: -p=2 -- statuses => mpi/variable-too-small at:statuses
// check: -p=2 -- indices => mpi/invalid-memory at:indices says:array_of_indices
// check: -p=2 -- name => mpi/variable-too-small at:name
// check: -p=2 -- key => mpi/variable-too-small at:key
// check: -p=2 -- counts => mpi/variable-too-small at:counts
// check: -p=2 -- changed => mem/write-to-pending-buffer at:changed
// check: -p=2 -- persistent => mem/write-to-pending-buffer at:persistent
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int out[2] = {1, 2}, in[2], counts[2] = {1, 1}, places[2] = {0, 1}, one_count = 1, length, done;
  int *indices = malloc((IS("indices") ? 1 : 2) * sizeof *indices);
  char name[MPI_MAX_OBJECT_NAME], short_name[16];
  MPI_Status status, statuses[2];
  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Waitall(2, requests, IS("statuses") ? &status : statuses); /* HERE:statuses */
  for (int i = 0; i < 2; i++) MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, world, &requests[i]);
  MPI_Waitsome(2, requests, &done, indices, MPI_STATUSES_IGNORE); /* HERE:indices */
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  free(indices);
  MPI_Comm_get_name(world, IS("name") ? short_name : name, &length);                              /* HERE:name */
  MPI_Info info;
  MPI_Info_create(&info);
  MPI_Info_set(info, IS("key") ? "sixteen_letters_" : "fifteen_letters", "x");
  MPI_Info_get_nthkey(info, 0, short_name); /* HERE:key */
  MPI_Info_free(&info);
  MPI_Allgatherv(out, 1, MPI_INT, in, IS("counts") ? &one_count : counts, places, MPI_INT, world); /* HERE:counts */
  MPI_Ialltoallv(out, counts, places, MPI_INT, in, counts, places, MPI_INT, world, requests);
  if (IS("changed")) places[1] = 0; /* HERE:changed */
  MPI_Wait(requests, &status);
  MPI_Reduce_scatter_init(out, in, counts, MPI_INT, MPI_SUM, world, MPI_INFO_NULL, requests);
  MPI_Start(requests);
  MPI_Wait(requests, &status);
  if (IS("persistent")) counts[0] = 0; /* HERE:persistent */
  MPI_Request_free(requests);
  counts[0] = places[1] = 0;
  MPI_Finalize();
}
