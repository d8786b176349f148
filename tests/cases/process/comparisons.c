// Floating-point numbers compare as IEEE 754 says, whether an operand is in a register or in memory.
// flags: -O2
// check: -p=1 => ok
#include <assert.h>
#include <float.h>
#include <math.h>
#include <mpi.h>

// Each number comes with its place in the order. A NaN has none.
enum { UNORDERED = -1, COUNT = 10 };
static const int places[COUNT] = {0, 1, 2, 3, 3, 4, 5, 6, 7, UNORDERED};
double doubles[COUNT] = {-INFINITY, -1, -DBL_TRUE_MIN, -0.0, 0, DBL_TRUE_MIN, 1, 1 + DBL_EPSILON, INFINITY, NAN};
float floats[COUNT] = {-INFINITY, -1, -FLT_TRUE_MIN, -0.0f, 0, FLT_TRUE_MIN, 1, 1 + FLT_EPSILON, INFINITY, NAN};

#define RELATIONS(a, b) (((a) < (b)) | ((a) <= (b)) << 1 | ((a) == (b)) << 2 | ((a) > (b)) << 3 | ((a) != (b)) << 4)
#define APART __attribute__((noipa)) static int

APART of_doubles(double a, double b) { return RELATIONS(a, b); }
APART of_floats(float a, float b) { return RELATIONS(a, b); }
APART of_stored_doubles(double a, const volatile double *b) { return RELATIONS(a, *b); }
APART of_stored_floats(float a, const volatile float *b) { return RELATIONS(a, *b); }
APART of_computed(double a, double b, double one) { return RELATIONS(a * one, b / one); }
APART of_long_doubles(long double a, long double b) { return RELATIONS(a, b); }
APART of_both(float a, double b) { return RELATIONS(a, b); }
APART above_stored_double(double a, const double *b) { return a > *b; }
APART above_stored_float(float a, const float *b) { return a > *b; }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int i = 0; i < COUNT; i++)
    for (int j = 0; j < COUNT; j++) {
      int ordered = places[i] != UNORDERED && places[j] != UNORDERED;
      int expected = ordered ? RELATIONS(places[i], places[j]) : 1 << 4;
      assert(of_doubles(doubles[i], doubles[j]) == expected);
      assert(of_floats(floats[i], floats[j]) == expected);
      assert(of_stored_doubles(doubles[i], &doubles[j]) == expected);
      assert(of_stored_floats(floats[i], &floats[j]) == expected);
      assert(of_computed(doubles[i], doubles[j], 1) == expected);
      assert(of_long_doubles(doubles[i], doubles[j]) == expected);
      assert(of_both(floats[i], floats[j]) == expected);
      assert(above_stored_double(doubles[i], &doubles[j]) == (ordered && places[i] > places[j]));
      assert(above_stored_float(floats[i], &floats[j]) == (ordered && places[i] > places[j]));
    }
  MPI_Finalize();
  return 0;
}
