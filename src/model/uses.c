#include "model/uses.h"

#include "model/conflicts.h"
#include "model/lessons.h"
#include "model/order.h"

static int compare_ranges(const void *left, const void *right) {
  uint64_t first = ((const struct range *)left)->address, second = ((const struct range *)right)->address;
  return (first > second) - (first < second);
}

static size_t merge_ranges(struct range *ranges, size_t count) {
  qsort(ranges, count, sizeof *ranges, compare_ranges);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    if (!ranges[i].size) continue;
    struct range *last = kept ? &ranges[kept - 1] : NULL;
    if (!last || last->address + last->size < ranges[i].address)
      ranges[kept++] = ranges[i];
    else if (last->address + last->size < ranges[i].address + ranges[i].size)
      last->size = ranges[i].address + ranges[i].size - last->address;
  }
  return kept;
}

uint32_t uses_intern(struct model *model, struct use use, struct range_list ranges) {
  array_reserve(&model->windows->ranges, ranges.count);
  struct range *merged = model->windows->ranges.items;
  if (ranges.count) memcpy(merged, ranges.items, ranges.count * sizeof *merged);
  size_t count = merge_ranges(merged, ranges.count);
  if (count) {
    use.first = merged[0].address;
    use.end = merged[count - 1].address + merged[count - 1].size;
    use.ranges = intern_add(&model->lists, merged, count * sizeof *merged);
  }
  return intern_add(&model->windows->uses, &use, sizeof use);
}

bool uses_overlap(const struct model *model, const struct use *left, const struct use *right, struct overlap *common) {
  if (left->target != right->target || left->first >= right->end || right->first >= left->end) return false;
  struct range_list ours = use_ranges(model, left), theirs = use_ranges(model, right);
  for (size_t i = 0, j = 0; i < ours.count && j < theirs.count;) {
    struct range both = range_intersection(ours.items[i], theirs.items[j]);
    if (both.size && common)
      *common = (struct overlap){both, 2 * both.address - ours.items[i].address - theirs.items[j].address};
    if (both.size) return true;
    ++*(ours.items[i].address < theirs.items[j].address ? &i : &j);
  }
  return false;
}

static struct rival rival_of(const struct model *model, uint32_t id, uint32_t event) {
  const struct use *use = use_of(model, id);
  return (struct rival){id, event, use->first, use->mode >= USE_SHARED_LOCK ? UINT64_MAX : use->end};
}

static void add_rival(struct model *model, const struct entry *entry) {
  struct windows *windows = model->windows;
  uint32_t *mark = &windows->marks.items[entry->record];
  if (*mark == windows->mark || *mark == windows->mark - 1) return;
  *mark = windows->mark;
  array_push(&windows->rivals, rival_of(model, entry->record, entry->event));
}

static void renew_marks(struct windows *windows) {
  if (windows->mark >= UINT32_MAX - 2) windows->marks.count = windows->mark = 0;
  windows->mark += 2;
  windows->rivals.count = 0;
  array_extend(&windows->marks, windows->uses.strings.count);
}

// Uses that the clock has seen get the mark less 1.
void uses_find_rivals(struct model *model, uint32_t clock) {
  struct windows *windows = model->windows;
  if (windows->rivals_hold && windows->rivals_clock == clock && !model->has_sights) return;
  renew_marks(windows);
  windows->rivals_clock = clock;
  windows->rivals_hold = windows->in_batch;
  for (int rank = 0; model->has_sights && rank < model->size; rank++) {
    const struct entry *facts = view(model, rank, FACTS)->items;
    for (size_t i = order_known(model, clock, rank); i--;)
      if (facts[i].kind == FACT_SEEN) windows->marks.items[facts[i].record] = windows->mark - 1;
  }
  for (int rank = 0; rank < model->size; rank++) {
    array_each(open, view(model, rank, OPEN_USES)) {
      if (open->kind != OPEN_SIGHT) add_rival(model, open);
    }
    const entries *facts = view(model, rank, FACTS);
    for (size_t i = order_known(model, clock, rank); i < facts->count; i++)
      if (facts->items[i].kind == FACT_USE) add_rival(model, &facts->items[i]);
  }
}

void uses_check(struct model *model, uint32_t use, uint32_t clock, uint32_t event) {
  uses_find_rivals(model, clock);
  struct rival own = rival_of(model, use, event);
  array_each(rival, &model->windows->rivals) {
    if (rival->first < own.end && own.first < rival->end &&
        use_of(model, rival->use)->target == use_of(model, use)->target)
      conflicts_judge(model, own, *rival);
  }
}

void uses_batch(struct model *model, bool begins) {
  model->windows->in_batch = begins;
  model->windows->rivals_hold = false;
}

void uses_note_contention(struct model *model, const struct use *use) {
  lessons_learn(model, lesson_of_stack(model, LESSON_CONTENDED, use->stack));
}

static int compare_open(const struct entry *left, const struct entry *right) {
  uint32_t ours[] = {left->record, left->kind, left->peer, left->result};
  uint32_t theirs[] = {right->record, right->kind, right->peer, right->result};
  for (size_t i = 0; i < sizeof ours / sizeof *ours; i++)
    if (ours[i] != theirs[i]) return ours[i] < theirs[i] ? -1 : 1;
  return 0;
}

void uses_open(struct model *model, int rank, struct entry open) {
  entries *list = edit(model, rank, OPEN_USES);
  model->has_sights |= open.kind == OPEN_SIGHT;
  if (model->windows->rivals_hold && open.kind != OPEN_SIGHT) add_rival(model, &open);
  size_t at = list->count;
  while (at && compare_open(&list->items[at - 1], &open) > 0) at--;
  if (at && !compare_open(&list->items[at - 1], &open))
    list->items[at - 1].clock = order_join(model, list->items[at - 1].clock, open.clock);
  else
    entries_insert(list, at, open);
}

void uses_pass(struct model *model, int rank, uint32_t use, uint32_t event) {
  order_add(model, rank, (struct entry){use, .kind = FACT_USE, .event = event});
}

void uses_close(struct model *model, int rank, struct entry *open) {
  order_learn(model, rank, open->clock);
  model->has_sights |= open->kind == OPEN_SIGHT;
  if (open->kind == OPEN_SIGHT)
    order_renew(model, rank, (struct entry){open->record, .kind = FACT_SEEN});
  else
    uses_pass(model, rank, open->record, open->event);
  open->record = 0;
}

// Those of one use, or with 0 those of all uses that aren't rivals.
static void drop_sights(struct model *model, uint32_t use) {
  for (int rank = 0; model->has_sights && rank < model->size; rank++) {
    const entries *facts = view(model, rank, FACTS);
    for (size_t i = 0; i < facts->count; i++) {
      const struct entry *fact = &facts->items[i];
      if (fact->kind == FACT_SEEN && (use ? fact->record == use : !uses_is_rival(model, fact->record)))
        order_drop(model, rank, i);
    }
  }
}

void uses_forget_sights(struct model *model, uint32_t use) {
  drop_sights(model, use);
  for (int rank = 0; model->has_sights && rank < model->size; rank++) {
    bool dropped = false;
    array_each(open, view(model, rank, OPEN_USES)) {
      if (open->kind != OPEN_SIGHT || open->record != use) continue;
      open->record = 0;
      dropped = true;
    }
    if (dropped) entries_sweep(edit(model, rank, OPEN_USES));
  }
}

// Whoever doesn't know that a use was over the first time doesn't know it of the second time either.
static void drop_repeats(struct model *model, int rank) {
  struct windows *windows = model->windows;
  const entries *facts = view(model, rank, FACTS);
  renew_marks(windows);
  for (size_t i = facts->count; i--;) {
    if (facts->items[i].kind != FACT_USE) continue;
    if (windows->marks.items[facts->items[i].record] == windows->mark) order_drop(model, rank, i);
    windows->marks.items[facts->items[i].record] = windows->mark;
  }
}

void uses_collect(struct model *model) {
  for (int rank = 0; rank < model->size; rank++) drop_repeats(model, rank);
  uses_find_rivals(model, 0);
  drop_sights(model, 0);
}
