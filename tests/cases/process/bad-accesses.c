// Each kind of bad access is found at the instruction that commits it, and described.
// check: -p=1 -- fine => ok
// check: -p=1 -- before => memory says:before
// check: -p=1 -- straddle => memory says:after
// check: -p=1 -- far => memory says:write
// check: -p=1 -- huge-freed => memory says:freed
// check: -p=1 -- freed-earlier => memory says:freed
// check: -p=1 -- moved => memory says:freed
// check: -p=1 -- memcpy => memory says:read
// check: -p=1 -- unterminated => memory says:read
// check: -p=1 -- print-freed => memory says:freed
// check: -p=1 -- strcpy => memory says:write
// check: -p=1 -- literal => memory says:read-only
// check: -p=1 -- unset => memory says:never
// check: -p=1 -- null => memory says:null
// check: -p=1 -- wild => memory says:write
// check: -p=1 -- checker => memory says:write
// check: -p=1 -- free-inside => memory says:inside
// check: -p=1 -- free-stack => memory says:stack
// check: -p=1 -- jump => crash says:jump
// check: -p=1 -- trap => crash says:SIGILL
// check: --redzone-size=4096 -- far-read => memory says:read
// flags: -fno-builtin -w
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *block = malloc(10), *next = calloc(3000, 1), *huge = malloc(100 << 20), *freed = strdup("freed"), copy[32];
  char **pointers = malloc(sizeof *pointers), *old = malloc(4), *moved = realloc(old, 8);
  memset(block, 'a', 10);
  free(freed);
  free(huge);
  MPI_Barrier(MPI_COMM_WORLD);
  if (IS("before")) block[-1] = 0; /* HERE */
  if (IS("straddle")) printf("%d\n", *(int *)(block + 8)); /* HERE */
  if (IS("far")) block[1L << 30] = 0; /* HERE */
  if (IS("far-read")) printf("%d\n", block[1000]); /* HERE */
  if (IS("huge-freed")) huge[90 << 20] = 0; /* HERE */
  if (IS("freed-earlier")) printf("%d\n", freed[0]); /* HERE */
  if (IS("moved")) old[0] = 0; /* HERE */
  if (IS("memcpy")) memcpy(copy, block, 11); /* HERE */
  if (IS("unterminated")) printf("%zu\n", strlen(block)); /* HERE */
  if (IS("print-freed")) printf("[%s]\n", freed); /* HERE */
  if (IS("strcpy")) strcpy(block, "0123456789"); /* HERE */
  if (IS("literal")) *(char *)"literal" = 0; /* HERE */
  if (IS("unset")) printf("%d\n", **pointers); /* HERE */
  if (IS("null")) printf("%d\n", *argv[argc]); /* HERE */
  if (IS("wild")) *(char *)0x123456789000 = 0; /* HERE */
  if (IS("checker")) *(char *)0x58300000 = 0; /* HERE */
  if (IS("free-inside")) free(block + 4); /* HERE */
  if (IS("free-stack")) free(copy); /* HERE */
  if (IS("jump")) ((void (*)(void))argv[argc])(); /* HERE */
  if (IS("trap")) __builtin_trap(); /* HERE */
  free(block), free(next), free(pointers), free(moved);
  MPI_Finalize();
  return 0;
}
