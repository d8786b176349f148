#include "step/branches.h"

#include "amd64/machine.h"
#include "rank/rank.h"
#include "step/verdicts.h"

// A symbol takes two bits. The file's zeros end a sequence.
enum symbol { SYMBOL_END = 0, SYMBOL_NO = 1, SYMBOL_YES = 2, SYMBOL_STEP = 3 };

enum { SYMBOL_BITS = 2, SYMBOLS_PER_BYTE = 8 / SYMBOL_BITS, MOST_RANKS = 1024, NUMBER_BITS = 16 };

#define SEQUENCE_LENGTH (sequence_bytes * SYMBOLS_PER_BYTE)

static uint8_t *sequences;
static size_t sequence_bytes;
static uint64_t positions[MOST_RANKS]; // SEQUENCE_LENGTH for a rank that has been given up

void branches_init(void) {
  sequence_bytes = BRANCHES_SIZE(channel->space_limit) / MOST_RANKS;
  if (channel->branches != BRANCHES_IGNORE) sequences = base_share(BRANCHES_DESCRIPTOR, sequence_bytes * MOST_RANKS);
}

// Returns whether the other worker had the opposite outcome here.
static bool contradicts(enum symbol symbol) {
  size_t who = rank->known.identity.rank;
  ASSERT(who < MOST_RANKS);
  uint64_t position = positions[who];
  if (position == SEQUENCE_LENGTH) return false;
  uint8_t *byte = sequences + who * sequence_bytes + position / SYMBOLS_PER_BYTE;
  unsigned shift = position % SYMBOLS_PER_BYTE * SYMBOL_BITS;
  if (channel->branches == BRANCHES_KEEP) *byte |= symbol << shift;
  enum symbol kept = *byte >> shift & SYMBOL_STEP;
  positions[who] = kept == symbol ? position + 1 : SEQUENCE_LENGTH;
  return (kept == SYMBOL_NO && symbol == SYMBOL_YES) || (kept == SYMBOL_YES && symbol == SYMBOL_NO);
}

static bool contradicts_number(uint64_t number) {
  bool differs = false;
  for (int bit = 0; bit < NUMBER_BITS; bit++)
    differs |= contradicts(scramble(number) >> bit & 1 ? SYMBOL_YES : SYMBOL_NO);
  return differs;
}

// The first step starts from the boot, which belongs to no rank yet.
void branches_begin_step(size_t reply_size) {
  if (!sequences || !rank->known.identity.size) return;
  contradicts(SYMBOL_STEP);
  contradicts_number(scramble(machine_sp()) + reply_size);
}

static _Noreturn void report(void) {
  verdicts_finding(FINDING_UNINITIALIZED, "which way the program goes here depends on memory that was never written");
  verdicts_die();
}

void branches_note_condition(uint64_t holds) {
  if (contradicts(holds ? SYMBOL_YES : SYMBOL_NO)) report();
}

void branches_note_target(Addr target) {
  if (contradicts_number(target)) report();
}
