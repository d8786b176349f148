// MPI_Dims_create. Of all ways to factor the nodes it takes the one whose largest and smallest factor are closest.
#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"

enum { MOST_FACTORS = 32, MOST_DIVISORS = 1600 }; // of an int

struct search {
  int *divisors, divisor_count; // ascending
  int count, factors[MOST_FACTORS], best[MOST_FACTORS];
};

static void list_divisors(struct search *search, int number) {
  search->divisors = temporary(MOST_DIVISORS, sizeof(int));
  for (int divisor = 1; divisor <= number / divisor; divisor++)
    if (number % divisor == 0) search->divisors[search->divisor_count++] = divisor;
  for (int i = search->divisor_count - 1; i >= 0; i--)
    if (number / search->divisors[i] != search->divisors[i])
      search->divisors[search->divisor_count++] = number / search->divisors[i];
}

// Stops once it exceeds any int.
static int64_t power(int base, int exponent) {
  int64_t product = 1;
  while (exponent-- && product <= INT_MAX) product *= base;
  return product;
}

// The least that the smallest factor must be to match the best so far.
static int least_factor(const struct search *search, int largest) {
  if (!search->best[0]) return 1;
  int least = largest - (search->best[0] - search->best[search->count - 1]);
  return least > 1 ? least : 1;
}

// The new factors are at least as close as the best. A tie goes to those whose smallest are larger, as in MPICH.
static void keep_if_better(struct search *search) {
  int *factors = search->factors, *best = search->best, last = search->count - 1, at = last;
  while (at > 0 && factors[at] == best[at]) at--;
  if (factors[at] > best[at] || factors[0] - factors[last] < best[0] - best[last])
    memcpy(best, factors, sizeof search->best);
}

// Factors never grow from one to the next.
static void try_factors(struct search *search, int chosen, int number, int most) {
  if (chosen == search->count) {
    keep_if_better(search);
    return;
  }
  int left = search->count - chosen;
  for (int i = 0; i < search->divisor_count && search->divisors[i] <= most; i++) {
    int factor = search->factors[chosen] = search->divisors[i];
    if (number % factor || power(factor, left) < number) continue;
    int least = least_factor(search, search->factors[0]);
    if (power(least, left - 1) > number / factor) return;
    if (factor >= least) try_factors(search, chosen + 1, number / factor, factor);
  }
}

void mpi_dims_create(int nodes, int count, int *sizes) {
  check_not_negative(FINDING_BAD_TOPOLOGY, MPI_ERR_DIMS, count, "ndims");
  int left = (int)check_range(nodes, 1, INT_MAX, "nnodes"), unset = 0;
  for (int i = 0; i < count; i++) {
    if (sizes[i] < 0 || (sizes[i] && left % sizes[i]))
      reject_value(FINDING_BAD_TOPOLOGY, MPI_ERR_DIMS, "a member of dims", SHOW_NUMBER, sizes[i],
                   "each must be 0, or together they must divide nnodes (%d)", nodes);
    left /= sizes[i] ? sizes[i] : 1;
    unset += !sizes[i];
  }
  if (!unset && left == 1) return;
  if (!unset) reject(FINDING_BAD_TOPOLOGY, MPI_ERR_DIMS, "the product of dims is not nnodes (%d)", nodes);
  struct search search = {.count = unset < MOST_FACTORS ? unset : MOST_FACTORS};
  list_divisors(&search, left);
  try_factors(&search, 0, left, left);
  for (int i = 0, next = 0; i < count; i++)
    if (!sizes[i]) sizes[i] = next < search.count ? search.best[next++] : 1;
}
