#include "mpi/objects/memory.h"

#include <stdlib.h>

#include "mpi/calls/implementations.h"
#include "mpi/calls/report.h"
#include "mpi/objects/info.h"

enum { DEFAULT_ALIGNMENT = 16 };

void *memory_allocate(int64_t size, const struct info *info) {
  const char *hint = info_look_up(info, "mpi_minimum_memory_alignment");
  size_t alignment = hint ? strtoul(hint, NULL, 10) : 0;
  if (alignment < DEFAULT_ALIGNMENT || alignment & (alignment - 1)) alignment = DEFAULT_ALIGNMENT;
  void *memory;
  if (posix_memalign(&memory, alignment, size))
    reject_value(FINDING_BAD_LENGTH, MPI_ERR_NO_MEM, "size", SHOW_NUMBER, size, "there is not that much memory");
  return memory;
}

void mpi_alloc_mem(int64_t size, struct info *info, void *result) {
  *(void **)result = memory_allocate(size, info);
}

void mpi_free_mem(void *base) {
  free(base);
}
