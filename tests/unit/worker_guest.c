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
  printf("rule %lx, heap %x, stack %x, clock %lu", guest_rules()->fill, *block, frame[-500000],
         guest_clock_read()); // NOLINT
  free(block);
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
  case 'e': exit(command[1] - '0');
  case 'a': abort();
  case 'n': *(volatile int *)(uintptr_t)(command[1] - '0') = 1; break;
  default:
    for (;;) total++;
  }
}

int main(void) {
  for (;;) {
    guest_site(NULL, 0);
    guest_record(RECORD_WAIT, &(struct guest_field){&(struct wait_head){WAIT_ANY, 0}, sizeof(struct wait_head)}, 1);
    guest_expect_choice();
    guest_wait();
    obey();
  }
}
