#include "support/alloc.h"

#include <stdarg.h>
#include <stdlib.h>

static void *checked(void *block) {
  if (block) return block;
  fputs("aislinn-explore: out of memory\n", stderr);
  abort();
}

void *alloc_zeroed(size_t count, size_t size) {
  return checked(calloc(count ? count : 1, size));
}

void *alloc_resize(void *block, size_t count, size_t size) {
  return checked(reallocarray(block, count ? count : 1, size));
}

char *alloc_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return checked(length < 0 ? NULL : text);
}

FILE *text_open(struct text *text) {
  return text->out = checked(open_memstream(&text->bytes, &text->size));
}

char *text_close(struct text *text) {
  return checked(fclose(text->out) ? NULL : text->bytes);
}
