// Workers reserve terabytes of address space, and use little of it. Under `ulimit -v`, each reservation gets a share of
// the limit instead, and no address changes. What the shares leave over is for the program's own code and variables.
#ifndef AISLINN_PROTOCOL_SPACE_H
#define AISLINN_PROTOCOL_SPACE_H

#include <stdbool.h>
#include <stdint.h>

// In 64ths of what the fixed tables leave. A heap takes its share twice, since it has a shadow, and the channel has
// three large areas.
enum space_share {
  SHARE_PROGRAM_HEAP = 10,
  SHARE_LIBRARY_HEAP = 3,
  SHARE_PAGES = 12,
  SHARE_NODES = 2,
  SHARE_CHANNEL_AREA = 2,
  SHARE_BRANCHES = 2,
  SHARE_TABLE = 1, // the tool's heap, and the list of snapshots
  SHARES = 64,
};

#define SPACE_AMPLE (4UL << 40)
#define SPACE_FIXED (7UL << 29) // Valgrind, and the tables whose size doesn't depend on the limit
#define SPACE_GRAIN (2UL << 20)

static inline bool space_is_tight(uint64_t limit) {
  return limit < SPACE_AMPLE;
}

// For the end of a message that says that something has run out.
static inline const char *space_advice(uint64_t limit) {
  return space_is_tight(limit) ? " (a higher ulimit -v would give it more)" : "";
}

// `wanted` itself, or fewer bytes in whole grains.
static inline uint64_t space_grant(uint64_t limit, uint64_t wanted, enum space_share share) {
  if (!space_is_tight(limit)) return wanted;
  uint64_t left = limit > SPACE_FIXED + SPACE_FIXED / 4 ? limit - SPACE_FIXED : SPACE_FIXED / 4;
  uint64_t granted = left / SHARES * share & -SPACE_GRAIN;
  return granted < wanted ? granted : wanted;
}

#endif
