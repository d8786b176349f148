// What one rank can tell about its own use of a window.
// check: -p=2 -- none => ok
// check: -p=2 -- no-precede => mpi/rma-sync/false-assertion at:win_fence says:MPI_MODE_NOPRECEDE
// check: -p=2 -- one-sided-assertion => mpi/collective-mismatch/argument at:win_fence says:MPI_MODE_NOSUCCEED
// check: -p=2 -- after-last-fence => mpi/rma-sync/no-epoch at:after-last-fence says:epoch
// check: -p=2 -- lock-in-fence => mpi/rma-sync/wrong-epoch at:lock-in-fence says:MPI_Win_fence
// check: -p=2 -- nested => mpi/rma-sync/wrong-epoch at:nested says:already
// check: -p=2 -- types => mpi/type-mismatch/rma at:put says:MPI_FLOAT
// check: -p=2 -- longer => mpi/rma-truncated at:put
// check: -p=2 -- origin => mem/write-to-pending-buffer at:origin
// check: -p=2 -- unfreed => warn:mpi/unfreed-handle at:unfreed says:window
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int *cells, values[2] = {rank, rank}, other = 1 - rank, old;
  MPI_Win window;
  MPI_Win_allocate(8, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window); /* HERE:unfreed */
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  MPI_Put(values, IS("longer") ? 2 : 1, MPI_INT, other, 0, 1, IS("types") ? MPI_FLOAT : MPI_INT, window); /* HERE:put */
  if (IS("origin")) values[0] = 5; /* HERE:origin */
  if (IS("lock-in-fence")) MPI_Win_lock_all(0, window); /* HERE:lock-in-fence */
  MPI_Win_fence(IS("no-precede") ? MPI_MODE_NOPRECEDE : IS("one-sided-assertion") && rank ? 0 : MPI_MODE_NOSUCCEED, window); /* HERE:win_fence */
  if (IS("after-last-fence")) MPI_Get(&old, 1, MPI_INT, other, 0, 1, MPI_INT, window); /* HERE:after-last-fence */
  MPI_Win_lock(MPI_LOCK_SHARED, other, 0, window);
  if (IS("nested")) MPI_Win_lock(MPI_LOCK_SHARED, other, 0, window); /* HERE:nested */
  MPI_Compare_and_swap(&size, &rank, &old, MPI_INT, other, 0, window);
  MPI_Win_flush_local(other, window);
  assert(old == rank);
  MPI_Request request;
  MPI_Rget_accumulate(NULL, 0, MPI_DATATYPE_NULL, &old, 1, MPI_INT, other, 0, 1, MPI_INT, MPI_NO_OP, window, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  assert(old == size);
  MPI_Win_unlock(other, window);
  MPI_Barrier(MPI_COMM_WORLD);
  if (!IS("unfreed")) MPI_Win_free(&window);
  MPI_Finalize();
  return 0;
}
