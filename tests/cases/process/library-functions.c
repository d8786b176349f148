// The C library reads past the ends of strings on purpose, which is no error of the program.
// flags: -O2 -D_FORTIFY_SOURCE=2 -fno-builtin -lm
// check: -p=1 => ok
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <mpi.h>
#include <pwd.h>
#include <regex.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static int compare(const void *left, const void *right) {
  return *(const char *)left - *(const char *)right;
}

static void use_strings(size_t length) {
  char *text = malloc(length + 1), *copy, *both = malloc(2 * length + 1);
  for (size_t i = 0; i < length; i++) text[i] = (char)('a' + i % 26);
  text[length] = 0;
  assert(asprintf(&copy, "%s", text) == (int)length && !strcmp(text, copy) && !strcasecmp(text, copy));
  assert(strlen(strcat(strcpy(both, text), copy)) == 2 * length && !strncmp(both, text, length));
  assert(!strchr(text, '!') && !strrchr(text, '!') && !strstr(text, "zz") && memchr(text, 0, length + 1));
  assert(strspn(text, "abcdefghijklmnopqrstuvwxyz") == length && strcspn(text, "!?") == length);
  memmove(both + 1, both, length);
  assert(!memcmp(both + 1, text, length));
  memmove(both, both + 1, length);
  assert(!memcmp(both, text, length));
  qsort(copy, length, 1, compare);
  wchar_t *wide = calloc(length + 1, sizeof *wide);
  assert(mbstowcs(wide, text, length + 1) == length && wcslen(wide) == length);
  free(text), free(copy), free(both), free(wide);
}

static void use_allocators(void) {
  volatile size_t impossible = SIZE_MAX / 2;
  assert(!malloc(impossible) && errno == ENOMEM && !calloc(impossible, 4));
  for (size_t alignment = 8; alignment <= 1 << 20; alignment *= 8) {
    void *block;
    assert(!posix_memalign(&block, alignment, 3) && (uintptr_t)block % alignment == 0);
    assert(malloc_usable_size(block) >= 3);
    free(block);
  }
  int *numbers = NULL;
  for (int i = 0; i < 3000; i++) (numbers = reallocarray(numbers, i + 1, sizeof *numbers))[i] = i;
  for (int i = 0; i < 3000; i++) assert(numbers[i] == i);
  free(numbers);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  setlocale(LC_ALL, "C.UTF-8");
  for (size_t length = 0; length < 300; length++) use_strings(length);
  use_allocators();
  regex_t pattern;
  assert(!regcomp(&pattern, "^a+b$", REG_EXTENDED) && !regexec(&pattern, "aab", 0, NULL, 0));
  regfree(&pattern);
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/status", getpid());
  assert(!access(path, R_OK) && !strcmp(getpwuid(0)->pw_name, "root"));
  struct statvfs disk;
  assert(!statvfs(".", &disk) && disk.f_bavail);
  time_t now = time(NULL);
  printf("%s %Lf %f\n", ctime(&now), sqrtl(argc + 1), pow(argc + 1, 0.3));
  MPI_Finalize();
  return 0;
}
