#include "model/twins/variants.h"

#include "model/messages/matching.h"

struct datum {
  ARRAY(struct variant) variants;
  ARRAY(struct variation) uses;
};

void variants_init(struct variants *variants) {
  *variants = (struct variants){0};
  tuples_init(&variants->data, 2);
  tuples_init(&variants->pairs, 2);
}

void variants_free(struct variants *variants) {
  array_each(datum, &variants->lists) {
    free(datum->variants.items);
    free(datum->uses.items);
  }
  free(variants->lists.items);
  free(variants->all.items);
  free(variants->due.items);
  tuples_free(&variants->data);
  tuples_free(&variants->pairs);
}

static uint32_t datum_of(struct variants *variants, int rank, uint32_t field) {
  uint32_t id = tuples_add(&variants->data, (uint32_t[]){(uint32_t)rank, field});
  array_extend(&variants->lists, (size_t)id + 1);
  return id;
}

// One for each piece that has the field.
static void vary(struct variants *variants, const struct cursor *cursor, struct variation use, uint32_t field,
                 struct variant variant) {
  struct word_list pieces = ranks_reply_words(cursor->model->ranks, use.reply);
  struct reply reply = {0};
  array_extend(&reply.words, pieces.count);
  for (size_t at = 0; at < pieces.count; at += reply_piece_words(pieces.items + at)) {
    if (pieces.items[at] != REPLY_FIELD || pieces.items[at + 1] != field) continue;
    memcpy(reply.words.items, pieces.items, pieces.count * sizeof(uint32_t));
    reply.words.items[at + 1] = variant.field;
    array_push(&variants->due, {use.rank, use.edge, ranks_reply(cursor->model->ranks, &reply), variant.place});
  }
  free(reply.words.items);
}

bool variants_trust(struct variants *variants, struct variant variant) {
  uint32_t id = datum_of(variants, variant.rank, variant.of);
  if (tuples_add(&variants->pairs, (uint32_t[]){id, variant.field}) < variants->all.count) return false;
  array_push(&variants->all, variant);
  array_push(&variants->lists.items[id].variants, variant);
  return true;
}

void variants_add(struct variants *variants, const struct cursor *cursor, uint32_t send, uint32_t other,
                  uint32_t place) {
  assert(send_size(cursor, send) == send_size(cursor, other));
  struct variant variant = {send_head(cursor, send)->destination, record_field(cursor->store, send, SEND_DATA),
                            record_field(cursor->store, other, SEND_DATA), place};
  if (variant.field == variant.of || !variants_trust(variants, variant)) return;
  uint32_t id = datum_of(variants, variant.rank, variant.of);
  array_each(use, &variants->lists.items[id].uses) vary(variants, cursor, *use, variant.of, variant);
}

void variants_note_reply(struct variants *variants, const struct cursor *cursor, struct variation use) {
  struct word_list pieces = ranks_reply_words(cursor->model->ranks, use.reply);
  for (size_t at = 0; at < pieces.count; at += reply_piece_words(pieces.items + at)) {
    if (pieces.items[at] != REPLY_FIELD) continue;
    uint32_t field = pieces.items[at + 1], id = datum_of(variants, use.rank, field);
    array_push(&variants->lists.items[id].uses, use);
    array_each(variant, &variants->lists.items[id].variants) vary(variants, cursor, use, field, *variant);
  }
}
