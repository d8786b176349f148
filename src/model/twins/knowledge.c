#include "model/twins/knowledge.h"

#include "model/twins/comparing.h"

void knowledge_pack_place(struct packer *packer, uint32_t place) {
  pack_field(packer, place / 2);
  pack_word(packer, place != families_place(place / 2, false));
}

uint32_t knowledge_unpack_place(struct unpacker *unpacker) {
  uint32_t stack = unpack_field(unpacker);
  return families_place(stack, unpack_word(unpacker));
}

size_t knowledge_measure(const struct twins *twins) {
  return twins->escalations + twins->needs_restart + twins->has_overflowed + twins->was_cut;
}

void knowledge_pack(const struct twins *twins, struct packer *packer) {
  pack_word(packer, twins->has_begun);
  pack_word(packer, twins->needs_restart);
  pack_word(packer, twins->has_overflowed);
  pack_word(packer, twins->was_cut);
  for (uint32_t place = 0; place < twins->likeness.count; place++) {
    if (!twins->likeness.items[place]) continue;
    pack_word(packer, twins->likeness.items[place]);
    knowledge_pack_place(packer, place);
  }
  pack_word(packer, LIKE_IN_CALL);
}

void knowledge_unpack(struct twins *twins, struct unpacker *unpacker) {
  twins->has_begun |= unpack_word(unpacker);
  twins->needs_restart |= unpack_word(unpacker);
  twins->has_overflowed |= unpack_word(unpacker);
  twins->was_cut |= unpack_word(unpacker);
  for (enum likeness likeness; (likeness = unpack_word(unpacker)) != LIKE_IN_CALL;) {
    uint32_t place = knowledge_unpack_place(unpacker);
    while (*families_likeness(twins, place) < likeness) comparing_ask_for_more(twins, place);
  }
}
