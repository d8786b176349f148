#include "ranks/pool.h"

#include "protocol/channel.h"

enum { WAIT_MILLISECONDS = 20, WAITS_AFTER_INTERRUPT = 100 };

void pool_init(struct pool *pool, const struct launch *launch, struct watch *watch, int count) {
  *pool = (struct pool){.launch = launch, .watch = watch, .count = count};
  pool->runners = alloc_zeroed((size_t)count, sizeof *pool->runners);
  pool->snapshot_limit = watch->memory_limit ? watch->memory_limit / 3 / (uint64_t)count : UINT64_MAX;
  if (pool->snapshot_limit > worker_snapshot_room()) pool->snapshot_limit = worker_snapshot_room();
  array_extend(&watch->helpers, (size_t)count);
}

void pool_free(struct pool *pool) {
  for (int i = 0; i < pool->count; i++) pool_discard(pool, &pool->runners[i]);
  free(pool->runners);
  free(pool->pieces.items);
  free(pool->failure);
}

static bool fail(struct pool *pool, char *failure) {
  free(pool->failure);
  pool->failure = failure;
  return false;
}

bool pool_launch(struct pool *pool, struct runner *runner) {
  if (runner->worker) return true;
  char *error;
  runner->worker = worker_start(pool->launch, &error);
  if (!runner->worker) return fail(pool, error);
  pool->watch->helpers.items[runner - pool->runners] = worker_pid(runner->worker);
  snapshots_init(&runner->snapshots, pool->snapshot_limit);
  return true;
}

bool pool_boot(struct pool *pool, struct runner *runner, struct step_result *result) {
  if (!pool_launch(pool, runner) || !pool_finish(pool, runner, result)) return false;
  runner->boot_snapshot = result->snapshot;
  runner->booted = true;
  return true;
}

void pool_discard(struct pool *pool, struct runner *runner) {
  if (runner->worker) worker_stop(runner->worker);
  snapshots_free(&runner->snapshots);
  *runner = (struct runner){0};
  pool->watch->helpers.items[runner - pool->runners] = 0;
}

uint32_t pool_snapshot(struct runner *runner, uint32_t local) {
  if (!runner->booted) return NO_SNAPSHOT;
  return local == BOOT_LOCAL ? runner->boot_snapshot : snapshots_find(&runner->snapshots, local);
}

void pool_begin(struct pool *pool, struct runner *runner, struct origin from, uint64_t most_work) {
  assert(!runner->busy && pool_snapshot(runner, from.local) != NO_SNAPSHOT);
  worker_begin_limited(runner->worker, pool_snapshot(runner, from.local), pool->pieces.items, pool->pieces.count,
                       most_work);
  runner->busy = true;
  runner->step = from;
}

bool pool_finish(struct pool *pool, struct runner *runner, struct step_result *result) {
  runner->busy = false;
  for (int waits = 0; waits < WAITS_AFTER_INTERRUPT;) {
    enum worker_status status = worker_finish(runner->worker, WAIT_MILLISECONDS, result);
    if (status == WORKER_DONE) return true;
    if (status == WORKER_FAILED) return fail(pool, alloc_format("%s", worker_failure(runner->worker)));
    if (watch_look(pool->watch) && !waits++) worker_interrupt(runner->worker);
  }
  return fail(pool, alloc_format("%s", pool->watch->reason));
}

void pool_use(struct pool *pool, int count) {
  assert(count >= 1 && (size_t)count <= pool->watch->helpers.count);
  for (int i = count; i < pool->count; i++) pool_discard(pool, &pool->runners[i]);
  pool->count = count;
}
