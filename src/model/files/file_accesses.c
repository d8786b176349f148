#include "model/files/file_accesses.h"

#include "model/files/file_handles.h"
#include "model/files/file_uses.h"
#include "model/order/open_uses.h"
#include "model/state/groups.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"

void file_accesses_issue(struct cursor *cursor, struct effect access) {
  uint32_t slot = io_head(cursor, access.record)->slot;
  cursor->features |= HAS_FILE_ACCESSES;
  if (slot == NO_SLOT) {
    file_handles_sync(cursor, access);
    return;
  }
  state_post(cursor, access, REQUEST_FILE, slot);
  struct rank_state *state = change(cursor, access.rank);
  deque_push(&state->file_accesses, {access.record, state->clock, access.event, access.number});
}

size_t file_accesses_find(const struct cursor *cursor, int rank, const struct request *request) {
  const file_access_list *accesses = &view(cursor, rank)->file_accesses;
  size_t index = 0;
  while (index < accesses->count && accesses->items[index].record != request->record) index++;
  assert(index < accesses->count);
  return index;
}

void file_accesses_offer(const struct cursor *cursor, int rank, struct choices *choices) {
  for (uint32_t i = 0; i < view(cursor, rank)->file_accesses.count; i++)
    array_push(&choices->transitions, {TRANSITION_FILE, 0, rank, file_access_group(cursor, rank, i), .access = i});
}

static bool is_choice(const struct cursor *cursor, const struct file_access *access) {
  if (io_head(cursor, access->record)->action == IO_ADVANCE)
    return lessons_cover(cursor, LESSON_SHARED_POINTER, access->record);
  return lessons_cover(cursor, LESSON_CONTENDED, access->record) ||
         lessons_cover(cursor, LESSON_FIRST_COME, access->record);
}

static void perform(struct cursor *cursor, int rank, struct file_access access) {
  struct effect call = {rank, access.record, access.event, access.number};
  if (cursor->observer.trace && is_choice(cursor, &access)) file_uses_narrate(cursor, call, "access");
  words list = {0};
  array_extend(&list, FILE_ACCESS_FIELDS);
  const struct file_answer *answer = file_uses_perform(cursor, call, access.clock, &list);
  struct intern *fields = &cursor->store->fields;
  list.items[FILE_ACCESS_RESULT] =
      intern_add(fields, &(struct io_result){answer->reply.result}, sizeof(struct io_result));
  list.items[FILE_ACCESS_DATA] = intern_add(fields, answer->data.items, answer->data.count);
  change(cursor, rank);
  struct request *request = lookup_open_request(cursor, rank, access.record);
  request->complete = true;
  request->blocks = intern_add_words(&cursor->model->lists, list.items, list.count);
  free(list.items);
  wake_to_answer(cursor, rank);
}

// It stays in the list meanwhile, since facts are kept for its clock.
void file_accesses_take(struct cursor *cursor, int rank, size_t index) {
  file_access_list *accesses = &change(cursor, rank)->file_accesses;
  perform(cursor, rank, accesses->items[index]);
  deque_remove(accesses, index);
}

bool file_accesses_take_forced(struct cursor *cursor) {
  bool moved = false;
  for (int rank = 0; rank < cursor->size; rank++) {
    const file_access_list *accesses = &view(cursor, rank)->file_accesses;
    for (size_t i = 0; i < accesses->count && goes_on(cursor);) {
      if (is_choice(cursor, &accesses->items[i])) {
        i++;
        continue;
      }
      file_accesses_take(cursor, rank, i);
      watch_look(cursor->watch);
      moved = true;
    }
  }
  return moved;
}

void file_accesses_need_rivals(const struct cursor *cursor, struct closure *closure) {
  for (int rank = 0; rank < cursor->size; rank++) {
    need_rank(cursor, rank, closure);
    for (size_t i = 0; i < view(cursor, rank)->file_accesses.count; i++)
      need(closure, file_access_group(cursor, rank, i));
  }
}

void file_accesses_retire(struct cursor *cursor, int rank, const struct request *request) {
  assert(request->complete);
  struct word_list list = intern_words(&cursor->model->lists, request->blocks);
  struct word_list uses = {list.items + FILE_ACCESS_FIELDS, list.count - FILE_ACCESS_FIELDS};
  open_uses_end_with(cursor, rank, uses, request->record);
}

struct word_list file_accesses_fields(const struct cursor *cursor, const struct request *request) {
  return (struct word_list){intern_words(&cursor->model->lists, request->blocks).items, FILE_ACCESS_FIELDS};
}
