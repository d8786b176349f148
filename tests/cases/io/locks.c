// Each rank adds its digit to a file under a lock, which orders them.
// check: -p=3 -- flock => ok outputs:0=6
// check: -p=3 -- fcntl => ok outputs:0=6
// check: -p=2 -- try => ok outputs:0=4
// check: -p=2 -- shared => base/file-race at:read at:write
// check: -p=2 -- held => mpi/deadlock at:flock says:unlock
// check: -p=2 -- test => ok
// check: -p=2 -- exit => ok
#include <assert.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define IS(word) !strcmp(argv[1], word)

static void test_for_lock(int file, int rank) {
  struct flock lock = {.l_type = F_WRLCK, .l_start = 4L - rank, .l_len = 2};
  if (!rank) assert(!fcntl(file, F_SETLK, &lock));
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank) assert(fcntl(file, F_SETLK, &lock) < 0 && !fcntl(file, F_GETLK, &lock) && lock.l_start == 4);
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  int rank, refused = 0;
  char text[8] = "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int file = open("digits", O_CREAT | O_RDWR, 0666);
  if (IS("test")) test_for_lock(file, rank);
  if (IS("fcntl") || IS("test")) {
    if (IS("test")) fcntl(file, F_SETLK, &(struct flock){.l_type = F_UNLCK});
    fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
  } else {
    refused = flock(file, IS("shared") ? LOCK_SH : IS("try") ? LOCK_EX | LOCK_NB : LOCK_EX); /* HERE:flock */
  }
  if (IS("held")) MPI_Barrier(MPI_COMM_WORLD);
  if (!refused) assert(read(file, text, sizeof text) >= 0);               /* HERE:read */
  if (!refused) assert(write(file, &(char){(char)('0' + rank)}, 1) == 1); /* HERE:write */
  if (IS("exit")) return MPI_Finalize();
  close(file);
  MPI_Barrier(MPI_COMM_WORLD);
  if (!rank && read(open("digits", O_RDONLY), text, sizeof text) > 0) puts(text);
  return MPI_Finalize();
}
