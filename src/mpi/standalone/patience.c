#include "mpi/standalone/patience.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/single_threaded.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "mpi/standalone/failure.h"

// A round is a whole number of turns of any loop with up to 12 polls. Seconds are those of the processor.
enum { ROUND = 55440, FIRST_SECONDS = 5, LOOKS = 3, PIECE = 16384 };
#define MOST_HASHED (UINT64_C(4) << 30)

// The only memory that a failed poll changes.
static struct {
  uint64_t polls, hash;
  time_t since, seconds;
  int looks;
} watch;

static bool hash_range(XXH3_state_t *hash, int memory, uintptr_t first, uintptr_t end) {
  for (char piece[PIECE]; first < end; first += PIECE) {
    ssize_t size = pread(memory, piece, end - first < PIECE ? end - first : PIECE, (off_t)first);
    if (size <= 0) return false;
    XXH3_64bits_update(hash, piece, size);
  }
  return true;
}

// Leaves out the watch, and the stack below `live`. The entry point has saved the program's registers above that.
static bool hash_mappings(XXH3_state_t *hash, FILE *maps, int memory, uintptr_t live) {
  uintptr_t first, end, total = 0, own = (uintptr_t)&watch;
  for (char writable; fscanf(maps, "%lx-%lx %*c%c%*[^\n]", &first, &end, &writable) == 3;) {
    if (writable != 'w') continue;
    if ((total += end - first) > MOST_HASHED) return false;
    if (first <= live && live < end) first = live;
    if (first <= own && own < end) {
      if (!hash_range(hash, memory, first, own)) return false;
      first = own + sizeof watch;
    }
    if (!hash_range(hash, memory, first, end)) return false;
  }
  return total;
}

// 0 if the memory can't be read.
static __attribute__((noinline)) uint64_t hash_memory(uintptr_t live) {
  FILE *maps = fopen("/proc/self/maps", "re"), *memory = fopen("/proc/self/mem", "re");
  XXH3_state_t hash;
  XXH3_64bits_reset(&hash);
  bool whole = maps && memory && hash_mappings(&hash, maps, fileno(memory), live);
  if (memory) fclose(memory);
  if (maps) fclose(maps);
  return whole ? XXH3_64bits_digest(&hash) : 0;
}

static bool may_be_interrupted(void) {
  struct itimerval timer;
  return !__libc_single_threaded || getitimer(ITIMER_REAL, &timer) || timerisset(&timer.it_value);
}

void patience_try(const char *function) {
  if (++watch.polls % ROUND) return;
  time_t now = clock() / CLOCKS_PER_SEC;
  if (watch.polls == ROUND) watch = (typeof(watch)){ROUND, .since = now, FIRST_SECONDS};
  if (now - watch.since < watch.seconds || may_be_interrupted()) return;
  uint64_t before = watch.hash;
  watch.hash = hash_memory((uintptr_t)__builtin_frame_address(0));
  if (watch.hash && watch.hash == before)
    failure_mistake(FINDING_LIVELOCK, "For %ld s the rank has done nothing but call %s, which can never say yes.",
                    now - watch.since, function);
  if (++watch.looks % LOOKS == 0) watch.seconds *= 2;
}

void patience_renew(void) {
  watch.polls = 0;
}
