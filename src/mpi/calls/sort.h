// Sorting in place. The C library's qsort would allocate from the program's heap.
#ifndef AISLINN_MPI_SORT_H
#define AISLINN_MPI_SORT_H

#include <stddef.h>
#include <stdint.h>

struct keyed {
  uint64_t key, value;
};

// By key, and then by value.
void sort_keyed(struct keyed *items, size_t count);

#endif
