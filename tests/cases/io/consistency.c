// Rank 0 writes a number, and rank 1 uses its bytes. The argument spells what lies between: sync, barrier, reopening.
// check: -p=2 -- read - => mpi/io-race at:write at:read says:numbers
// check: -p=2 -- read ss => mpi/io-race at:write at:read
// check: -p=2 -- read bs => mpi/io-race/sync at:write at:read says:first
// check: -p=2 -- read sb => mpi/io-race/sync at:write at:read says:last
// check: -p=2 -- read sbs => ok outputs:1=1
// check: -p=2 -- read r => ok outputs:1=1
// check: -p=2 -- read - atomic => ok outputs:1=2
// check: -p=2 -- read b atomic => ok outputs:1=1
// check: -p=2 -- stdio b => mpi/io-race/sync at:write at:stdio
// check: -p=2 -- stdio sb => ok outputs:1=1
// check: -p=2 -- other - => mpi/io-race at:write at:again
// check: -p=2 -- same - => warn:mpi/io-race/same-data at:write at:again
// check: -p=2 -- size b => warn:mpi/io-race/tolerated at:size
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static MPI_File file;

static void open_file(void) {
  MPI_File_open(MPI_COMM_WORLD, "numbers", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
}

int main(int argc, char **argv) {
  int rank, number = 7, found = 0;
  MPI_Offset size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  open_file();
  MPI_File_set_atomicity(file, argc > 3);
  if (!rank) MPI_File_write_at(file, 0, &number, 1, MPI_INT, MPI_STATUS_IGNORE); /* HERE:write */
  for (const char *step = argv[2]; *step; step++) {
    if (*step == 's') MPI_File_sync(file);
    if (*step == 'b') MPI_Barrier(MPI_COMM_WORLD);
    if (*step == 'r') MPI_File_close(&file), open_file();
  }
  number += IS("other");
  if (rank && IS("read")) MPI_File_read_at(file, 0, &found, 1, MPI_INT, MPI_STATUS_IGNORE); /* HERE:read */
  if (rank && (IS("other") || IS("same")))
    MPI_File_write_at(file, 0, &number, 1, MPI_INT, MPI_STATUS_IGNORE); /* HERE:again */
  if (rank && IS("size")) MPI_File_get_size(file, &size);               /* HERE:size */
  if (rank && IS("stdio")) {
    FILE *plain = fopen("numbers", "r");
    found = fgetc(plain); /* HERE:stdio */
    fclose(plain);
  }
  printf("%d\n", found);
  MPI_File_close(&file);
  return MPI_Finalize();
}
