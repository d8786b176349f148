// The program that test_worker.c runs: it does what each reply tells it to, and prints what it has gathered.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/guest.h"

static _Alignas(1024) char pages[2048];
static long total;

static void add_through_heap(long value) {
  long *block = malloc(value * sizeof *block);
  for (long i = 0; i < value; i++) block[i] = 1;
  for (long i = 0; i < value; i++) total += block[i];
  free(block);
}

static void print_world(void) {
  unsigned char *block = malloc(1), *frame = __builtin_frame_address(0);
  // NOLINTNEXTLINE: what was never written is read on purpose
  printf("rule %lx, heap %x, stack %x, clock %lu", guest_rules()->fill, *block, frame[-500000], guest_clock_read());
  free(block);
}

enum { OWNERS = 24, CLAIMED = 3000, ROUNDS = 3000 };

static _Alignas(1024) char claimed[CLAIMED];

// Owns and disowns random ranges, and prints how often the tool has disagreed with a look at each of them.
static void shuffle_claims(void) {
  struct {
    int start, size;
    bool exclusive;
  } claims[OWNERS] = {{0}};
  unsigned seed = 1, wrong = 0;
  for (int round = 0; round < ROUNDS + OWNERS; round++) {
    int owner = round < ROUNDS ? rand_r(&seed) % OWNERS : round - ROUNDS, grain = round % 2 ? 250 : 1;
    guest_disown(owner);
    int start = rand_r(&seed) % CLAIMED / grain * grain, size = rand_r(&seed) % (CLAIMED - start + 1) / grain * grain;
    claims[owner] = (__typeof__(*claims)){start, round < ROUNDS && rand_r(&seed) % 3 ? size >> rand_r(&seed) % 3 : 0,
                                          rand_r(&seed) % 9 == 0};
    guest_own(owner, claimed + start, claims[owner].size, claims[owner].exclusive, "operation", 1);
    for (int at = round % 7; at < CLAIMED; at += 37) {
      bool is_owned = false, is_exclusive = false;
      for (int i = 0; i < OWNERS; i++) {
        bool holds = at >= claims[i].start && at < claims[i].start + claims[i].size;
        is_owned |= holds, is_exclusive |= holds && claims[i].exclusive;
      }
      wrong += guest_check(claimed + at, 1, true, NULL) == is_owned ||
               guest_check(claimed + at, 1, false, NULL) == is_exclusive;
    }
  }
  printf("%u wrong", wrong);
}

static void branch_on_garbage(void) {
  int *block = malloc(2 * sizeof *block), copy[2];
  memcpy(copy, block, sizeof copy);
  free(block);
  printf("%d", copy[0]);         // NOLINT
  if (total && copy[1]) total++; // NOLINT
}

static void obey(void) {
  char command[2];
  guest_take(command, sizeof command);
  long straddling, *across = (long *)(pages + 1020);
  switch (command[0]) {
  case '+': add_through_heap(command[1] - '0'); break;
  case 's': *across = 0x0101010101010101 * (command[1] - '0'); break;
  case 'p':
    memcpy(&straddling, across, sizeof straddling);
    printf("rank %d: %ld %lx", guest_identity().rank, total, straddling);
    break;
  case 'w': print_world(); break;
  case 'c': shuffle_claims(); break;
  case 'b': branch_on_garbage(); break;
  case 'e': exit(command[1] - '0');
  case 'a': abort();
  case 'n': *(volatile int *)(uintptr_t)(command[1] - '0') = 1; break;
  default:
    for (;;) total++;
  }
}

int main(void) {
  guest_identity(); // or each reply would have to begin with an offer
  for (;;) {
    guest_site(NULL, 0);
    guest_record(RECORD_WAIT, &(struct guest_field){&(struct wait_head){WAIT_ANY, 0}, sizeof(struct wait_head)}, 1);
    guest_expect_choice();
    guest_wait();
    obey();
  }
}
