// For tests/test_floats.py: prints a digest of the results and flags of many operations, in each rounding mode.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

enum { COUNT = 16 };

static volatile long double samples[COUNT] = {
    0,       -0.0L, 1,     -3,      0.1L,     2.5, 1 + LDBL_EPSILON,    1e300,
    -1e-310, 3e38,  1e-40, 1e4000L, INFINITY, NAN, 9007199254740993.0L, -7.75};
static _Thread_local volatile double in_thread = 0.3;
static uint64_t digest;

static void take(long double value) {
  unsigned char bytes[sizeof value] = {0};
  int flags = fetestexcept(FE_ALL_EXCEPT);
  if (!isnan(value)) memcpy(bytes, &value, 10);
  for (size_t i = 0; i < sizeof bytes; i++) digest = (digest + bytes[i] + (unsigned)flags) * 0x9e3779b97f4a7c15U + 1;
  feclearexcept(FE_ALL_EXCEPT);
}

#define SAMPLE(name, type, suffix)                                                                                     \
  static void name(void) {                                                                                             \
    static type left[COUNT], right[COUNT], results[COUNT];                                                             \
    for (int shift = 0; shift < COUNT; shift++) {                                                                      \
      for (int i = 0; i < COUNT; i++) left[i] = (type)samples[i], right[i] = (type)samples[(i + shift) % COUNT];       \
      for (int i = 0; i < COUNT; i++) results[i] = left[i] * right[i] - left[i] / right[i];                            \
      for (int i = 0; i < COUNT; i++) {                                                                                \
        volatile type a = left[i], b = right[i];                                                                       \
        volatile long whole = 0x7654321076543211 >> shift;                                                             \
        take(results[i]), take(a + b), take(a *b), take(a / b), take(a *(type)in_thread), take(sqrt##suffix(a));       \
        take(a < b), take(a == b), take(a > b ? a : b), take((float)a), take((type)whole), take(llrint##suffix(a));    \
        take(rint##suffix(a)), take(fmod##suffix(a, b)), take(fabs##suffix(a) < 1e9F ? (int)a : 0);                    \
      }                                                                                                                \
    }                                                                                                                  \
    printf(#type ": %016lx\n", digest);                                                                                \
  }

SAMPLE(sample_float, float, f)
SAMPLE(sample_double, double, )
SAMPLE(sample_long_double, long double, l)

int main(void) {
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
#endif
  const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
  for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
    digest = 0;
    fesetround(modes[i]);
#ifdef WITH_MPI
    MPI_Barrier(MPI_COMM_WORLD);
#endif
    feclearexcept(FE_ALL_EXCEPT);
    sample_float();
    sample_double();
    sample_long_double();
    printf("functions: %La %.21Lg %La\n", expl(samples[4]) + sinl(samples[5]), powl(samples[5], samples[4]) / 3,
           strtold("0.3", NULL) * (i + 1));
  }
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}
