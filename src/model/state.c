#include "model/state.h"

void state_init(struct model *model) {
  model->rank = alloc_zeroed((size_t)model->size, sizeof *model->rank);
  for (int rank = 0; rank < model->size; rank++)
    model->rank[rank].sent_to = alloc_zeroed(bits_words(model->size), sizeof(uint64_t));
  model->awake_to_match = alloc_zeroed(bits_words(model->size), sizeof(uint64_t));
  model->awake_to_answer = alloc_zeroed(bits_words(model->size), sizeof(uint64_t));
  intern_init(&model->parts);
  intern_init(&model->clocks);
  intern_init(&model->lists);
  images_init(&model->images);
}

void state_free(struct model *model) {
  for (int rank = 0; rank < model->size; rank++) {
    for (int list = 0; list < LISTS; list++) free(model->rank[rank].lists[list].items);
    free(model->rank[rank].sent_to);
  }
  free(model->rank);
  free(model->awake_to_match);
  free(model->awake_to_answer);
  intern_free(&model->parts);
  intern_free(&model->clocks);
  intern_free(&model->lists);
  images_free(&model->images);
  free(model->cut_polls.items);
  free(model->label.items);
  free(model->scratch.items);
  free(model->first_group.items);
  free(model->reply.words.items);
  free(model->departures.items);
}

void state_clear(struct model *model) {
  for (int rank = 0; rank < model->size; rank++) {
    struct rank_state *state = change(model, rank);
    state->local = state->clock = state->memory = state->event = 0;
    state->call = ranks_call(model->ranks, BOOT_LOCAL);
    for (int list = 0; list < LISTS; list++) state->lists[list].count = 0;
  }
  model->files = 0;
  model->halted = model->mismatch_pending = false;
  model->label.count = 0;
  wake_all(model);
}

void wake_all(struct model *model) {
  for (int rank = 0; rank < model->size; rank++) wake(model, rank);
}

void entries_insert(entries *list, size_t index, struct entry entry) {
  array_reserve(list, list->count + 1);
  memmove(list->items + index + 1, list->items + index, (list->count++ - index) * sizeof entry);
  list->items[index] = entry;
}

void entries_sweep(entries *list) {
  size_t kept = 0;
  array_each(entry, list) {
    if (entry->record) list->items[kept++] = *entry;
  }
  list->count = kept;
}

void state_halt(struct model *model) {
  model->halted = true;
  findings_end_schedule(model->findings);
}
