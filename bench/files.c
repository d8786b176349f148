// files KIND N: N accesses to one file, N megabytes in one access, or N files. Time should be linear in N.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEGABYTE = 1000000 };

static int rank, size;

static MPI_File open_file(int number) {
  char name[32];
  MPI_File file;
  snprintf(name, sizeof name, "file-%d", number);
  MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  return file;
}

static void write_in_turns(int number, int accesses) {
  MPI_File file = open_file(number);
  for (int i = 0; i < accesses; i++)
    MPI_File_write_at(file, (MPI_Offset)i * size + rank, &i, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

static void write_and_read(int count) {
  int *numbers = malloc(count * sizeof *numbers);
  for (int i = 0; i < count; i++) numbers[i] = i * size + rank;
  MPI_File file = open_file(0);
  MPI_File_write_at_all(file, (MPI_Offset)count * rank, numbers, count, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_read_at(file, (MPI_Offset)count * rank, numbers, count, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  free(numbers);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int n = (int)strtol(argv[2], NULL, 10);
  if (!strcmp(argv[1], "accesses")) write_in_turns(0, n);
  if (!strcmp(argv[1], "megabytes")) write_and_read(n * (MEGABYTE / (int)sizeof(int)) / size);
  for (int i = 0; !strcmp(argv[1], "files") && i < n; i++) write_in_turns(i, 1);
  return MPI_Finalize();
}
