#include "ranks/comparison.h"

#include "protocol/channel.h"

enum { WAIT_MILLISECONDS = 100, MOST_WAITS = 50 };

struct version {
  uint8_t *records;
  ARRAY(struct bytes) fields;
};

static bool describe(struct runner *runner, uint32_t local, uint32_t other, struct version *side) {
  worker_begin_comparison(runner->worker, pool_snapshot(runner, local), pool_snapshot(runner, other));
  struct step_result result;
  enum worker_status status = WORKER_BUSY;
  for (int waits = 0; status == WORKER_BUSY && waits < MOST_WAITS; waits++)
    status = worker_finish(runner->worker, WAIT_MILLISECONDS, &result);
  runner->busy = status != WORKER_DONE;
  if (runner->busy) return false;
  side->records = memcpy(alloc_zeroed(result.size, 1), result.records, result.size);
  const uint8_t *at = side->records + sizeof(struct record_frame);
  for (uint32_t i = 0; i < ((const struct record_frame *)side->records)->fields; i++)
    array_push(&side->fields, decode_field(&at));
  assert(side->fields.count >= DIFFERENCE_BLOCKS);
  return true;
}

static void tell(struct ranks *ranks, const struct runner *runner, const struct version *sides,
                 struct difference_visitor visitor) {
  const struct bytes *one = sides[0].fields.items, *other = sides[1].fields.items;
  if (memcmp(one[DIFFERENCE_CLOCK].bytes, other[DIFFERENCE_CLOCK].bytes, sizeof(uint64_t)) != 0)
    visitor.on_clock(visitor.context);
  variables_compare(ranks->decoder.variables, one, other, worker_pid(runner->worker), visitor.on_variable,
                    visitor.context);
  for (size_t i = DIFFERENCE_BLOCKS; i < sides[0].fields.count; i++)
    visitor.on_block(visitor.context, intern_add(&ranks->store->fields, one[i].bytes, one[i].size));
}

bool comparison_run(struct ranks *ranks, uint32_t one, uint32_t other, struct difference_visitor visitor) {
  struct runner *runner = ranks->pool.runners, *end = runner + ranks->pool.count;
  while (runner < end &&
         (runner->busy || pool_snapshot(runner, one) == NO_SNAPSHOT || pool_snapshot(runner, other) == NO_SNAPSHOT))
    runner++;
  struct version sides[2] = {0};
  bool has_both = runner < end && describe(runner, one, other, &sides[0]) && describe(runner, other, one, &sides[1]);
  if (has_both) tell(ranks, runner, sides, visitor);
  for (size_t i = 0; i < 2; i++) {
    free(sides[i].records);
    free(sides[i].fields.items);
  }
  return has_both;
}
