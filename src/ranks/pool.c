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
  free(runner->errands.items);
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

static bool await(struct pool *pool, struct runner *runner, __typeof__(worker_finish) *finish,
                  struct step_result *result) {
  for (int waits = 0; waits < WAITS_AFTER_INTERRUPT;) {
    enum worker_status status = finish(runner->worker, WAIT_MILLISECONDS, result);
    if (status == WORKER_DONE) return true;
    if (status == WORKER_FAILED) return fail(pool, alloc_format("%s", worker_failure(runner->worker)));
    if (watch_look(pool->watch) && !waits++) worker_interrupt(runner->worker);
  }
  return fail(pool, alloc_format("%s", pool->watch->reason));
}

bool pool_finish(struct pool *pool, struct runner *runner, struct step_result *result) {
  runner->busy = false;
  return await(pool, runner, worker_finish, result);
}

static size_t errands_left(const struct runner *runner) {
  return runner->errands.count - runner->first_errand;
}

static struct origin pop_errand(struct runner *runner) {
  assert(errands_left(runner));
  struct origin from = runner->errands.items[runner->first_errand++];
  if (runner->first_errand < errands_left(runner)) return from;
  memmove(runner->errands.items, runner->errands.items + runner->first_errand, errands_left(runner) * sizeof from);
  runner->errands.count = errands_left(runner);
  runner->first_errand = 0;
  return from;
}

static void forget_errand(struct runner *runner, const struct step_result *result) {
  if (result->snapshot != NO_SNAPSHOT) worker_release(runner->worker, result->snapshot);
}

void pool_give_errand(struct pool *pool, struct runner *runner, struct origin from) {
  struct step_result stale;
  if (errands_left(runner) == ERRANDS && worker_finish_errand(runner->worker, 0, &stale) == WORKER_DONE) {
    pop_errand(runner);
    forget_errand(runner, &stale);
  }
  if (worker_give_errand(runner->worker, pool_snapshot(runner, from.local), pool->pieces.items, pool->pieces.count))
    array_push(&runner->errands, from);
}

struct runner *pool_find_errand(struct pool *pool, struct origin from) {
  for (struct runner *runner = pool->runners; runner < pool->runners + pool->count; runner++)
    for (size_t i = runner->first_errand; i < runner->errands.count; i++)
      if (origin_equals(runner->errands.items[i], from)) return runner;
  return NULL;
}

bool pool_finish_errand(struct pool *pool, struct runner *runner, struct origin from, struct step_result *result) {
  runner->awaited += !worker_has_finished_errand(runner->worker);
  while (await(pool, runner, worker_finish_errand, result)) {
    if (origin_equals(pop_errand(runner), from)) return true;
    forget_errand(runner, result);
  }
  return false;
}
