#include "model/twins/bequest.h"

#include "model/twins/comparing.h"
#include "model/twins/knowledge.h"
#include "ranks/shipping.h"

static void pack_twins(const struct model *model, struct exchange *exchange, struct packer *packer) {
  const struct tables *tables = &model->twins->tables;
  array_each(family, &tables->families) {
    for (uint32_t id = family->first_twin; id != END; id = tables->twins.items[id].next) {
      const struct twin *twin = &tables->twins.items[id];
      pack_word(packer, 1 + 2 * twin->laps + twin->only_spins);
      exchange_pack_family(exchange, packer, twin->family);
      shipping_pack_local(model->ranks, packer, twin->local);
      knowledge_pack_place(packer, twin->place);
    }
  }
  pack_word(packer, 0);
}

static void unpack_twins(const struct model *model, struct exchange *exchange, struct unpacker *unpacker) {
  for (uint32_t word; (word = unpack_word(unpacker));) {
    struct twin twin = {.laps = (word - 1) / 2, .only_spins = (word - 1) % 2};
    twin.family = exchange_unpack_family(exchange, unpacker);
    twin.local = shipping_unpack_local(model->ranks, unpacker);
    twin.place = knowledge_unpack_place(unpacker);
    exchange_want(exchange, twin.family);
    array_push(&model->twins->inherited, twin);
  }
}

static void pack_variants(const struct variants *variants, struct packer *packer) {
  pack_word(packer, (uint32_t)variants->all.count);
  array_each(variant, &variants->all) {
    pack_word(packer, (uint32_t)variant->rank);
    pack_field(packer, variant->of);
    pack_field(packer, variant->field);
    knowledge_pack_place(packer, variant->place);
  }
}

static void unpack_variants(struct twins *twins, struct unpacker *unpacker) {
  for (uint32_t left = unpack_word(unpacker); left; left--) {
    struct variant variant = {.rank = (int)unpack_word(unpacker)};
    variant.of = unpack_field(unpacker);
    variant.field = unpack_field(unpacker);
    variant.place = knowledge_unpack_place(unpacker);
    array_push(&twins->inherited_variants, variant);
  }
}

void bequest_pack(const struct cursor *cursor, struct exchange *exchange, struct packer *packer) {
  const struct model *model = cursor->model;
  exchange_pack_own_edges(exchange, packer);
  pack_twins(model, exchange, packer);
  pack_variants(&model->twins->tables.variants, packer);
  pack_word(packer, model->relies_on_tags != 0);
  if (model->relies_on_tags) pack_record(packer, model->relies_on_tags);
}

void bequest_unpack(const struct cursor *cursor, struct exchange *exchange, struct unpacker *unpacker) {
  exchange_unpack_own_edges(exchange, unpacker);
  unpack_twins(cursor->model, exchange, unpacker);
  unpack_variants(cursor->model->twins, unpacker);
  if (unpack_word(unpacker)) cursor->model->relies_on_tags = unpack_record(unpacker);
}

void bequest_watch(const struct cursor *cursor) {
  struct twins *twins = cursor->model->twins;
  array_each(twin, &twins->inherited) comparing_trust(twins, *twin);
  array_each(variant, &twins->inherited_variants) variants_trust(&twins->tables.variants, *variant);
  twins->inherited.count = twins->inherited_variants.count = 0;
}
