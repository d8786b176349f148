#include "ranks/snapshots.h"

#include "ranks/steps.h"

enum {
  SPENT_COUNT = 2048,
  SPENT_BYTES = 16 << 20, // spent snapshots stay only while all together take less
  FIRST_BUDGET = 128 << 20,
  FEW = 4096,               // so few snapshots are large and costly to rebuild: only the limit drops them
  DROPS_PER_STEP = 3,       // the worker reports the effect only with its next step
  STEP_OVERHEAD = 1000,     // in blocks
  WORK_PER_REVIEW = 1 << 27 // in blocks
};

void snapshots_init(struct snapshots *snapshots, uint64_t limit) {
  *snapshots = (struct snapshots){.limit = limit, .budget = limit < FIRST_BUDGET ? limit : FIRST_BUDGET};
}

void snapshots_free(struct snapshots *snapshots) {
  spill_free(&snapshots->holdings);
  free(snapshots->spent.locals.items);
  free(snapshots->live.locals.items);
}

static size_t queue_length(const struct queue *queue) {
  return queue->locals.count - queue->first;
}

static uint32_t queue_pop(struct queue *queue) {
  assert(queue_length(queue));
  uint32_t local = queue->locals.items[queue->first++];
  if (queue->first > queue_length(queue)) {
    memmove(queue->locals.items, queue->locals.items + queue->first, queue_length(queue) * sizeof local);
    queue->locals.count -= queue->first;
    queue->first = 0;
  }
  return local;
}

static struct holding *holding_of(struct snapshots *snapshots, uint32_t local) {
  spill_extend(&snapshots->holdings, (size_t)local + 1);
  return &snapshots->holdings.items[local];
}

uint32_t snapshots_find(struct snapshots *snapshots, uint32_t local) {
  struct holding *holding = holding_of(snapshots, local);
  holding->recent = true;
  return holding->held ? holding->snapshot : NO_SNAPSHOT;
}

void snapshots_add(struct snapshots *snapshots, struct worker *worker, uint32_t local, uint32_t snapshot) {
  struct holding *holding = holding_of(snapshots, local);
  assert(snapshot != NO_SNAPSHOT && local != BOOT_LOCAL);
  holding->recent = true;
  if (holding->held) {
    worker_release(worker, snapshot);
    return;
  }
  holding->snapshot = snapshot;
  holding->held = true;
  snapshots->count++;
  if (!holding->queued) array_push(&snapshots->live.locals, local);
  holding->queued = true;
}

void snapshots_keep(struct snapshots *snapshots, uint32_t local) {
  holding_of(snapshots, local)->kept = true;
}

void snapshots_spend(struct snapshots *snapshots, uint32_t local) {
  if (!holding_of(snapshots, local)->kept) array_push(&snapshots->spent.locals, local);
}

static void drop(struct snapshots *snapshots, struct worker *worker, struct holding *holding) {
  assert(holding->held && snapshots->count);
  worker_release(worker, holding->snapshot);
  holding->held = false;
  snapshots->count--;
}

static void drop_spent(struct snapshots *snapshots, struct worker *worker, uint32_t current) {
  uint32_t local = queue_pop(&snapshots->spent);
  struct holding *holding = holding_of(snapshots, local);
  if (holding->held && !holding->kept && local != current) drop(snapshots, worker, holding);
}

// Looks at the oldest in the queue. One that was used since its last turn gets another.
static bool visit_live(struct snapshots *snapshots, struct worker *worker, uint32_t current, bool may_drop) {
  uint32_t local = queue_pop(&snapshots->live);
  struct holding *holding = holding_of(snapshots, local);
  bool dropped = may_drop && holding->held && !holding->recent && local != current;
  if (dropped) drop(snapshots, worker, holding);
  if (may_drop) holding->recent = false;
  holding->queued = holding->held;
  if (holding->held) array_push(&snapshots->live.locals, local);
  return dropped;
}

static void review_budget(struct snapshots *snapshots, const struct step_result *step, bool repeated) {
  *(repeated ? &snapshots->repeated_work : &snapshots->new_work) += step->work + STEP_OVERHEAD;
  if (snapshots->new_work + snapshots->repeated_work < WORK_PER_REVIEW) return;
  if (snapshots->repeated_work > snapshots->new_work / 4 && step->memory > snapshots->budget / 4 * 3)
    snapshots->budget += snapshots->budget / 2;
  if (snapshots->budget > snapshots->limit) snapshots->budget = snapshots->limit;
  snapshots->new_work = snapshots->repeated_work = 0;
}

void snapshots_trim(struct snapshots *snapshots, struct worker *worker, const struct step_result *step, bool repeated,
                    uint32_t current) {
  review_budget(snapshots, step, repeated);
  while (queue_length(&snapshots->spent) > (step->memory > SPENT_BYTES ? 0 : SPENT_COUNT))
    drop_spent(snapshots, worker, current);
  while (queue_length(&snapshots->live) > 2 * snapshots->count + FEW) visit_live(snapshots, worker, current, false);
  if (step->memory <= (snapshots->count < FEW ? snapshots->limit : snapshots->budget)) return;
  for (int drops = 0; drops < DROPS_PER_STEP && snapshots->count > 1;)
    drops += visit_live(snapshots, worker, current, true);
}
