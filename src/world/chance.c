#include "world/chance.h"

enum { SEED_BYTES = 16 };

uint64_t chance_draw(void) {
  struct world *world = host_world();
  return scramble(scramble((uint64_t)world->identity.rank + 1) + ++world->random_draws);
}

void chance_fill(uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)chance_draw();
}

void chance_fix_seed(uint8_t *seed) {
  for (size_t i = 0; i < SEED_BYTES; i++) seed[i] = 'A';
}

static long get_random(uintptr_t bytes, size_t size) {
  chance_fill(host_store(bytes, size), size);
  return (long)size;
}

const struct syscall_row chance_syscalls[] = {SYSCALL(getrandom, get_random), {0}};
