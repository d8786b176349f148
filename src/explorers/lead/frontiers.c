#include "explorers/lead/frontiers.h"

#include <inttypes.h>

#include "model/briefing.h"

struct head {
  uint64_t words; // with these
  struct model_options options;
  enum { OF_INPUTS, OF_FIRST_SEARCH, OF_LATER_SEARCH } kind;
};

enum { HEAD_WORDS = sizeof(struct head) / sizeof(uint32_t) };

// Moves `at` past it.
static bool next_head(const struct frontiers *frontiers, size_t *at, struct head *head) {
  if (*at == frontiers->stored.count) return false;
  assert(*at + HEAD_WORDS <= frontiers->stored.count);
  memcpy(head, frontiers->stored.items + *at, sizeof *head);
  *at += head->words;
  return true;
}

static void open_piece(const struct frontiers *frontiers, size_t end, const struct head *head,
                       struct unpacker *unpacker) {
  unpacker->end = frontiers->stored.items + end;
  unpacker->at = unpacker->end - head->words + HEAD_WORDS;
}

bool frontiers_are_stored(const struct frontiers *frontiers) {
  struct head head;
  for (size_t at = 0; next_head(frontiers, &at, &head);)
    if (head.kind != OF_INPUTS) return true;
  return false;
}

char *frontiers_take_inputs(const struct frontiers *frontiers, struct model *origin, struct watch *watch) {
  struct head head;
  for (size_t at = 0; next_head(frontiers, &at, &head);) {
    if (head.kind != OF_INPUTS) continue;
    struct unpacker inputs = {0};
    open_piece(frontiers, at, &head, &inputs);
    return briefing_inherit_inputs(origin, &inputs, watch);
  }
  return NULL;
}

bool frontiers_first_options(const struct frontiers *frontiers, struct model_options *options) {
  struct head head;
  for (size_t at = 0; next_head(frontiers, &at, &head);) {
    *options = head.options;
    if (head.kind == OF_FIRST_SEARCH) return true;
  }
  return false;
}

bool frontiers_find(const struct frontiers *frontiers, const struct model *model, struct unpacker *unpacker) {
  const struct model_options *own = model_options(model);
  struct head head;
  for (size_t at = 0; next_head(frontiers, &at, &head);) {
    if (head.kind == OF_INPUTS || memcmp(&head.options.rules, &own->rules, sizeof own->rules) != 0 ||
        head.options.cuts_spins != own->cuts_spins)
      continue;
    open_piece(frontiers, at, &head, unpacker);
    return true;
  }
  return false;
}

void frontiers_begin(struct packer *packer) {
  assert(!packer->out.count);
  array_extend(&packer->out, HEAD_WORDS);
}

static void save(const struct frontiers *frontiers, const char *name, struct head head, struct packer *packer) {
  head.words = packer->out.count;
  memcpy(packer->out.items, &head, sizeof head);
  frontiers->on_saved(frontiers->context, name,
                      (struct bytes){packer->out.items, packer->out.count * sizeof(uint32_t)});
}

void frontiers_save_inputs(struct frontiers *frontiers, const struct model *model) {
  if (!frontiers->on_saved || frontiers->inputs_saved == briefing_measure_inputs(model)) return;
  frontiers->inputs_saved = briefing_measure_inputs(model);
  struct packer packer;
  packer_init(&packer, NULL);
  frontiers_begin(&packer);
  briefing_bequeath_inputs(model, &packer);
  save(frontiers, "inputs", (struct head){.kind = OF_INPUTS}, &packer);
  packer_free(&packer);
}

void frontiers_save(struct frontiers *frontiers, const struct model *model, struct packer *packer,
                    struct bytes open_work) {
  struct head head = {0, *model_options(model), frontiers->is_past_first ? OF_LATER_SEARCH : OF_FIRST_SEARCH};
  head.options.input = (struct bytes){0};
  char *name = alloc_format("frontier-%" PRIu64, head.options.rules.nodes);
  frontiers_save_inputs(frontiers, model);
  save(frontiers, name, head, packer);
  free(name);
  name = alloc_format("open-work-%" PRIu64, head.options.rules.nodes);
  frontiers->on_saved(frontiers->context, name, open_work);
  free(name);
}
