// A block is lost if no chain of pointers leads to it when the rank exits.
// check: -p=1 -- kept => ok
// check: -p=1 -- cycle => warn:mem/leak says:32
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

struct link {
  struct link *next;
  long value;
};

static long *inside;
static __thread void *local;

static long *make_ring(void) {
  struct link *first = NULL, *last = NULL;
  for (int i = 0; i < 2; i++) {
    struct link *link = malloc(sizeof *link); /* HERE */
    link->next = first;
    first = link;
    if (!last) last = link;
  }
  last->next = first;
  return &first->value;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  local = malloc(1);
  inside = make_ring();
  if (!strcmp(argv[1], "cycle")) inside = NULL;
  MPI_Finalize();
  return 0;
}
