#include "model/windows/open_uses.h"

#include "model/order/order.h"

static int compare(const struct open_use *left, const struct open_use *right) {
  uint32_t ours[] = {left->use, left->until, left->peer, left->access};
  uint32_t theirs[] = {right->use, right->until, right->peer, right->access};
  for (size_t i = 0; i < sizeof ours / sizeof *ours; i++)
    if (ours[i] != theirs[i]) return ours[i] < theirs[i] ? -1 : 1;
  return 0;
}

void open_uses_add(struct cursor *cursor, int rank, struct open_use open) {
  open_use_list *list = &change(cursor, rank)->open_uses;
  if (open.until == UNTIL_OBSERVED) cursor->features |= HAS_OBSERVATIONS;
  conflicts_note_open(cursor, &open);
  size_t at = list->count;
  while (at && compare(&list->items[at - 1], &open) > 0) at--;
  if (at && !compare(&list->items[at - 1], &open))
    list->items[at - 1].clock = order_join(cursor, list->items[at - 1].clock, open.clock);
  else
    array_insert(list, at, open);
}

void open_uses_pass(struct cursor *cursor, int rank, struct traced_use use) {
  order_add(cursor, rank, (struct fact){.kind = FACT_USE, .use = use.use, .event = use.event});
}

void open_uses_close(struct cursor *cursor, int rank, const struct open_use *open) {
  order_learn(cursor, rank, open->clock);
  if (open->until != UNTIL_OBSERVED) {
    open_uses_pass(cursor, rank, (struct traced_use){open->use, open->event});
    return;
  }
  cursor->features |= HAS_OBSERVATIONS;
  order_renew(cursor, rank, (struct fact){.kind = FACT_OBSERVED, .use = open->use});
}

// Those of one use, or with 0 those of all uses that aren't marked as concurrent.
static void drop_observations(struct cursor *cursor, uint32_t use) {
  for (int rank = 0; rank < cursor->size; rank++) {
    const fact_list *facts = &view(cursor, rank)->facts;
    for (size_t i = 0; i < facts->count; i++) {
      const struct fact *fact = &facts->items[i];
      if (fact->kind == FACT_OBSERVED && (use ? fact->use == use : !conflicts_is_concurrent(cursor, fact->use)))
        order_drop(cursor, rank, i);
    }
  }
}

void open_uses_forget_observations(struct cursor *cursor, uint32_t use) {
  if (!(cursor->features & HAS_OBSERVATIONS)) return;
  drop_observations(cursor, use);
  for (int rank = 0; rank < cursor->size; rank++)
    state_remove_if(cursor, rank, open_uses, open, open->until == UNTIL_OBSERVED && open->use == use);
}

void open_uses_collect(struct cursor *cursor) {
  conflicts_drop_repeats(cursor);
  conflicts_mark_concurrent(cursor, 0);
  if (cursor->features & HAS_OBSERVATIONS) drop_observations(cursor, 0);
}
