// check: -p=2 -- name => mpi/collective-mismatch/argument at:open says:filename
// check: -p=2 -- datarep => mpi/collective-mismatch/argument at:view says:datarep
// check: -p=2 -- extent => mpi/collective-mismatch/argument at:view says:etype
// check: -p=2 -- size => mpi/collective-mismatch/argument at:size
// check: -p=2 -- waits => mpi/deadlock at:sync
// check: -p=2 -- touched => mem/write-to-pending-buffer at:touched
// check: -p=2 -- unclosed => warn:mpi/unfreed-handle at:open says:closed
// check: -p=1 -- unended => mpi/pending-request at:begin
// check: -p=1 -- overlap => warn:mpi/invalid-arg/view-holes at:overlap says:fall
#include <mpi.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

static void view_overlapping_blocks(void) {
  MPI_File file;
  MPI_Datatype type;
  MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  MPI_Type_indexed(2, (int[]){3, 1}, (int[]){0, 1}, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL); /* HERE:overlap */
}

int main(int argc, char **argv) {
  int rank, number = 0;
  MPI_File file;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char *name = rank && IS("name") ? "other" : rank ? "./data" : "data";
  MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file); /* HERE:open */
  if (IS("overlap")) view_overlapping_blocks();
  MPI_Datatype etype = rank && IS("extent") ? MPI_BYTE : MPI_INT;
  const char *datarep = rank && IS("datarep") ? "external32" : "native";
  MPI_File_set_view(file, 0, etype, etype, datarep, MPI_INFO_NULL); /* HERE:view */
  if (IS("size")) MPI_File_set_size(file, rank);                    /* HERE:size */
  if (IS("waits") && rank) MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_File_sync(file); /* HERE:sync */
  if (IS("waits") && !rank) MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_File_iwrite_at(file, rank, &number, 1, MPI_INT, &request);
  if (IS("touched")) number++; /* HERE:touched */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (IS("unended")) MPI_File_write_all_begin(file, &number, 1, MPI_INT); /* HERE:begin */
  if (!IS("unclosed") && !IS("unended")) MPI_File_close(&file);
  return MPI_Finalize();
}
