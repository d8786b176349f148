// check: -p=1 -- works => ok
// check: -p=1 -- past-end => mem/invalid-write at:store says:SIGBUS
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAGE = 4096 };

static int holds(const char *name, const char *expected) {
  char text[32] = "";
  int file = open(name, O_RDONLY);
  return read(file, text, sizeof text) >= 0 && !close(file) && !strcmp(text, expected);
}

int main(int argc, char **argv) {
  char path[32] = "";
  off_t offset = 1;
  MPI_Init(&argc, &argv);
  int one = open("one", O_CREAT | O_RDWR, 0666), two = creat("two", 0666);
  assert(write(one, "abc", 3) == 3 && sendfile(two, one, &offset, 9) == 2 && offset == 3);
  assert(!lseek(one, 0, SEEK_SET) && copy_file_range(one, NULL, two, NULL, 1, 0) == 1 && holds("two", "bca"));
  assert(!lseek(one, 0, SEEK_SET) && sendfile(STDOUT_FILENO, one, NULL, 9) == 3);
  assert(!link("one", "hard") && !symlink("two", "soft") && link("one", "two") < 0);
  assert(!renameat2(AT_FDCWD, "one", AT_FDCWD, "two", RENAME_EXCHANGE) && holds("one", "bca"));
  assert(write(one, "d", 1) == 1 && holds("hard", "abcd") && holds("soft", "abcd"));
  assert(readlink("soft", path, sizeof path) == 3 && !utimensat(AT_FDCWD, "one", NULL, 0));
  int unnamed = open(".", O_TMPFILE | O_RDWR, 0666);
  snprintf(path, sizeof path, "/proc/self/fd/%d", unnamed);
  assert(write(unnamed, "e", 1) == 1 && !linkat(AT_FDCWD, path, AT_FDCWD, "named", AT_SYMLINK_FOLLOW));
  assert(holds("named", "e") && !fclose(tmpfile()));
  char *mapped = mmap(NULL, 2L * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, one, 0);
  mapped[PAGE - 1] = 1;
  if (!strcmp(argv[1], "works")) assert(!ftruncate(one, PAGE + 1));
  mapped[PAGE] = 1; /* HERE:store */
  return MPI_Finalize();
}
