#include "ranks/shipping.h"

#include "ranks/ranks.h"

enum arrival { BY_BOOT, BY_STEP, BY_ANONYMOUS_STEP, BY_ENDING };

void shipping_pack_reply(const struct ranks *ranks, struct packer *packer, uint32_t reply) {
  if (pack_reference(packer, PACKED_REPLY, reply)) return;
  struct word_list pieces = ranks_reply_words(ranks, reply);
  pack_words(packer, pieces.items, pieces.count);
  for (size_t at = 0; at < pieces.count; at += reply_piece_words(pieces.items + at))
    if (pieces.items[at] == REPLY_FIELD) pack_field(packer, pieces.items[at + 1]);
  packer_note(packer, PACKED_REPLY, reply);
}

uint32_t shipping_unpack_reply(struct ranks *ranks, struct unpacker *unpacker) {
  uint32_t reply;
  if (unpack_reference(unpacker, &reply)) return reply;
  struct word_list sent = unpack_words(unpacker);
  uint32_t *pieces = memcpy(alloc_resize(NULL, sent.count, sizeof *pieces), sent.items, sent.count * sizeof *pieces);
  for (size_t at = 0; at < sent.count; at += reply_piece_words(pieces + at))
    if (pieces[at] == REPLY_FIELD) pieces[at + 1] = unpack_field(unpacker);
  reply = intern_add_words(&ranks->replies, pieces, sent.count);
  free(pieces);
  return unpacker_note(unpacker, reply);
}

void shipping_pack_effects(const struct ranks *ranks, struct packer *packer, uint32_t effects) {
  if (pack_reference(packer, PACKED_EFFECTS, effects)) return;
  struct word_list list = intern_words(&ranks->effects, effects);
  pack_word(packer, (uint32_t)list.count);
  for (size_t i = 0; i < list.count; i++) {
    pack_word(packer, list.items[i] - effect_record(list.items[i]));
    pack_record(packer, effect_record(list.items[i]));
  }
  packer_note(packer, PACKED_EFFECTS, effects);
}

uint32_t shipping_unpack_effects(struct ranks *ranks, struct unpacker *unpacker) {
  uint32_t effects;
  if (unpack_reference(unpacker, &effects)) return effects;
  size_t count = unpack_word(unpacker);
  uint32_t *items = alloc_resize(NULL, count, sizeof *items);
  for (size_t i = 0; i < count; i++) {
    items[i] = unpack_word(unpacker);
    items[i] |= unpack_record(unpacker);
  }
  effects = intern_add_words(&ranks->effects, items, count);
  free(items);
  return unpacker_note(unpacker, effects);
}

static void take_step(struct ranks *ranks, struct origin from, struct step step) {
  struct step known = cache_find(&ranks->cache, from);
  if (!known.effects)
    cache_add(&ranks->cache, from, step);
  else if (known.next != step.next || known.effects != step.effects)
    watch_stop(ranks->pool.watch, alloc_format("a rank is not deterministic: from the same state and with the same "
                                               "reply, it did something else in another explorer"));
}

static enum arrival arrival_of(const struct ranks *ranks, uint32_t local) {
  if (local == BOOT_LOCAL) return BY_BOOT;
  if (record_ends_rank(record_kind(ranks->store, ranks_call(ranks, local)))) return BY_ENDING;
  return sharing_is_anonymous(&ranks->sharing, local) ? BY_ANONYMOUS_STEP : BY_STEP;
}

static bool has_origin(enum arrival arrival) {
  return arrival == BY_STEP || arrival == BY_ANONYMOUS_STEP;
}

// Its origin has been sent.
static void introduce(const struct ranks *ranks, struct packer *packer, uint32_t local) {
  enum arrival arrival = arrival_of(ranks, local);
  pack_word(packer, arrival);
  if (arrival == BY_ENDING) pack_record(packer, ranks_call(ranks, local));
  if (has_origin(arrival)) {
    struct origin from = cache_origin(&ranks->cache, local);
    struct step step = cache_find(&ranks->cache, from);
    bool is_known = pack_reference(packer, PACKED_LOCAL, from.local);
    assert(is_known && step.effects && step.next == local);
    shipping_pack_reply(ranks, packer, from.reply);
    shipping_pack_effects(ranks, packer, step.effects);
    for (int i = 0; i < LOCAL_HASH_WORDS; i++) pack_word(packer, ranks_local_hash(ranks, local)[i]);
  }
  packer_note(packer, PACKED_LOCAL, local);
}

static uint32_t meet(struct ranks *ranks, struct unpacker *unpacker) {
  enum arrival arrival = unpack_word(unpacker);
  if (arrival == BY_BOOT) return BOOT_LOCAL;
  if (arrival == BY_ENDING) return cache_add_local(&ranks->cache, (struct origin){0}, NULL, unpack_record(unpacker));
  struct origin from;
  bool is_known = unpack_reference(unpacker, &from.local);
  assert(is_known);
  from.reply = shipping_unpack_reply(ranks, unpacker);
  struct step step = {.effects = shipping_unpack_effects(ranks, unpacker)};
  union {
    uint32_t words[LOCAL_HASH_WORDS];
    uint64_t halves[2];
  } hash;
  for (int i = 0; i < LOCAL_HASH_WORDS; i++) hash.words[i] = unpack_word(unpacker);
  struct word_list effects = ranks_effects(ranks, step);
  step.next = cache_add_local(&ranks->cache, from, hash.halves, effect_record(effects.items[effects.count - 1]));
  if (arrival == BY_ANONYMOUS_STEP) sharing_note_anonymous(&ranks->sharing, step.next);
  take_step(ranks, from, step);
  return step.next;
}

void shipping_pack_local(const struct ranks *ranks, struct packer *packer, uint32_t local) {
  if (pack_reference(packer, PACKED_LOCAL, local)) return;
  words path = {0};
  for (uint32_t at = local; !packer_has_sent(packer, PACKED_LOCAL, at); at = cache_origin(&ranks->cache, at).local) {
    array_push(&path, at);
    if (!has_origin(arrival_of(ranks, at))) break;
  }
  pack_word(packer, (uint32_t)path.count);
  while (path.count) introduce(ranks, packer, path.items[--path.count]);
  free(path.items);
}

uint32_t shipping_unpack_local(struct ranks *ranks, struct unpacker *unpacker) {
  uint32_t local = BOOT_LOCAL;
  if (unpack_reference(unpacker, &local)) return local;
  for (uint32_t left = unpack_word(unpacker); left; left--) local = unpacker_note(unpacker, meet(ranks, unpacker));
  return local;
}

void shipping_pack_step(struct ranks *ranks, struct packer *packer, struct step_request request) {
  shipping_pack_origin(ranks, packer, ranks_origin(ranks, request));
}

void shipping_pack_origin(const struct ranks *ranks, struct packer *packer, struct origin from) {
  struct step step = cache_find(&ranks->cache, from);
  pack_word(packer, step.effects != 0);
  if (!step.effects) return;
  shipping_pack_local(ranks, packer, from.local);
  shipping_pack_reply(ranks, packer, from.reply);
  shipping_pack_local(ranks, packer, step.next);
  shipping_pack_effects(ranks, packer, step.effects);
}

void shipping_unpack_step(struct ranks *ranks, struct unpacker *unpacker) {
  if (!unpack_word(unpacker)) return;
  struct origin from = {.local = shipping_unpack_local(ranks, unpacker)};
  from.reply = shipping_unpack_reply(ranks, unpacker);
  struct step step = {.next = shipping_unpack_local(ranks, unpacker)};
  step.effects = shipping_unpack_effects(ranks, unpacker);
  take_step(ranks, from, step);
}
