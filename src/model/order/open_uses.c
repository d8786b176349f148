#include "model/order/open_uses.h"

#include "model/order/nearby.h"
#include "model/order/order.h"
#include "model/order/use_names.h"

static int compare(const struct open_use *left, const struct open_use *right) {
  uint32_t ours[] = {left->use, left->until, left->peer, left->access, left->observer};
  uint32_t theirs[] = {right->use, right->until, right->peer, right->access, right->observer};
  for (size_t i = 0; i < sizeof ours / sizeof *ours; i++)
    if (ours[i] != theirs[i]) return ours[i] < theirs[i] ? -1 : 1;
  return 0;
}

void open_uses_add(struct cursor *cursor, int rank, struct open_use open) {
  open_use_list *list = &change(cursor, rank)->open_uses;
  if (open.until == UNTIL_OBSERVED) cursor->features |= HAS_OBSERVATIONS;
  nearby_note(cursor, open.use);
  size_t at = conflicts_first_open(cursor, rank, open.use + 1);
  while (at && compare(&list->items[at - 1], &open) > 0) at--;
  if (at && !compare(&list->items[at - 1], &open))
    list->items[at - 1].clock = order_join(cursor, list->items[at - 1].clock, open.clock);
  else
    deque_insert(list, at, open);
}

const struct open_use *open_uses_find(const struct cursor *cursor, int rank, uint32_t use, enum open_until until) {
  const open_use_list *list = &view(cursor, rank)->open_uses;
  for (size_t i = conflicts_first_open(cursor, rank, use); i < list->count && list->items[i].use == use; i++)
    if (list->items[i].until == until) return &list->items[i];
  return NULL;
}

bool open_uses_remove(struct cursor *cursor, int rank, uint32_t use, enum open_until until) {
  const struct open_use *open = open_uses_find(cursor, rank, use, until);
  if (!open) return false;
  open_use_list *list = &change(cursor, rank)->open_uses;
  deque_remove(list, (size_t)(open - list->items));
  return true;
}

void open_uses_pass(struct cursor *cursor, int rank, struct traced_use use) {
  order_add(cursor, rank, (struct fact){.kind = FACT_USE, .use = use.use, .event = use.event});
  nearby_note(cursor, use.use);
}

void open_uses_observe(struct cursor *cursor, int rank, uint32_t use, uint32_t observer) {
  cursor->features |= HAS_OBSERVATIONS;
  order_renew(cursor, rank, (struct fact){.kind = FACT_OBSERVED, .use = use, .observer = observer});
}

void open_uses_close(struct cursor *cursor, int rank, const struct open_use *open) {
  order_learn(cursor, rank, open->clock);
  if (open->until == UNTIL_OBSERVED)
    open_uses_observe(cursor, rank, open->use, open->observer);
  else
    open_uses_pass(cursor, rank, (struct traced_use){open->use, open->event});
}

// Those that it doesn't tell apart become the same fact.
static int compare_facts(const void *left, const void *right, void *model) {
  const struct open_use *one = left, *other = right;
  int order = use_names_compare(model, one->use, other->use);
  if (!order) order = (int)one->until - (int)other->until;
  if (!order) order = (int)one->peer - (int)other->peer;
  return order ? order : use_names_compare(model, one->observer, other->observer);
}

void open_uses_close_all(struct cursor *cursor, int rank, open_use_batch *batch) {
  if (batch->count > 1) qsort_r(batch->items, batch->count, sizeof *batch->items, compare_facts, cursor->model);
  array_each(open, batch) open_uses_close(cursor, rank, open);
  free(batch->items);
}

uint32_t open_uses_observer(struct cursor *cursor, uint32_t write, uint32_t reader) {
  return cursor->model->options.rules.edition != FIRST_EDITION && uses_without(cursor, write, reader) ? reader : 0;
}

static void take_ending(struct cursor *cursor, int rank, uint32_t use, uint32_t access, open_use_batch *batch) {
  open_use_list *list = &change(cursor, rank)->open_uses;
  for (size_t i = conflicts_first_open(cursor, rank, use); i < list->count && list->items[i].use == use;) {
    if (list->items[i].access != access) {
      i++;
      continue;
    }
    array_push(batch, list->items[i]);
    deque_remove(list, i);
  }
}

void open_uses_end_with(struct cursor *cursor, int rank, struct word_list uses, uint32_t access) {
  open_use_batch batch = {0};
  for (size_t i = 0; i < uses.count; i++) take_ending(cursor, rank, uses.items[i], access, &batch);
  open_uses_close_all(cursor, rank, &batch);
}

void open_uses_forget_observations(struct cursor *cursor, uint32_t use) {
  for (int rank = 0; cursor->features & HAS_OBSERVATIONS && rank < cursor->size; rank++) {
    for (size_t at = 0; (at = order_next(cursor, rank, (struct fact){.kind = FACT_OBSERVED, .use = use}, at)) != NONE;)
      order_drop(cursor, rank, at);
    const open_use_list *list = &view(cursor, rank)->open_uses;
    for (size_t i = conflicts_first_open(cursor, rank, use + 1); i-- && list->items[i].use == use;)
      if (list->items[i].until == UNTIL_OBSERVED) {
        open_use_list *own = &change(cursor, rank)->open_uses;
        deque_remove(own, i);
      }
  }
}

void open_uses_collect(struct cursor *cursor) {
  conflicts_drop_repeats(cursor);
  for (int rank = 0; cursor->features & HAS_OBSERVATIONS && rank < cursor->size; rank++) {
    const fact_list *facts = &view(cursor, rank)->facts;
    for (size_t i = 0; i < facts->count; i++)
      if (facts->items[i].kind == FACT_OBSERVED && !conflicts_concurrent(cursor, facts->items[i].use, 0).use)
        order_drop(cursor, rank, i);
  }
}
