// A program that asks about nodes, in any way, is searched on each layout.
// check: -p=3 -- name => base/assertion at:name says:all
// check: -p=3 -- host => base/assertion at:name says:all
// check: -p=3 --nodes=3 -- name => bounded
// check: -p=3 --platforms=first -- name => bounded
// check: -p=3 -- even => base/assertion at:even says:two
// check: -p=4 -- even => ok
// check: -p=5 --nodes=3 -- even => base/assertion at:even says:3
// check: -p=3 -- company => base/assertion at:company says:each
// check: -p=3 -- refuses => bounded outputs:0=1
// check: -p=3 -- refuses-all => mpi/abort at:abort
// check: -p=3 --nodes=2 -- whole => incomplete says:--nodes
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int size, locals, length, *memory;
  char name[MPI_MAX_PROCESSOR_NAME] = "", names[4][MPI_MAX_PROCESSOR_NAME];
  MPI_Comm node;
  MPI_Win win;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (!strcmp(argv[1], "name") || !strcmp(argv[1], "host")) {
    *argv[1] == 'n' ? MPI_Get_processor_name(name, &length) : gethostname(name, sizeof name);
    MPI_Allgather(name, sizeof name, MPI_CHAR, names, sizeof name, MPI_CHAR, MPI_COMM_WORLD);
    assert(strcmp(names[0], names[1])); /* HERE:name */
  } else if (!strcmp(argv[1], "whole")) {
    MPI_Win_allocate_shared(4, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_free(&win);
  } else {
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &locals);
    if (!strcmp(argv[1], "even")) assert(size % locals == 0); /* HERE:even */
    if (!strcmp(argv[1], "company")) assert(locals > 1); /* HERE:company */
    if (!strcmp(argv[1], "refuses") && locals < size) MPI_Abort(MPI_COMM_WORLD, 1);
    if (!strcmp(argv[1], "refuses-all")) MPI_Abort(MPI_COMM_WORLD, 1); /* HERE:abort */
    printf("%d\n", locals);
    MPI_Comm_free(&node);
  }
  MPI_Finalize();
}
