// The worker processes: which one serves a rank, starting and replacing them, and running one step in one of them.
#ifndef AISLINN_RANKS_POOL_H
#define AISLINN_RANKS_POOL_H

#include "ranks/cache.h"
#include "ranks/reply.h"
#include "ranks/snapshots.h"
#include "support/watch.h"

struct runner {
  struct worker *worker; // NULL until it is needed
  struct snapshots snapshots;
  uint32_t boot_snapshot;
  bool booted, busy;
  struct origin step; // that it is busy with
};

struct pool {
  const struct launch *launch;
  struct watch *watch;
  struct runner *runners;
  int count;
  uint64_t snapshot_limit; // bytes for each worker
  reply_pieces pieces;
  char *failure; // why the last call failed; owned
};

void pool_init(struct pool *pool, const struct launch *launch, struct watch *watch, int count);
void pool_free(struct pool *pool);

// Starts the runner's process, if it has none, and doesn't wait for it.
bool pool_launch(struct pool *pool, struct runner *runner);

// Waits until a runner that hasn't booted yet has.
bool pool_boot(struct pool *pool, struct runner *runner, struct step_result *result);

// Ends the process, with all its snapshots.
void pool_discard(struct pool *pool, struct runner *runner);

uint32_t pool_snapshot(struct runner *runner, uint32_t local); // or NO_SNAPSHOT

// Begins a step from a state that has a snapshot, with pool->pieces as the reply. `most_work` may be 0.
void pool_begin(struct pool *pool, struct runner *runner, struct origin from, uint64_t most_work);

// Waits for the step. If the watch runs out meanwhile, the step ends as undecided.
bool pool_finish(struct pool *pool, struct runner *runner, struct step_result *result);

// From now on it has so many workers, which are no more than it began with.
void pool_use(struct pool *pool, int count);

#endif
