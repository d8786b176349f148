// Ranks may share a file if MPI orders their conflicting uses, or if those don't conflict.
// check: -p=3 -- own => ok
// check: -p=3 -- slices => ok
// check: -p=3 -- in-turn => ok outputs:0=1
// check: -p=3 -- any-turn => ok outputs:0=2
// check: -p=3 -- at-once => base/file-race at:read at:append says:shared.txt
// check: -p=3 -- log => bounded says:order
// check: -p=3 -- early-read => base/file-race at:open at:create says:shared.txt
// check: -p=3 -- after-send => base/file-race at:read at:append says:shared.txt
// check: -p=3 -- folders => ok
// check: -p=3 -- tree => ok
// check: -p=3 -- first-folder => ok outputs:0=2
#include <assert.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define IS(word) !strcmp(argv[1], word)

static int rank;

static void append(const char *name) {
  FILE *file = fopen(name, "a"); /* HERE:create */
  fprintf(file, "%d", rank);
  fclose(file); /* HERE:append */
}

static void show(void) {
  char text[16] = "";
  FILE *file = fopen("shared.txt", "r"); /* HERE:open */
  if (file && fgets(text, sizeof text, file)) puts(text); /* HERE:read */
  if (file) fclose(file);
}

static void tell(int peer) {
  MPI_Send(NULL, 0, MPI_INT, peer, 0, MPI_COMM_WORLD);
}

static int hear(int peer) {
  MPI_Status status;
  MPI_Recv(NULL, 0, MPI_INT, peer, 0, MPI_COMM_WORLD, &status);
  return status.MPI_SOURCE;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (IS("own")) append((char[]){(char)('a' + rank), 0});
  if (IS("slices")) assert(pwrite(open("shared.txt", O_WRONLY | O_CREAT, 0666), "abc" + rank, 1, rank) == 1);
  if (IS("in-turn")) {
    if (rank > 0) hear(rank - 1);
    append("shared.txt");
    if (rank < 2) tell(rank + 1);
  }
  if (IS("any-turn") && rank) tell(0), hear(0), append("shared.txt"), MPI_Send(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD);
  for (int i = 0, peer; IS("any-turn") && !rank && i < 2; i++) {
    tell(peer = hear(MPI_ANY_SOURCE));
    MPI_Recv(NULL, 0, MPI_INT, peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  if (IS("at-once")) append("shared.txt");
  if (IS("early-read")) rank == 2 ? append("shared.txt") : show();
  if (IS("after-send") && rank == 0) append("shared.txt"), tell(1), append("shared.txt");
  if (IS("after-send") && rank == 1) hear(0), show();
  if (IS("folders")) mkdir("results", 0777);
  if (IS("first-folder")) printf("%d\n", mkdir("results", 0777));
  if (IS("tree") && access("a/b/c", F_OK)) mkdir("a", 0777), mkdir("a/b", 0777), mkdir("a/b/c", 0777);
  if (IS("tree")) append((char[]){'a', '/', 'b', '/', 'c', '/', (char)('a' + rank), 0});
  if (IS("log")) append("log.txt");
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) show();
  MPI_Finalize();
  return 0;
}
