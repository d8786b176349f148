#include "relay/failure.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void failure_exit(const char *message) {
  fprintf(stderr, "==AN== ERROR: a relay %s: %s\n", message, strerror(errno));
  exit(EXIT_COULD_NOT_RUN);
}

void *failure_allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) failure_exit("has run out of memory");
  return memory;
}
