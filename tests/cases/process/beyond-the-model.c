// What the checker can't follow is named.
// check: -p=1 -- socket => incomplete says:socket
// check: -p=1 -- popen => incomplete says:process
// check: -p=1 -- avx512 => incomplete says:AVX-512
// check: -p=1 -- unknown => incomplete says:499
// check: -p=1 -- lock => incomplete says:lock
// check: -p=1 -- code => incomplete says:code
// check: -p=1 -- large-frame => base/stack-overflow says:stack
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define IS(word) !strcmp(argv[1], word)

int main(int argc, char **argv) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  MPI_Init(&argc, &argv);
  if (IS("socket")) socket(AF_UNIX, SOCK_STREAM, 0);
  if (IS("popen")) popen("true", "r");
  if (IS("avx512")) __asm__("vpxord %zmm0, %zmm0, %zmm0");
  if (IS("unknown")) syscall(499);
  while (IS("lock")) pthread_mutex_lock(&mutex);
  if (IS("code")) mmap(NULL, 4096, PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (IS("large-frame")) {
    char large[(size_t)argc << 30];
    puts(strcpy(large, argv[1])); /* HERE */
  }
  MPI_Finalize();
  return 0;
}
