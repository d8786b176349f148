// A long counted loop runs natively, once its accesses are cleared. The one bad access among them is still found.
// flags: -O1
// check: -p=2 --self-check -- fine => ok
// check: -p=2 -- store-past => mem/invalid-write at:fill says:after
// check: -p=2 -- store-far-past => mem/invalid-write at:fill says:after
// check: -p=2 -- load-past => mem/invalid-read at:sum says:after
// check: -p=2 -- load-before => mem/invalid-read at:sum says:before
// check: -p=2 -- into-next-block => mem/invalid-read at:sum
// check: -p=2 -- freed => mem/invalid-read at:sum says:freed
// check: -p=2 -- protected => mem/invalid-write at:fill
// check: -p=2 -- constant => mem/invalid-write at:fill says:read-only
// check: -p=2 -- sending => mem/write-to-pending-buffer at:fill
// check: -p=2 -- receiving => mem/read-of-pending-buffer at:sum
// check: -p=2 -- column => mem/read-of-pending-buffer at:sum
// check: -p=2 -- column-end => mem/read-of-pending-buffer at:sum
// check: -p=2 -- beside-column => ok
// check: -p=2 -- exposed => mpi/rma-race at:column at:put
// check: -p=2 -- exposed-large => mpi/rma-race at:column at:put
// check: -p=2 -- wraps => mem/invalid-read at:narrow
// check: -p=2 -- unused-load => ok
// check: -p=2 -- misaligned => base/signal at:aligned
#include <assert.h>
#include <emmintrin.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { COUNT = 3000, FAR = 8200, ROW = 30 };

static __attribute__((noipa)) void fill(long *values, long count) {
  for (long i = 0; i < count; i++)
    values[i] = i; /* HERE:fill */
}

static __attribute__((noipa)) long sum(const long *values, long count, long stride) {
  long total = 0;
  for (; count; count--, values += stride)
    total += *values; /* HERE:sum */
  return total;
}

// The index goes from the largest `int` to the smallest.
static __attribute__((noipa)) long sum_narrowly(const char *base, unsigned first, long count) {
  long total = 0;
  for (; count; count--, first++)
    total += base[(int)first]; /* HERE:narrow */
  return total;
}

static __attribute__((noipa)) void clear_aligned(char *bytes, long count, long stride) {
  for (; count; count--, bytes += stride)
    _mm_store_si128((__m128i *)bytes, _mm_setzero_si128()); /* HERE:aligned */
}

// Valgrind drops the load, so it is no finding; the processor must not meet it either.
static __attribute__((noipa)) void load_in_vain(const long *nowhere, long count) {
  for (; count; count--) __asm__ volatile("mov (%0), %%rax; xor %%eax, %%eax" : : "r"(nowhere) : "rax");
}

static __attribute__((noipa)) void fill_column(long *values, long count, long stride) {
  for (; count; count--, values += stride)
    *values = count; /* HERE:column */
}

// Only the low half of the limit counts.
static __attribute__((noipa)) int count_up(long limit) {
  int count = 0;
  __asm__("jmp 1f; 1: add $1, %0; cmp %0, %k1; ja 1b" : "+r"(count) : "r"(limit) : "cc");
  return count;
}

static void race(long stride, int rank) {
  long *exposed, one = 1, count = 200 + 60 * stride;
  MPI_Win window;
  MPI_Win_allocate(count * sizeof one, sizeof one, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
  MPI_Win_fence(0, window);
  if (rank) MPI_Put(&one, 1, MPI_LONG, 0, 100 + 40 * stride, 1, MPI_LONG, window); /* HERE:put */
  if (!rank) fill_column(exposed + 100, 60, stride);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

int main(int argc, char **argv) {
  static const long constants[COUNT] = {1};
  static long wide[100 * 200];
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#define IS(name) !strcmp(argv[1], name)
  long *values = calloc(COUNT, sizeof *values), *next = calloc(COUNT, sizeof *next), local[COUNT], other = 0;
  long *mapped = mmap(NULL, 4 << 12, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (IS("store-past")) fill(values, COUNT + 1);
  if (IS("store-far-past")) fill(values, COUNT + 2);
  if (IS("load-past")) sum(values, COUNT + 2, 1);
  if (IS("load-before")) sum(next + COUNT - 1, COUNT + 2, -1);
  if (IS("into-next-block")) sum(values, 2 * COUNT, 1);
  if (IS("freed")) free(next), sum(next, COUNT, 1);
  if (IS("protected")) mprotect(mapped + 512, 1 << 12, PROT_READ), fill(mapped, 2048);
  if (IS("constant")) fill((long *)constants, COUNT);
  if (IS("exposed")) race(1, rank);
  if (IS("exposed-large")) race(FAR, rank);
  if (IS("wraps")) sum_narrowly((char *)values - 0x7fffff00, 0x7fffff00, 1000);
  if (IS("unused-load")) load_in_vain(NULL, COUNT);
  if (IS("misaligned")) clear_aligned((char *)values, 100, 24);

  MPI_Request requests[2];
  fill(local, COUNT);
  MPI_Isend(IS("sending") ? &values[COUNT / 2] : &other, 1, MPI_LONG, !rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&local[50 * ROW], 1, MPI_LONG, !rank, 0, MPI_COMM_WORLD, &requests[1]);
  fill(values, COUNT);
  if (IS("receiving")) sum(local, COUNT, 1);
  if (IS("column")) sum(local, COUNT / ROW, ROW);
  if (IS("column-end")) sum(local, 52, ROW);
  if (IS("beside-column")) assert(sum(local + 1, COUNT / ROW, ROW) == 148600);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  assert(sum(values, COUNT, 1) == COUNT * (COUNT - 1) / 2 && sum(values + COUNT - 1, 100, -2) == 290000);
  fill_column(wide, 100, 200);
  MPI_Barrier(MPI_COMM_WORLD);
  assert(count_up(100) == 100 && count_up((1L << 32) + 100) == 100);
  free(values);
  free(next);
  MPI_Finalize();
  return 0;
}
