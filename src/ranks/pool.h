// The worker processes: which one serves a rank, starting and replacing them, and running one step in one of them.
#ifndef AISLINN_RANKS_POOL_H
#define AISLINN_RANKS_POOL_H

#include "protocol/channel.h"
#include "ranks/cache.h"
#include "ranks/reply.h"
#include "ranks/snapshots.h"
#include "support/watch.h"

// Short steps that a worker has got at once, so that it and the explorer needn't take turns for each. A result is kept
// until its step is asked for, and has no effect before.
struct batch {
  struct origin steps[BATCH_STEPS];
  struct step_result results[BATCH_STEPS];
  bool is_taken[BATCH_STEPS];
  unsigned count, finished, taken;
  const struct step_result *found; // by pool_seek, for pool_finish
  uint64_t short_steps;            // in a row, up to now
  unsigned cuts;                   // each doubles how many of those it takes to have batches
};

struct runner {
  struct worker *worker; // NULL until it is needed
  struct snapshots snapshots;
  uint32_t boot_snapshot;
  bool booted, busy;
  struct origin step; // that it is busy with
  struct batch batch;
};

struct pool {
  const struct launch *launch;
  struct watch *watch;
  struct runner *runners;
  int count;
  uint64_t snapshot_limit; // bytes for each worker
  reply_pieces pieces;
  const struct step_request *announced; // until the next ranks_announce
  size_t announced_count;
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

// Whether the runner's steps have been so short that batches pay.
bool pool_likes_batches(const struct pool *pool, const struct runner *runner);

bool pool_has_batched(const struct runner *runner, struct origin from);

// Adds a step, with pool->pieces as the reply, if the batch has room and the state has a snapshot.
void pool_batch(struct pool *pool, struct runner *runner, struct origin from);

// If the batch has run the step to its end, the runner is busy with it from now on. Else the batch is dropped.
bool pool_seek(struct pool *pool, struct runner *runner, struct origin from);

// Waits for the batch's steps, and forgets those that weren't asked for.
bool pool_drop_batch(struct pool *pool, struct runner *runner);

// From now on it has so many workers, which are no more than it began with.
void pool_use(struct pool *pool, int count);

#endif
