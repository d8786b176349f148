// Runs each loop of tests/test_loops.py once over all samples, and again in pieces that are too short to run natively.
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { WORDS = 32, SAMPLES = 400, FEW = 8 };

// A loop loads its registers from a sample, and leaves them there. Its operand in memory is the first words.
struct sample {
  _Alignas(32) uint64_t words[WORDS];
};

extern const struct loop {
  void (*run)(struct sample *first, struct sample *end);
  const char *name;
} loops[];

static const uint64_t rare[] = {0,
                                1,
                                31,
                                64,
                                -1UL,
                                1UL << 63,
                                1UL << 31,
                                0x7fffffffffffffff,
                                0x7ff0000000000000, // infinite,
                                0x7ff8000000000123, // not a number,
                                0xfff0000000000456, // one that signals,
                                0x7f8000017fc00002, // and the same as `float`
                                0xff8000007f800000,
                                0x3ff0000000000000,
                                0x3f800000bf800000,
                                0x41e0000000000000,  // just too large for an `int`
                                0x4000004000000001}; // rounds otherwise to `float` by way of `double`

static uint64_t draw(void) {
  static uint64_t state = 88172645463325252;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

int main(int argc, char **argv) {
  static struct sample samples[SAMPLES], whole[SAMPLES], pieces[SAMPLES];
  MPI_Init(&argc, &argv);
  for (struct sample *sample = samples; sample < samples + SAMPLES; sample++)
    for (int i = 0; i < WORDS; i++)
      sample->words[i] = draw() % 4 ? rare[draw() % (sizeof rare / sizeof *rare)] : draw();
  for (const struct loop *loop = loops; loop->run; loop++) {
    memcpy(pieces, samples, sizeof samples);
    loop->run(pieces, pieces + SAMPLES);
    memcpy(whole, pieces, sizeof samples);
    memcpy(pieces, samples, sizeof samples);
    for (int i = 0; i < SAMPLES; i += FEW) loop->run(pieces + i, pieces + i + FEW);
    if (memcmp(whole, pieces, sizeof whole) != 0) printf("%s\n", loop->name);
  }
  printf("done\n");
  MPI_Finalize();
  return 0;
}
