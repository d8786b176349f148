// Each rank has its own rounding mode and traps, on every schedule, and long double keeps its precision (C11 7.6).
// flags: -D_GNU_SOURCE -frounding-math -lm
// check: -p=3 -- modes => ok
// check: -p=1 -- double => base/signal at:double says:zero
// check: -p=1 -- long => base/signal at:long says:invalid
// check: -p=1 -- masked => ok
// check: -p=1 -- flush => bounded says:Subnormal
// check: -p=1 -- overrun => mem/invalid-write at:overrun
#include <assert.h>
#include <fenv.h>
#include <float.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

static volatile double zero, one = 1, three = 3, result;
static volatile long double long_zero, long_result;

static void modes(int rank) {
  double nearest = one / three;
  long double mine = rank ? LDBL_EPSILON : 1, sum, other;
  if (rank == 1) fesetround(FE_UPWARD);
  if (rank) MPI_Send(&mine, 1, MPI_LONG_DOUBLE, 0, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 2 && !rank; i++) MPI_Recv(&other, 1, MPI_LONG_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Allreduce(&mine, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  assert(sum == 1 + 2 * LDBL_EPSILON && (one / three > nearest) == (rank == 1));
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (!strcmp(argv[1], "modes")) modes(rank);
  if (!strcmp(argv[1], "flush")) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  if (!strcmp(argv[1], "overrun")) *(long double *)malloc(8) = long_zero; /* HERE:overrun */
  if (strchr("dl", argv[1][0]) || !strcmp(argv[1], "masked")) feenableexcept(FE_DIVBYZERO | FE_INVALID);
  result = one / three;
  if (!strcmp(argv[1], "masked")) fedisableexcept(FE_DIVBYZERO);
  if (strcmp(argv[1], "long")) result = one / zero; /* HERE:double */
  else long_result = long_zero / long_zero; /* HERE:long */
  MPI_Finalize();
}
