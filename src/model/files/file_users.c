#include "model/files/file_users.h"

#include "model/state/lessons.h"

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
  struct users before = *users;
  if (uses) users->any = with_user(users->any, rank);
  if (changes) users->changing = with_user(users->changing, rank);
  cursor->model->insights += users->any != before.any || users->changing != before.changing;
  if (users->any && users->changing && (users->any != users->changing || users->any == SEVERAL_USERS))
    lessons_learn(cursor, LESSON_SHARED_FILE);
}

void file_users_note(struct cursor *cursor, int rank, const struct file_use *use) {
  struct file_users *users = cursor->model->file_users;
  switch (use->kind) {
  case FILE_READS:
  case FILE_ENDS:
  case FILE_MEASURES:
  case FILE_ASKS_SIZE: note_user(cursor, rank, &users->of_nodes, use->object, true, false); return;
  case FILE_WRITES:
  case FILE_CUTS:
  case FILE_FILLS:
  case FILE_CHANGES_SIZE:
  case FILE_APPENDS: note_user(cursor, rank, &users->of_nodes, use->object, true, true); return;
  case FILE_FOLLOWS:
  case FILE_FINDS:
  case FILE_MISSES: note_user(cursor, rank, &users->of_names, use->start, true, false); return;
  case FILE_CREATES:
  case FILE_REPLACES:
    note_user(cursor, rank, &users->of_names, use->start, true, true);
    note_user(cursor, rank, &users->of_listings, use->object, false, true);
    return;
  case FILE_LISTS: note_user(cursor, rank, &users->of_listings, use->object, true, false); return;
  }
  UNREACHABLE();
}
