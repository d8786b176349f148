#include "ranks/pool.h"

enum { WAIT_MILLISECONDS = 20, WAITS_AFTER_INTERRUPT = 100 };

// In blocks. A step of a batch is cut at the latter, and then runs by itself: it may be one that nobody asks for.
enum { SHORT_WORK = 1 << 14, BATCHED_WORK = 1 << 18 };
enum { SHORT_RECORDS = BATCH_BYTES / BATCH_STEPS, SHORT_STEPS = 16, MOST_CUTS = 24 };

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
  assert(!runner->busy && !runner->batch.count && pool_snapshot(runner, from.local) != NO_SNAPSHOT);
  worker_begin_limited(runner->worker, pool_snapshot(runner, from.local), pool->pieces.items, pool->pieces.count,
                       most_work);
  runner->busy = true;
  runner->step = from;
}

static bool await_step(struct pool *pool, struct runner *runner, struct step_result *result) {
  watch_look(pool->watch); // a glance comes late after many steps that each take less than a wait
  for (int waits = 0; waits < WAITS_AFTER_INTERRUPT;) {
    enum worker_status status = worker_finish(runner->worker, WAIT_MILLISECONDS, result);
    if (status == WORKER_DONE) return true;
    if (status == WORKER_FAILED) return fail(pool, alloc_format("%s", worker_failure(runner->worker)));
    if (watch_look(pool->watch) && !waits++) worker_interrupt(runner->worker);
  }
  return fail(pool, alloc_format("%s", pool->watch->reason));
}

bool pool_finish(struct pool *pool, struct runner *runner, struct step_result *result) {
  struct batch *batch = &runner->batch;
  runner->busy = false;
  if (batch->found)
    *result = *batch->found;
  else if (!await_step(pool, runner, result))
    return false;
  batch->found = NULL;
  batch->short_steps = result->work < SHORT_WORK && result->size < SHORT_RECORDS ? batch->short_steps + 1 : 0;
  return true;
}

// Branches are kept in the order of the steps.
bool pool_likes_batches(const struct pool *pool, const struct runner *runner) {
  return pool->count == 1 && !runner->busy && pool->launch->branches.mode == BRANCHES_IGNORE &&
         runner->batch.short_steps >= (uint64_t)SHORT_STEPS << runner->batch.cuts;
}

// The batch's count if it lacks the step.
static unsigned place_in(const struct batch *batch, struct origin from) {
  unsigned place = 0;
  while (place < batch->count && (batch->is_taken[place] || !origin_equals(batch->steps[place], from))) place++;
  return place;
}

bool pool_has_batched(const struct runner *runner, struct origin from) {
  return place_in(&runner->batch, from) < runner->batch.count;
}

void pool_batch(struct pool *pool, struct runner *runner, struct origin from) {
  struct batch *batch = &runner->batch;
  uint32_t snapshot = pool_snapshot(runner, from.local);
  assert(!runner->busy);
  if (batch->count == BATCH_STEPS || snapshot == NO_SNAPSHOT) return;
  if (!batch->count)
    worker_begin_limited(runner->worker, snapshot, pool->pieces.items, pool->pieces.count, BATCHED_WORK);
  else if (!worker_append(runner->worker, snapshot, pool->pieces.items, pool->pieces.count, BATCHED_WORK))
    return;
  batch->is_taken[batch->count] = false;
  batch->steps[batch->count++] = from;
}

static bool await_batch(struct pool *pool, struct runner *runner, unsigned count) {
  struct batch *batch = &runner->batch;
  for (; batch->finished < count; batch->finished++) {
    if (!await_step(pool, runner, &batch->results[batch->finished])) return false;
    if (!batch->results[batch->finished].is_cut) continue;
    batch->short_steps = 0;
    batch->cuts += batch->cuts < MOST_CUTS;
  }
  return true;
}

bool pool_drop_batch(struct pool *pool, struct runner *runner) {
  struct batch *batch = &runner->batch;
  if (!await_batch(pool, runner, batch->count)) return false;
  for (unsigned i = 0; i < batch->count; i++)
    if (!batch->is_taken[i] && batch->results[i].snapshot != NO_SNAPSHOT)
      worker_release(runner->worker, batch->results[i].snapshot);
  batch->count = batch->finished = batch->taken = 0;
  return true;
}

bool pool_seek(struct pool *pool, struct runner *runner, struct origin from) {
  struct batch *batch = &runner->batch;
  unsigned place = place_in(batch, from);
  if (place == batch->count) return pool_drop_batch(pool, runner);
  if (!await_batch(pool, runner, place + 1)) return false;
  if (batch->results[place].is_cut) return pool_drop_batch(pool, runner);
  batch->found = &batch->results[place];
  batch->is_taken[place] = runner->busy = true;
  runner->step = from;
  return ++batch->taken < batch->count || pool_drop_batch(pool, runner);
}

void pool_use(struct pool *pool, int count) {
  assert(count >= 1 && (size_t)count <= pool->watch->helpers.count);
  for (int i = count; i < pool->count; i++) pool_discard(pool, &pool->runners[i]);
  pool->count = count;
}
