// Which local states have a snapshot in a worker, and which of those to drop next.
//
// A snapshot is only a cache, since its state can be rebuilt by replaying steps from an ancestor. Once a step has been
// taken from it, a snapshot is spent and goes soon, unless the search has said that it may branch there. The others
// stay while they fit a budget, which grows when too much time goes into rebuilding.
#ifndef AISLINN_RANKS_SNAPSHOTS_H
#define AISLINN_RANKS_SNAPSHOTS_H

#include "ranks/worker.h"
#include "support/spill.h"

struct queue {
  words locals;
  size_t first;
};

struct holding {
  uint32_t snapshot;
  uint8_t held, kept, recent, queued;
};

// Of one worker. Zeroed, it is empty.
struct snapshots {
  SPILLING_ARRAY(struct holding) holdings; // by local state
  struct queue spent, live;
  size_t count;
  uint64_t budget, limit; // in bytes; the budget never exceeds the limit
  uint64_t new_work, repeated_work;
};

void snapshots_init(struct snapshots *snapshots, uint64_t limit);
void snapshots_free(struct snapshots *snapshots);

// NO_SNAPSHOT if the state has none.
uint32_t snapshots_find(struct snapshots *snapshots, uint32_t local);

// Takes over a step's reference.
void snapshots_add(struct snapshots *snapshots, struct worker *worker, uint32_t local, uint32_t snapshot);

void snapshots_keep(struct snapshots *snapshots, uint32_t local);
void snapshots_spend(struct snapshots *snapshots, uint32_t local);

// Notes a step that ran, and drops a few snapshots if they take too much memory. That of `current` stays.
void snapshots_trim(struct snapshots *snapshots, struct worker *worker, const struct step_result *step, bool repeated,
                    uint32_t current);

#endif
