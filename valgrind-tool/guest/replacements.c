// The functions of the C library that are replaced, apart from those that are plain requests.
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PAGE = 4096 };

_Noreturn void aislinn_assertion(const char *condition);
int _IO_setvbuf(FILE *stream, char *buffer, int mode, size_t size);

void *aligned_alloc(size_t alignment, size_t size) {
  return memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *allocated = memalign(alignment, size);
  if (!allocated) return ENOMEM;
  *block = allocated;
  return 0;
}

void *valloc(size_t size) {
  return memalign(PAGE, size);
}

void *pvalloc(size_t size) {
  return memalign(PAGE, size % PAGE ? (size | (PAGE - 1)) + 1 : size);
}

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  fprintf(stderr, "%s: %s:%u: %s: Assertion `%s' failed.\n", program_invocation_short_name, file, line,
          function ? function : "?", condition);
  aislinn_assertion(condition);
}

// Printed text must not linger in a buffer, where it would keep states apart.
int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
  bool prints = stream == stdout || stream == stderr;
  return _IO_setvbuf(stream, prints ? NULL : buffer, prints ? _IONBF : mode, size);
}

void setbuffer(FILE *stream, char *buffer, size_t size) {
  setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, size);
}

void setbuf(FILE *stream, char *buffer) {
  setbuffer(stream, buffer, BUFSIZ);
}

void setlinebuf(FILE *stream) {
  setvbuf(stream, NULL, _IOLBF, 0);
}
