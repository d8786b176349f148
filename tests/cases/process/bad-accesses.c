// Each kind of bad access is found at the instruction that commits it, and described.
// check: -p=1 -- fine => ok
// check: -p=1 -- before => mem/invalid-write at:before says:before
// check: -p=1 -- straddle => mem/invalid-read at:straddle says:after
// check: -p=1 -- far => mem/invalid-write at:far says:write
// check: -p=1 -- huge-freed => mem/invalid-write at:huge-freed says:freed
// check: -p=1 -- freed-earlier => mem/invalid-read at:freed-earlier says:freed
// check: -p=1 -- moved => mem/invalid-write at:moved says:freed
// check: -p=1 -- memcpy => mem/invalid-read at:memcpy says:read
// check: -p=1 -- unterminated => mem/invalid-read at:unterminated says:read
// check: -p=1 -- print-freed => mem/invalid-read at:print-freed says:freed
// check: -p=1 -- strcpy => mem/invalid-write at:strcpy says:write
// check: -p=1 -- literal => mem/invalid-write at:literal says:read-only
// check: -p=1 -- unset => mem/invalid-read at:unset says:never
// check: -p=1 -- null => mem/invalid-read at:null says:null
// check: -p=1 -- wild => mem/invalid-write at:wild says:write
// check: -p=1 -- checker => mem/invalid-write at:checker says:write
// check: -p=1 -- free-inside => mem/invalid-free at:free-inside says:inside
// check: -p=1 -- free-stack => mem/invalid-free at:free-stack says:stack
// check: -p=1 -- jump => base/signal at:jump says:jump
// check: -p=1 -- trap => base/signal at:trap says:SIGILL
// check: --redzone-size=4096 -- far-read => mem/invalid-read at:far-read says:read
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
  if (IS("before")) block[-1] = 0; /* HERE:before */
  if (IS("straddle")) printf("%d\n", *(int *)(block + 8)); /* HERE:straddle */
  if (IS("far")) block[1L << 30] = 0; /* HERE:far */
  if (IS("far-read")) printf("%d\n", block[1000]); /* HERE:far-read */
  if (IS("huge-freed")) huge[90 << 20] = 0; /* HERE:huge-freed */
  if (IS("freed-earlier")) printf("%d\n", freed[0]); /* HERE:freed-earlier */
  if (IS("moved")) old[0] = 0; /* HERE:moved */
  if (IS("memcpy")) memcpy(copy, block, 11); /* HERE:memcpy */
  if (IS("unterminated")) printf("%zu\n", strlen(block)); /* HERE:unterminated */
  if (IS("print-freed")) printf("[%s]\n", freed); /* HERE:print-freed */
  if (IS("strcpy")) strcpy(block, "0123456789"); /* HERE:strcpy */
  if (IS("literal")) *(char *)"literal" = 0; /* HERE:literal */
  if (IS("unset")) printf("%d\n", **pointers); /* HERE:unset */
  if (IS("null")) printf("%d\n", *argv[argc]); /* HERE:null */
  if (IS("wild")) *(char *)0x123456789000 = 0; /* HERE:wild */
  if (IS("checker")) *(char *)0x58300000 = 0; /* HERE:checker */
  if (IS("free-inside")) free(block + 4); /* HERE:free-inside */
  if (IS("free-stack")) free(copy); /* HERE:free-stack */
  if (IS("jump")) ((void (*)(void))argv[argc])(); /* HERE:jump */
  if (IS("trap")) __builtin_trap(); /* HERE:trap */
  free(block), free(next), free(pointers), free(moved);
  MPI_Finalize();
  return 0;
}
