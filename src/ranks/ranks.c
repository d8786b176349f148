#include "ranks/ranks.h"

#include "debuginfo/scripts.h"

enum {
  REPLACEMENTS = 3,
  PREFETCHED = 16,
  LEAST_PATIENCE = 1 << 22, // the work that any attempt may do
};

// Interns the step whose effects the decoder holds. `hash` is NULL if the rank has ended.
static struct step intern_step(struct ranks *ranks, struct origin from, const uint64_t *hash) {
  const words *effects = &ranks->decoder.effects;
  assert(effects->count &&
         !hash == record_ends_rank(record_kind(ranks->store, effect_record(effects->items[effects->count - 1]))));
  uint32_t next = cache_add_local(&ranks->cache, from, hash, effect_record(effects->items[effects->count - 1]));
  return (struct step){next, intern_add_words(&ranks->effects, effects->items, effects->count)};
}

// Before a step is decoded, all addresses in its stacks must be known.
static void learn_places(struct ranks *ranks, struct worker *worker) {
  if (worker_has_new_code(worker)) {
    places_refresh(ranks->places, worker_pid(worker));
    journal_write_modules(&ranks->journal, ranks->places);
    ranks->decoder.has_used_worker = true;
  }
  for (const struct named_place *named; (named = worker_take_place(worker));) {
    journal_apply_place(ranks->places, named);
    journal_write_place(&ranks->journal, named);
  }
}

// The worker is NULL for a result from the journal.
static struct step intern_result(struct ranks *ranks, struct worker *worker, struct origin from,
                                 const struct step_result *result) {
  cache_expect_local(&ranks->cache, result->hash);
  ranks->decoder.worker = worker;
  ranks->decoder.has_used_worker = false;
  if (worker) learn_places(ranks, worker);
  decode_step(&ranks->decoder, result->records, result->size);
  assert(worker || !ranks->decoder.has_used_worker);
  bool has_ended = result->snapshot == NO_SNAPSHOT || ranks->decoder.has_cut;
  struct step step = intern_step(ranks, from, has_ended ? NULL : result->hash);
  if (result->is_anonymous && !has_ended) sharing_note_anonymous(&ranks->sharing, step.next);
  return step;
}

static void init_tables(struct ranks *ranks) {
  cache_init(&ranks->cache);
  intern_init(&ranks->replies);
  intern_init(&ranks->effects);
  intern_let_spill(&ranks->replies);
  intern_let_spill(&ranks->effects);
}

static void free_tables(struct ranks *ranks) {
  cache_free(&ranks->cache);
  sharing_free(&ranks->sharing);
  free(ranks->is_unmet.items);
  ranks->is_unmet = (__typeof__(ranks->is_unmet)){0};
  ranks->unmet = 0;
  intern_free(&ranks->replies);
  intern_free(&ranks->effects);
}

static void take_boot(struct ranks *ranks, const struct step_result *result) {
  ranks->boot = intern_result(ranks, ranks->pool.runners->worker, (struct origin){0}, result);
}

bool ranks_init(struct ranks *ranks, struct store *store, const struct launch *launch, struct watch *watch, int workers,
                const uint32_t streams[STREAMS]) {
  *ranks = (struct ranks){.store = store, .decoder = {.store = store}};
  memcpy(ranks->decoder.streams, streams, sizeof ranks->decoder.streams);
  init_tables(ranks);
  pool_init(&ranks->pool, launch, watch, workers);
  for (int i = 0; i < workers; i++)
    if (!pool_launch(&ranks->pool, &ranks->pool.runners[i])) return false;
  struct step_result result;
  if (!pool_boot(&ranks->pool, ranks->pool.runners, &result)) return false;
  ranks->places = places_open(worker_pid(ranks->pool.runners->worker), launch->prefix, launch->executable);
  ranks->decoder.variables = variables_open(ranks->places, launch->rules.edition);
  take_boot(ranks, &result);
  return true;
}

void ranks_keep_journal(struct ranks *ranks, int descriptor) {
  journal_open(&ranks->journal, descriptor, ranks->pool.watch);
  journal_write_modules(&ranks->journal, ranks->places);
}

void ranks_free(struct ranks *ranks) {
  journal_close(&ranks->journal);
  pool_free(&ranks->pool);
  if (ranks->places) {
    variables_close(ranks->decoder.variables);
    places_close(ranks->places);
  }
  decoder_free(&ranks->decoder);
  free(ranks->new_steps.items);
  free_tables(ranks);
}

void ranks_forget(struct ranks *ranks) {
  struct pool *pool = &ranks->pool;
  for (int i = 0; i < pool->count; i++) pool_discard(pool, &pool->runners[i]);
  free_tables(ranks);
  bounds_free(&ranks->decoder.bounds);
  ranks->sharing = (struct sharing){0};
  ranks->decoder.bounds = (struct bounds){0};
  store_free(ranks->store);
  store_init(ranks->store);
  init_tables(ranks);
  struct step_result result;
  if (pool_boot(pool, pool->runners, &result)) {
    take_boot(ranks, &result);
    return;
  }
  watch_stop(pool->watch, alloc_format("the program could not be started again: %s", pool->failure));
  decode_failure(&ranks->decoder, pool->watch->reason);
  ranks->boot = intern_step(ranks, (struct origin){0}, NULL);
}

// The worker with this number if it has the state's snapshot, or if none has; else one that has it.
static struct runner *runner_for(struct ranks *ranks, unsigned number, uint32_t local) {
  struct pool *pool = &ranks->pool;
  struct runner *own = &pool->runners[number % (unsigned)pool->count];
  if (pool->count == 1 || local == BOOT_LOCAL || pool_snapshot(own, local) != NO_SNAPSHOT) return own;
  for (struct runner *other = pool->runners; other < pool->runners + pool->count; other++)
    if (pool_snapshot(other, local) != NO_SNAPSHOT) return other;
  return own;
}

static void expand_reply(struct ranks *ranks, struct origin from) {
  reply_expand(ranks->store, intern_words(&ranks->replies, from.reply), &ranks->pool.pieces);
}

// The other ranks come to an anonymous state in the same round, and may get another reply there. So its snapshot is
// spent one step later, and stays if that is where the ranks part.
static void spend(struct ranks *ranks, struct runner *runner, uint32_t local, uint32_t next) {
  bool is_anonymous = sharing_is_anonymous(&ranks->sharing, local);
  if (is_anonymous && !sharing_is_anonymous(&ranks->sharing, next)) snapshots_keep(&runner->snapshots, local);
  snapshots_spend(&runner->snapshots, is_anonymous ? cache_origin(&ranks->cache, local).local : local);
}

// The work that an attempt may do.
static uint64_t patience(const struct ranks *ranks) {
  return LEAST_PATIENCE + 4 * ranks->most_work;
}

static void tally_work(struct ranks *ranks, uint64_t work) {
  ranks->tally.work += work;
  if (!ranks->pool.announced_count) return;
  ranks->work_beside += work < ranks->longest_work ? work : ranks->longest_work;
  if (work > ranks->longest_work) ranks->longest_work = work;
}

static void tally_new_step(struct ranks *ranks, struct origin from, const struct step_result *result) {
  if (!sharing_applies(&ranks->sharing, from.local)) tally_work(ranks, result->work);
  ranks->tally.with_clock += result->reads_clock;
  ranks->tally.with_allocation += result->allocates;
  if (ranks->attempt && result->snapshot == NO_SNAPSHOT && result->work > patience(ranks)) ranks->attempt = ATTEMPT_CUT;
  if (!ranks->attempt && result->work > ranks->most_work) ranks->most_work = result->work;
}

// Which ranks share an anonymous state's steps depends on the workers.
static bool is_for_journal(const struct ranks *ranks, struct origin from) {
  return journal_is_on(&ranks->journal) && !sharing_applies(&ranks->sharing, from.local);
}

static struct journal_key key_of(struct ranks *ranks, struct origin from) {
  expand_reply(ranks, from);
  return journal_key_of(ranks_local_hash(ranks, from.local), ranks->pool.pieces.items, ranks->pool.pieces.count);
}

static bool recall(struct ranks *ranks, struct origin from, struct step *step) {
  struct step_result result;
  if (!ranks->journal.is_reading || !is_for_journal(ranks, from) ||
      !journal_read(&ranks->journal, key_of(ranks, from), ranks->places, &result))
    return false;
  tally_new_step(ranks, from, &result);
  *step = intern_result(ranks, NULL, from, &result);
  return true;
}

static struct step accept(struct ranks *ranks, struct runner *runner, struct origin from,
                          const struct step_result *result, bool repeated) {
  ranks->steps_run++;
  if (!repeated) tally_new_step(ranks, from, result);
  struct step step = intern_result(ranks, runner->worker, from, result);
  if (!repeated && is_for_journal(ranks, from))
    journal_write_step(&ranks->journal, key_of(ranks, from), ranks->decoder.has_used_worker ? NULL : result);
  if (result->snapshot != NO_SNAPSHOT && ranks->decoder.has_cut)
    worker_release(runner->worker, result->snapshot);
  else if (result->snapshot != NO_SNAPSHOT)
    snapshots_add(&runner->snapshots, runner->worker, step.next, result->snapshot);
  spend(ranks, runner, from.local, step.next);
  snapshots_trim(&runner->snapshots, runner->worker, result, repeated, step.next);
  return step;
}

// Runs a step from a state that has a snapshot, unless the runner is busy with it already.
static bool run(struct ranks *ranks, struct runner *runner, struct origin from, bool repeated, struct step *step) {
  if (!runner->busy) {
    expand_reply(ranks, from);
    pool_begin(&ranks->pool, runner, from, ranks->attempt && !repeated ? patience(ranks) : 0);
  }
  struct step_result result;
  if (!pool_finish(&ranks->pool, runner, &result)) return false;
  *step = accept(ranks, runner, from, &result, repeated);
  return true;
}

// Runs a step again that the cache has, and fails if it goes another way.
static bool repeat(struct ranks *ranks, struct runner *runner, int rank, struct origin from) {
  struct step step, known = cache_find(&ranks->cache, from);
  if (!run(ranks, runner, from, true, &step)) return false;
  if (step.next == known.next && step.effects == known.effects) return true;
  watch_stop(ranks->pool.watch,
             alloc_format("rank %d is not deterministic: from the same state and with the same reply, it %s", rank,
                          step.effects == known.effects ? "reached another state" : "did something else"));
  return false;
}

static bool lacks(struct runner *runner, uint32_t local) {
  return local != BOOT_LOCAL && pool_snapshot(runner, local) == NO_SNAPSHOT;
}

// Gives the state a snapshot in the worker, by replaying the steps from the nearest ancestor that has one.
static bool rebuild(struct ranks *ranks, struct runner *runner, int rank, uint32_t local) {
  struct step_result result;
  if (!runner->booted && !pool_boot(&ranks->pool, runner, &result)) return false;
  words path = {0};
  for (; lacks(runner, local); local = cache_origin(&ranks->cache, local).local) array_push(&path, local);
  if (path.count) snapshots_keep(&runner->snapshots, path.items[0]);
  bool rebuilt = true;
  while (rebuilt && path.count)
    rebuilt = repeat(ranks, runner, rank, cache_origin(&ranks->cache, path.items[--path.count])) &&
              !watch_glance(ranks->pool.watch);
  free(path.items);
  return rebuilt;
}

static bool is_known(const struct ranks *ranks, struct origin from) {
  return cache_find(&ranks->cache, from).effects != 0;
}

static bool attempt(struct ranks *ranks, struct runner *runner, int rank, struct origin from, struct step *step) {
  struct step_result result;
  if (!pool_seek(&ranks->pool, runner, from)) return false;
  if (runner->busy && !origin_equals(runner->step, from)) {
    if (!pool_finish(&ranks->pool, runner, &result)) return false;
    if (result.snapshot != NO_SNAPSHOT) worker_release(runner->worker, result.snapshot);
  }
  if (!runner->busy && !rebuild(ranks, runner, rank, from.local)) return false;
  if (!is_known(ranks, from)) return run(ranks, runner, from, false, step);
  *step = cache_find(&ranks->cache, from);
  return repeat(ranks, runner, rank, from);
}

// Runs the step, and replaces the worker if something kills it.
static struct step obtain(struct ranks *ranks, int rank, struct origin from) {
  struct watch *watch = ranks->pool.watch;
  struct step step;
  for (int replaced = 0; !watch->reason; replaced++) {
    struct runner *runner = runner_for(ranks, (unsigned)rank, from.local);
    if (attempt(ranks, runner, rank, from, &step)) return step;
    bool killed = runner->worker && worker_was_killed(runner->worker);
    if (!watch->reason && (!killed || replaced == REPLACEMENTS))
      watch_stop(watch, alloc_format("rank %d could not be run any further: %s", rank, ranks->pool.failure));
    pool_discard(&ranks->pool, runner);
  }
  decode_failure(&ranks->decoder, watch->reason);
  return intern_step(ranks, from, NULL);
}

struct origin ranks_origin(struct ranks *ranks, struct step_request request) {
  if (!sharing_is_anonymous(&ranks->sharing, request.local)) return (struct origin){request.local, request.reply};
  return sharing_own_step(&ranks->sharing, &ranks->replies, request);
}

static struct origin common_origin(struct ranks *ranks, struct step_request request) {
  return sharing_common_step(&ranks->sharing, &ranks->replies, request, (uint32_t)(request.rank % ranks->pool.count));
}

// The step as another rank has taken it, if there is one.
static struct step find_shared(struct ranks *ranks, struct step_request request) {
  if (!sharing_applies(&ranks->sharing, request.local)) return (struct step){0};
  return cache_find(&ranks->cache, common_origin(ranks, request));
}

// Gives the worker the announced steps together with this one. The self-check runs each twice.
static void batch_announced(struct ranks *ranks, struct origin first) {
  struct pool *pool = &ranks->pool;
  struct runner *runner = pool->runners;
  if (pool->announced_count < 2 || ranks->journal.is_reading || !pool_likes_batches(pool, runner) ||
      !origin_equals(first, (struct origin){pool->announced->local, pool->announced->reply}) ||
      pool_has_batched(runner, first) || lacks(runner, first.local))
    return;
  for (size_t i = 0; i < pool->announced_count && i < PREFETCHED; i++) {
    struct origin from = {pool->announced[i].local, pool->announced[i].reply};
    if (sharing_applies(&ranks->sharing, from.local) || is_known(ranks, from) || pool_has_batched(runner, from))
      continue;
    expand_reply(ranks, from);
    pool_batch(pool, runner, from);
    if (pool->launch->self_check && !ranks->attempt) pool_batch(pool, runner, from);
  }
}

static struct step run_new_step(struct ranks *ranks, struct step_request request, struct origin from) {
  struct step step;
  batch_announced(ranks, from);
  if (!recall(ranks, from, &step)) step = obtain(ranks, request.rank, from);
  if (sharing_is_anonymous(&ranks->sharing, step.next)) cache_add(&ranks->cache, common_origin(ranks, request), step);
  return step;
}

static struct step take_new_step(struct ranks *ranks, struct step_request request, struct origin from) {
  struct step step = find_shared(ranks, request);
  ranks->steps_cached += step.effects != 0;
  if (!step.effects) step = run_new_step(ranks, request, from);
  if (ranks->attempt == ATTEMPT_CUT) return (struct step){0};
  // A step that was cut short isn't the real one. It ends its rank.
  bool is_real =
      !ranks->pool.watch->reason || !record_ends_rank(record_kind(ranks->store, ranks_call(ranks, step.next)));
  if (is_real) cache_add(&ranks->cache, from, step);
  if (is_real && ranks->notes_new_steps) array_push(&ranks->new_steps, from);
  ranks->tally.steps++;
  struct word_list effects = ranks_effects(ranks, step);
  for (size_t i = 0; ranks->on_text && !ranks->attempt && i < effects.count; i++) {
    uint32_t record = effect_record(effects.items[i]);
    if (record_kind(ranks->store, record) == RECORD_TEXT) ranks->on_text(ranks->context, request.rank, record);
  }
  return step;
}

uint32_t ranks_reply(struct ranks *ranks, const struct reply *reply) {
  return intern_add_words(&ranks->replies, reply->words.items, reply->words.count);
}

struct word_list ranks_reply_words(const struct ranks *ranks, uint32_t reply) {
  return intern_words(&ranks->replies, reply);
}

struct step ranks_boot(const struct ranks *ranks) {
  return ranks->boot;
}

uint32_t ranks_call(const struct ranks *ranks, uint32_t local) {
  return cache_call(&ranks->cache, local);
}

const uint32_t *ranks_local_hash(const struct ranks *ranks, uint32_t local) {
  return tuples_get(&ranks->cache.keys, local);
}

struct word_list ranks_effects(const struct ranks *ranks, struct step step) {
  return intern_words(&ranks->effects, step.effects);
}

struct step ranks_step(struct ranks *ranks, struct step_request request) {
  struct origin from = ranks_origin(ranks, request);
  struct step step = cache_find(&ranks->cache, from);
  ranks->steps_cached += step.effects != 0;
  if (!step.effects) step = take_new_step(ranks, request, from);
  if (step.next < ranks->is_unmet.count && ranks->is_unmet.items[step.next]) {
    ranks->is_unmet.items[step.next] = false;
    ranks->unmet--;
  }
  return step;
}

void ranks_note_unmet(struct ranks *ranks, size_t first) {
  array_extend(&ranks->is_unmet, ranks->cache.locals.count);
  for (size_t local = first; local < ranks->cache.locals.count; local++, ranks->unmet++)
    ranks->is_unmet.items[local] = true;
}

void ranks_count_cached(struct ranks *ranks) {
  ranks->steps_cached++;
}

struct step ranks_attempt_step(struct ranks *ranks, struct step_request request) {
  ranks->attempt = ATTEMPTS;
  struct step step = ranks_step(ranks, request);
  ranks->attempt = NO_ATTEMPT;
  return step;
}

struct step ranks_step_again(struct ranks *ranks, struct step_request request) {
  return obtain(ranks, request.rank, ranks_origin(ranks, request));
}

// Has the step's worker start on it, if that is idle and has the state.
static void prefetch(struct ranks *ranks, struct step_request request) {
  struct runner *runner = runner_for(ranks, (unsigned)request.rank, request.local);
  struct origin from = ranks_origin(ranks, request);
  if (runner->busy || is_known(ranks, from) || pool_snapshot(runner, from.local) == NO_SNAPSHOT ||
      find_shared(ranks, request).effects)
    return;
  expand_reply(ranks, from);
  pool_begin(&ranks->pool, runner, from, 0);
}

void ranks_announce(struct ranks *ranks, const struct step_request *requests, size_t count) {
  struct pool *pool = &ranks->pool;
  pool->announced = requests;
  pool->announced_count = count;
  if (!count) ranks->longest_work = 0;
  if (!count && pool->runners->batch.count && !pool_drop_batch(pool, pool->runners)) pool_discard(pool, pool->runners);
  if (!count || requests[0].rank == requests[count - 1].rank) return; // they may be attempts, which need a limit
  for (size_t i = 0; ranks_are_parallel(ranks) && i < count && i < PREFETCHED; i++) prefetch(ranks, requests[i]);
}

void ranks_keep(struct ranks *ranks, uint32_t local) {
  for (int i = 0; i < ranks->pool.count; i++) snapshots_keep(&ranks->pool.runners[i].snapshots, local);
}

void ranks_refresh_places(struct ranks *ranks) {
  for (int i = 0; i < ranks->pool.count; i++)
    if (ranks->pool.runners[i].booted) places_refresh(ranks->places, worker_pid(ranks->pool.runners[i].worker));
}

static void refresh_places(void *ranks) {
  ranks_refresh_places(ranks);
}

void ranks_begin_findings(struct ranks *ranks, struct finding_policy policy, struct findings *findings) {
  findings_init(findings, policy, ranks->store, ranks->places);
  findings->refresh_places = refresh_places;
  findings->context = ranks;
}
