#include "explorers/frontiers.h"

struct head {
  uint64_t words; // with these
  struct model_options options;
  bool is_first;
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

bool frontiers_first_options(const struct frontiers *frontiers, struct model_options *options) {
  bool has = false;
  struct head head;
  for (size_t at = 0; next_head(frontiers, &at, &head); has |= head.is_first)
    if (head.is_first) *options = head.options;
  return has;
}

bool frontiers_find(const struct frontiers *frontiers, const struct model *model, struct unpacker *unpacker) {
  const struct model_options *own = model_options(model);
  struct head head;
  for (size_t at = 0; next_head(frontiers, &at, &head);) {
    if (memcmp(&head.options.rules, &own->rules, sizeof own->rules) != 0 || head.options.cuts_spins != own->cuts_spins)
      continue;
    unpacker->end = frontiers->stored.items + at;
    unpacker->at = unpacker->end - head.words + HEAD_WORDS;
    return true;
  }
  return false;
}

void frontiers_begin(struct packer *packer) {
  assert(!packer->out.count);
  array_extend(&packer->out, HEAD_WORDS);
}

void frontiers_save(const struct frontiers *frontiers, const struct model *model, struct packer *packer) {
  struct head head = {packer->out.count, *model_options(model), !frontiers->is_past_first};
  head.options.input = (struct bytes){0};
  memcpy(packer->out.items, &head, sizeof head);
  frontiers->on_saved(frontiers->context, head.options.rules.nodes,
                      (struct bytes){packer->out.items, packer->out.count * sizeof(uint32_t)});
}
