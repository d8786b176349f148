// Finds uses of files that conflict, and that nothing orders. Their outcome would depend on timing, which isn't
// explored.
//
// Uses become facts only once some schedule has shown that one rank changes what another uses (LESSON_FILE). Programs
// that read common files and write their own pay nothing.
#include "model/files_call.h"

#include "model/lessons.h"
#include "model/order.h"

// A range of a node's bytes, or of the names in a folder, by their numbers.
struct use {
  uint32_t object;
  uint16_t in_folder, kind;
  uint64_t start, end;
};

static const struct use *use_of(const struct file_call *call, const struct entry *fact) {
  return fact->kind == FACT_FILE ? intern_get(&call->files->uses, fact->result).bytes : NULL;
}

static bool have_same_object(const struct use *left, const struct use *right) {
  return left->object == right->object && left->in_folder == right->in_folder;
}

static bool conflict(const struct use *left, const struct use *right) {
  if (!have_same_object(left, right) || left->end <= right->start || right->end <= left->start) return false;
  unsigned kinds = 1U << left->kind | 1U << right->kind;
  return kinds & 1U << USE_CHANGES || kinds == (1U << USE_READS | 1U << USE_CREATES_IF_MISSING);
}

const char *files_node_path(const struct file_call *call, uint32_t node) {
  return overlay_name(call->overlay, tuples_get(&call->overlay->nodes, node)[0])->path;
}

void files_give_up(struct file_call *call, char *reason) {
  struct model *model = call->model;
  if (!model->halted)
    findings_undecided(model->findings, alloc_format("rank %d %s", call->rank, reason),
                       call_location(model, call->rank, "uses the file"));
  free(reason);
  model->halted = true;
}

static void report(struct file_call *call, const struct use *use, int other, const struct entry *fact) {
  struct findings *findings = call->model->findings;
  bool first = !findings->undecided;
  uint32_t name = (uint32_t)(use->end == TO_THE_END ? use_of(call, fact)->start : use->start);
  const char *path = use->in_folder ? overlay_name(call->overlay, name)->path : files_node_path(call, use->object);
  files_give_up(call, alloc_format("and rank %d use the file '%s' in conflicting ways, and nothing orders the two: "
                                   "synchronise them, or give each rank a file of its own",
                                   other, path));
  struct location place = {other, site_stack(call->model->store, fact->record - 1), 0, label("has used it")};
  if (first) array_push(&findings->undecided_at, place);
}

static void check_others(struct file_call *call, const struct use *use) {
  const struct model *model = call->model;
  for (int other = 0; other < model->size && !model->halted; other++) {
    const entries *facts = view(model, other, FACTS);
    for (size_t i = order_known(model, model->rank[call->rank].clock, other); i < facts->count && !model->halted; i++) {
      const struct use *unknown = use_of(call, &facts->items[i]);
      if (other != call->rank && unknown && conflict(use, unknown)) report(call, use, other, &facts->items[i]);
    }
  }
}

// How many of the rank's facts another rank knows, or will learn from something that is under way.
static size_t facts_told(struct model *model, int owner) {
  size_t told = 0;
  for (int rank = 0; rank < model->size; rank++) {
    size_t known = rank == owner ? 0 : order_known(model, model->rank[rank].clock, owner);
    for (int list = 0; list < LISTS; list++) array_each(entry, &model->rank[rank].lists[list]) {
        size_t carried = order_known(model, entry->clock, owner);
        if (carried > known) known = carried;
      }
    if (known > told) told = known;
  }
  return told;
}

// Nobody can tell apart the facts that nobody knows yet, so a run of reads or writes is one fact.
static bool widen_fact(struct file_call *call, const struct use *use) {
  size_t told = facts_told(call->model, call->rank);
  for (size_t i = view(call->model, call->rank, FACTS)->count; i > told; i--) {
    const struct use *old = use_of(call, &view(call->model, call->rank, FACTS)->items[i - 1]);
    if (!old || !have_same_object(old, use) || old->kind != use->kind) continue;
    if (use->in_folder ? old->start != use->start || old->end != use->end
                       : old->end < use->start || use->end < old->start)
      continue;
    struct use wider = *use;
    if (old->start < wider.start) wider.start = old->start;
    if (old->end > wider.end) wider.end = old->end;
    edit(call->model, call->rank, FACTS)->items[i - 1].result = intern_add(&call->files->uses, &wider, sizeof wider);
    return true;
  }
  return false;
}

static void add(struct file_call *call, struct use use) {
  struct model *model = call->model;
  if (!lessons_any(model, LESSON_FILE) || use.start >= use.end) return;
  check_others(call, &use);
  if (widen_fact(call, &use)) return;
  order_renew(model, call->rank,
              (struct entry){.record = record_site(model->store, model->rank[call->rank].call) + 1,
                             .result = intern_add(&call->files->uses, &use, sizeof use),
                             .kind = FACT_FILE});
}

static uint32_t with_user(uint32_t users, int rank) {
  return !users || users == (uint32_t)rank + 1 ? (uint32_t)rank + 1 : SEVERAL_USERS;
}

static void learn_if_shared(struct file_call *call, uint32_t users, uint32_t changing) {
  if (users && changing && (users != changing || users == SEVERAL_USERS))
    lessons_learn(call->model, (struct lesson){.kind = LESSON_FILE});
}

static void note_user(struct file_call *call, struct file_users *users, bool uses, bool changes) {
  if (uses) users->any = with_user(users->any, call->rank);
  if (changes) users->changing = with_user(users->changing, call->rank);
  learn_if_shared(call, users->any, users->changing);
}

#define USERS(table, index) (array_extend(table, (size_t)(index) + 1), &(table)->items[index])

void files_use_bytes(struct file_call *call, uint32_t node, uint64_t start, uint64_t end, enum file_use_kind kind) {
  uint32_t mapper = overlay_get(call->overlay, node).mapper;
  if (mapper && mapper != (uint32_t)call->rank + 1)
    files_give_up(call, alloc_format("uses the file '%s' while rank %u has it mapped for writing: unmap it first",
                                     files_node_path(call, node), mapper - 1));
  note_user(call, USERS(&call->files->node_users, node), true, kind == USE_CHANGES);
  add(call, (struct use){node, false, kind, start, end});
}

void files_use_name(struct file_call *call, uint32_t name, enum file_use_kind kind) {
  uint32_t folder = overlay_name(call->overlay, name)->parent;
  bool changes = kind == USE_CHANGES || kind == USE_CREATES_IF_MISSING;
  note_user(call, USERS(&call->files->name_users, name), true, changes);
  note_user(call, USERS(&call->files->list_users, folder), false, changes);
  add(call, (struct use){folder, true, kind, name, (uint64_t)name + 1});
}

void files_use_list(struct file_call *call, uint32_t folder) {
  note_user(call, USERS(&call->files->list_users, folder), true, false);
  add(call, (struct use){folder, true, USE_READS, 0, TO_THE_END});
}
