#include "model/files/file_handles.h"

#include "files/answer.h"
#include "model/order/open_uses.h"

static size_t find(const struct cursor *cursor, int rank, uint64_t context) {
  const file_handle_list *handles = &view(cursor, rank)->file_handles;
  for (size_t i = handles->count; i--;)
    if (io_head(cursor, handles->items[i].record)->context == context) return i;
  return NONE;
}

static bool is_unsynced(const struct cursor *cursor, const struct open_use *open, uint64_t context) {
  return open->until == UNTIL_SYNC && use_of(cursor, open->use)->window == context;
}

void file_handles_sync(struct cursor *cursor, struct effect sync) {
  const struct io_head *head = io_head(cursor, sync.record);
  struct rank_state *state = change(cursor, sync.rank);
  open_uses_close_if(cursor, sync.rank, open, is_unsynced(cursor, open, head->context));
  size_t index = find(cursor, sync.rank, head->context);
  if (head->action == IO_CLOSE) {
    assert(index != NONE);
    deque_remove(&state->file_handles, index);
  } else if (index == NONE) {
    deque_push(&state->file_handles, {sync.record, state->clock, files_aliased_node(cursor->model->files, head->node)});
  } else {
    state->file_handles.items[index].clock = state->clock;
  }
}

uint32_t file_handles_clock(const struct cursor *cursor, int rank, uint64_t context, uint32_t otherwise) {
  size_t index = find(cursor, rank, context);
  return index == NONE ? otherwise : view(cursor, rank)->file_handles.items[index].clock;
}
