// Buffers that suit their variables, although the types aren't named alike. None may raise an alarm.
// check: -p=2 => ok
#include <complex.h>
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SHARE(buffer, count, type) MPI_Bcast(buffer, count, type, 0, MPI_COMM_WORLD)

static struct {
  int length;
  double values[];
} flexible = {2, {1, 2}};

static void share_numbers(void) {
  typedef const double real;
  size_t size = 0;
  long long wide = 0;
  enum { RED } colour = RED;
  bool flag = false;
  void *pointer = NULL;
  double complex number = 0;
  double halves[2] = {0}, total;
  __int128 huge = 0;
  real part = 1;
  SHARE(&size, 1, MPI_UINT64_T);
  SHARE(&wide, 1, MPI_LONG);
  SHARE(&colour, 1, MPI_INT);
  SHARE(&flag, 1, MPI_C_BOOL);
  SHARE(&flag, 1, MPI_CHAR);
  SHARE(&pointer, 1, MPI_AINT);
  SHARE(&number, 1, MPI_C_DOUBLE_COMPLEX);
  SHARE(&number, 2, MPI_DOUBLE);
  SHARE(halves, 1, MPI_C_DOUBLE_COMPLEX);
  SHARE(&huge, 2, MPI_UINT64_T);
  SHARE(&wide, sizeof wide, MPI_CHAR);
  MPI_Allreduce(&part, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void share_aggregates(int length) {
  struct {
    double value;
    int index;
  } pairs[2] = {{0}};
  struct {
    unsigned low : 4, high : 28;
    unsigned next;
  } packed = {0};
  struct {
    float x, y;
  } points[3] = {{0}};
  int grid[2][3] = {{0}}, varying[length];
  for (int i = 0; i < length; i++) varying[i] = i;
  MPI_Allreduce(MPI_IN_PLACE, pairs, 2, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
  SHARE(grid, 3, MPI_2INT);
  SHARE(&packed, 2, MPI_UNSIGNED);
  SHARE(&points[0].y, 5, MPI_FLOAT);
  SHARE(grid[0], 6, MPI_INT);
  SHARE(varying, length, MPI_INT);
  SHARE(flexible.values, 2, MPI_DOUBLE);
}

// One datatype may describe several variables, by the distances between them.
static void share_scattered(void) {
  double low = 0, high = 0;
  int steps[2] = {0};
  MPI_Aint places[3];
  MPI_Get_address(&low, &places[0]);
  MPI_Get_address(&high, &places[1]);
  MPI_Get_address(steps, &places[2]);
  for (int i = 2; i >= 0; i--) places[i] -= places[0];
  for (int count = 2; count <= 3; count++) {
    MPI_Datatype type;
    MPI_Type_create_struct(count, (int[]){1, 1, 2}, places, (MPI_Datatype[]){MPI_DOUBLE, MPI_DOUBLE, MPI_INT}, &type);
    MPI_Type_commit(&type);
    SHARE(&low, 1, type);
    MPI_Type_free(&type);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  share_numbers();
  share_aggregates(argc + 4);
  share_scattered();
  MPI_Finalize();
  return 0;
}
