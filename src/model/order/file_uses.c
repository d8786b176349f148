#include "model/order/file_uses.h"

#include "files/files.h"
#include "model/order/conflicts.h"
#include "model/order/nearby.h"
#include "model/order/order.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"

// Each is 1 + a rank, 0 for none, or SEVERAL_USERS.
struct users {
  uint32_t any, changing;
};

#define SEVERAL_USERS UINT32_MAX

typedef ARRAY(struct users) users_by_id;

struct file_users {
  users_by_id of_nodes, of_names, of_listings;
};

struct file_users *file_users_new(void) {
  return alloc_zeroed(1, sizeof(struct file_users));
}

void file_users_free(struct file_users *users) {
  free(users->of_nodes.items);
  free(users->of_names.items);
  free(users->of_listings.items);
  free(users);
}

static uint32_t with_user(uint32_t users, int rank) {
  return !users || users == (uint32_t)rank + 1 ? (uint32_t)rank + 1 : SEVERAL_USERS;
}

static void note_user(struct cursor *cursor, int rank, users_by_id *table, size_t id, bool uses, bool changes) {
  array_extend(table, id + 1);
  struct users *users = &table->items[id];
  if (uses) users->any = with_user(users->any, rank);
  if (changes) users->changing = with_user(users->changing, rank);
  if (users->any && users->changing && (users->any != users->changing || users->any == SEVERAL_USERS))
    lessons_learn(cursor, LESSON_SHARED_FILE);
}

static void note_users(struct cursor *cursor, int rank, const struct file_use *use) {
  struct file_users *users = cursor->model->file_users;
  bool changes = use->kind == FILE_CHANGES || use->kind == FILE_CREATES_IF_MISSING;
  switch (use->of) {
  case FILE_BYTES: note_user(cursor, rank, &users->of_nodes, use->object, true, changes); return;
  case FILE_NAME:
    note_user(cursor, rank, &users->of_names, use->start, true, changes);
    note_user(cursor, rank, &users->of_listings, use->object, false, changes);
    return;
  case FILE_LISTING: note_user(cursor, rank, &users->of_listings, use->object, true, false); return;
  }
  UNREACHABLE();
}

static enum use_mode mode_of(enum file_use_kind kind) {
  switch (kind) {
  case FILE_READS: return USE_READ;
  case FILE_CHANGES: return USE_WRITE;
  case FILE_CREATES_IF_MISSING: return USE_CREATE_IF_MISSING;
  case FILE_FINDS_CREATED: return USE_FIND_CREATED;
  }
  UNREACHABLE();
}

// The reason says what the rank does.
static void give_up(struct cursor *cursor, int rank, const char *reason) {
  state_give_up(cursor, alloc_format("rank %d %s", rank, reason), call_location(cursor, rank, "uses the file"));
}

static void report(struct cursor *cursor, const struct conflict *conflict) {
  const struct files *files = cursor->model->files;
  const struct use *use = use_of(cursor, conflict->later.use), *other = use_of(cursor, conflict->earlier.use);
  const char *path = use->space == SPACE_FOLDER ? files_name_path(files, (uint32_t)conflict->overlap.common.address)
                                                : files_node_path(files, use->object);
  bool is_first_reason = !cursor->findings->undecided;
  char *reason = alloc_format("and rank %d use the file '%s' in conflicting ways, and nothing orders the two: "
                              "synchronise them, or give each rank a file of its own",
                              other->origin, path);
  give_up(cursor, use->origin, reason);
  free(reason);
  if (is_first_reason)
    array_push(&cursor->findings->undecided_at, {other->origin, other->stack, 0, label("has used it")});
}

static bool can_absorb(const struct use *old, const struct use *use) {
  if (old->space != use->space || old->object != use->object || old->mode != use->mode) return false;
  if (use->space == SPACE_FOLDER) return old->first == use->first && old->end == use->end;
  return old->first <= use->end && use->first <= old->end;
}

// Nobody can tell apart the facts that nobody knows yet, so a run of reads or writes is one fact.
static bool widen_fact(struct cursor *cursor, const struct use *use) {
  const fact_list *facts = &view(cursor, use->origin)->facts;
  for (size_t i = facts->count, told = order_told(cursor, use->origin); i-- > told;) {
    if (facts->items[i].kind != FACT_USE) continue;
    const struct use *old = use_of(cursor, facts->items[i].use);
    if (!can_absorb(old, use)) continue;
    struct range both[] = {{old->first, old->end - old->first}, {use->first, use->end - use->first}};
    change(cursor, use->origin)->facts.items[i].use = uses_intern(cursor, *old, (struct range_list){both, 2});
    lookups_forget(cursor->lookups); // the fact has another key now
    return true;
  }
  return false;
}

static void check_and_record(struct cursor *cursor, int rank, const struct file_use *file_use) {
  struct use use = use_by(cursor, rank, view(cursor, rank)->call);
  use.space = file_use->of == FILE_BYTES ? SPACE_FILE : SPACE_FOLDER;
  use.object = file_use->object;
  use.mode = mode_of(file_use->kind);
  struct range range = {file_use->start, file_use->end - file_use->start};
  uint32_t id = uses_intern(cursor, use, (struct range_list){&range, 1});
  conflict_list conflicts = conflicts_find(cursor, (struct traced_use){.use = id}, view(cursor, rank)->clock);
  if (conflicts.count && !cursor->halted) report(cursor, conflicts.items);
  free(conflicts.items);
  if (widen_fact(cursor, use_of(cursor, id))) return;
  order_renew(cursor, rank, (struct fact){.kind = FACT_USE, .use = id});
  nearby_note(cursor, id);
}

void file_uses_answer(struct cursor *cursor, int rank) {
  const struct file_answer *answer =
      files_answer(cursor->model->files, &cursor->files, rank, view(cursor, rank)->call, cursor->watch);
  if (answer->refusal) give_up(cursor, rank, answer->refusal);
  array_each(use, &answer->uses) {
    note_users(cursor, rank, use);
    if (lessons_any(cursor, LESSON_SHARED_FILE) && use->start < use->end) check_and_record(cursor, rank, use);
  }
  reply_add(&cursor->reply, &answer->reply, sizeof answer->reply);
  reply_add_field(&cursor->reply, intern_add(&cursor->store->fields, answer->data.items, answer->data.count),
                  answer->data.count);
}
