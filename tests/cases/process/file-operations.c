// The overlay gives what Linux gives: this also passes when it is run natively, in an empty folder.
// check: -p=1 => ok
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define FAILS(call, error) assert((call) == -1 && errno == (error))

static void use_contents(void) {
  char bytes[16];
  struct stat status;
  int file = open("a", O_RDWR | O_CREAT | O_EXCL, 0666), twin = dup(file), log = open("a", O_WRONLY | O_APPEND);
  FAILS(open("a", O_RDWR | O_CREAT | O_EXCL, 0666), EEXIST);
  assert(writev(file, (struct iovec[]){{"ab", 2}, {"cd", 2}}, 2) == 4 && lseek(twin, 0, SEEK_CUR) == 4);
  assert(pwrite(file, "x", 1, 6) == 1 && write(log, "yz", 2) == 2 && lseek(file, -9, SEEK_END) == 0);
  assert(read(twin, bytes, sizeof bytes) == 9 && !memcmp(bytes, "abcd\0\0xyz", 9) && !read(file, bytes, 1));
  FAILS(read(log, bytes, 1), EBADF);
  assert(!truncate("a", 2) && !ftruncate(file, 4) && !unlink("a"));
  assert(!close(creat("a", 0600)) && pread(file, bytes, 16, 0) == 4 && !memcmp(bytes, "ab\0\0", 4));
  assert(!stat("a", &status) && status.st_size == 0 && status.st_mode == (S_IFREG | 0600));
  FILE *scratch = tmpfile();
  assert(fputs("kept", scratch) >= 0 && !fseek(scratch, 1, SEEK_SET) && fgetc(scratch) == 'e' && !fclose(scratch));
}

static void use_names(void) {
  assert(!mkdir("d", 0777) && !mkdir("d/e/", 0777) && !rename("a", "d/e/b"));
  FAILS(mkdir("d", 0777), EEXIST);
  FAILS(access("a", F_OK), ENOENT);
  FAILS(open("x/y", O_WRONLY | O_CREAT, 0666), ENOENT);
  FAILS(open("d/e/b/c", O_RDONLY), ENOTDIR);
  FAILS(open("d", O_WRONLY), EISDIR);
  FAILS(rmdir("d"), ENOTEMPTY);
  FAILS(unlink("d"), EISDIR);
  FAILS(rename("d", "d/e/f"), EINVAL);
  assert(!rename("d", "g") && !chdir("g/e/../e/.") && !access("b", W_OK));
  char *folder = getcwd(NULL, 0), *real = realpath("../e", NULL);
  assert(!strcmp(folder, real) && !strcmp(folder + strlen(folder) - 4, "/g/e"));
  free(folder), free(real);
}

static void use_listing(void) {
  char name[256];
  for (int i = 0; i < 200; i++) sprintf(name, "%0200d", i), close(creat(name, 0600));
  DIR *folder = opendir(".");
  int removed = 0;
  for (struct dirent *entry; (entry = readdir(folder));) removed += !unlinkat(dirfd(folder), entry->d_name, 0);
  assert(removed == 201 && !closedir(folder) && !chdir("../..") && !remove("g/e") && !rmdir("g"));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  use_contents();
  use_names();
  use_listing();
  char magic[4];
  assert(read(open(argv[0], O_RDONLY), magic, 4) == 4 && !memcmp(magic, "\177ELF", 4));
  assert(read(open("/dev/urandom", O_RDONLY), magic, 4) == 4 && read(open("/proc/meminfo", O_RDONLY), magic, 4) == 4);
  MPI_Finalize();
  return 0;
}
