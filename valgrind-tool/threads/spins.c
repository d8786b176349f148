#include "threads/spins.h"

#include "amd64/machine.h"
#include "base/bytes.h"
#include "base/core.h"
#include "rank/rank.h"
#include "step/stacks.h"

enum { LONGEST_LAP = 64, SAMPLES = 2 * LONGEST_LAP }; // blocks
enum { MOST_SUSPICIONS = 3 };
enum { LONGEST_TURN = 1 << 24, WAITING_WEIGHT = LONGEST_TURN >> 11 };

bool spins_are_watched;

// Of the present turn.
static uint64_t step, blocks, interval;
static uint64_t samples[SAMPLES], comparisons[SAMPLES], target;
static unsigned suspicions; // in a row
static size_t sampled;

// Where Valgrind unrolls a loop depends on what else is added to the code.
bool spins_watch(void) {
  if (spins_are_watched) return false;
  vex_control.iropt_unroll_thresh = 0;
  return spins_are_watched = true;
}

static void forget(void) {
  step = stacks_step();
  blocks = sampled = target = suspicions = 0;
  interval = FIRST_INTERRUPTION;
}

void spins_restart(void) {
  forget();
  machine_spares()->blocks_left = FIRST_INTERRUPTION;
}

void spins_note_waiting(void) {
  if (!rank->threads && !rank->mirrors) return;
  if (step != stacks_step()) forget();
  blocks += WAITING_WEIGHT;
  if (blocks >= LONGEST_TURN) machine_spares()->blocks_left = 1;
}

// The interrupted block is counted again when it is entered.
static bool go_on_for(uint64_t count) {
  machine_spares()->blocks_left = count + 1;
  return false;
}

static bool has_lap(const uint64_t *hashes, size_t length) {
  for (size_t i = length; i < sampled; i++)
    if (hashes[i] != hashes[i - length]) return false;
  return true;
}

static size_t find_lap(const uint64_t *hashes) {
  for (size_t length = 1; length <= LONGEST_LAP; length++)
    if (has_lap(hashes, length)) return length;
  return 0;
}

static uint64_t hash_registers(void) {
  return (uint64_t)bytes_hash(&cpu->guest_RAX, REGISTER(FTOP) - REGISTER(RAX)) | 1;
}

static uint64_t hash_comparison(void) {
  return machine_pc() +
         (machine_spares()->has_branched ? (uint64_t)bytes_hash(&cpu->guest_CC_OP, 3 * sizeof(uint64_t)) : 0);
}

// A loop that counts its laps has no cycle, but compares the same again and again, as few that compute do.
static void judge_samples(void) {
  for (size_t i = find_lap(samples); i--;) target = most(target, samples[i]);
  suspicions = find_lap(comparisons) ? suspicions + 1 : 0;
  if (suspicions == MOST_SUSPICIONS) blocks = LONGEST_TURN;
}

// Each branch ends a block, and leaves what it has compared in the registers. A spin is always left at the same block
// of its lap, so that the states are equal.
bool spins_interrupt(void) {
  if (step != stacks_step()) forget();
  if (!rank->threads && !rank->mirrors) return go_on_for(UINT64_MAX - 1);
  uint64_t hash = hash_registers();
  if (blocks >= LONGEST_TURN || hash == target) {
    spins_restart();
    return true;
  }
  if (sampled < SAMPLES) {
    samples[sampled] = hash;
    comparisons[sampled] = hash_comparison();
  }
  if (++sampled == SAMPLES) judge_samples();
  if (sampled < SAMPLES || (target && sampled < SAMPLES + LONGEST_LAP)) return go_on_for(1);
  blocks += interval;
  interval = least(2 * interval, LONGEST_TURN / 8);
  sampled = target = 0;
  return go_on_for(interval);
}
