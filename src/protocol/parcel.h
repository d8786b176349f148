// What one explorer tells another, as words. Ids mean nothing there, so an interned thing goes with its content the
// first time, and after that by its number among those that the packer has sent. An unpacker must therefore read all
// that its packer has written, in order.
#ifndef AISLINN_PROTOCOL_PARCEL_H
#define AISLINN_PROTOCOL_PARCEL_H

#include "protocol/store.h"

enum packed {
  PACKED_FIELD,
  PACKED_SITE,
  PACKED_RECORD,
  PACKED_REPLY,
  PACKED_EFFECTS,
  PACKED_LOCAL,
  PACKED_FAMILY,
  PACKED_STATE,
  PACKED_NODE
};

struct packer {
  const struct store *store;
  words out;          // its owner takes these away
  struct tuples sent; // an enum packed, and an id
};

struct unpacker {
  struct store *store;
  const uint32_t *at, *end; // its owner sets these
  words ids;                // of what the packer has sent
};

void packer_init(struct packer *packer, const struct store *store);
void packer_free(struct packer *packer);
void unpacker_free(struct unpacker *unpacker);

static inline void pack_word(struct packer *packer, uint32_t word) {
  array_push(&packer->out, word);
}

static inline uint32_t unpack_word(struct unpacker *unpacker) {
  assert(unpacker->at < unpacker->end);
  return *unpacker->at++;
}

// What is unpacked lies in the parcel, and is aligned only to words.
void pack_bytes(struct packer *packer, struct bytes bytes);
struct bytes unpack_bytes(struct unpacker *unpacker);
void pack_words(struct packer *packer, const uint32_t *items, size_t count);
struct word_list unpack_words(struct unpacker *unpacker);
void pack_text(struct packer *packer, const char *text);
const char *unpack_text(struct unpacker *unpacker);

// For a variable that holds no id and no pointer.
#define pack_plain(packer, variable) pack_bytes(packer, (struct bytes){&(variable), sizeof(variable)})
#define unpack_plain(unpacker, variable) unpack_into(unpacker, &(variable), sizeof(variable))
void unpack_into(struct unpacker *unpacker, void *variable, size_t size);

// Say whether the thing was sent before. If not, its content follows, and then both ends note it.
bool pack_reference(struct packer *packer, enum packed kind, uint32_t id);
bool unpack_reference(struct unpacker *unpacker, uint32_t *id);
bool packer_has_sent(const struct packer *packer, enum packed kind, uint32_t id);
void packer_note(struct packer *packer, enum packed kind, uint32_t id);
uint32_t unpacker_note(struct unpacker *unpacker, uint32_t id); // returns it

void pack_field(struct packer *packer, uint32_t field);
uint32_t unpack_field(struct unpacker *unpacker);
void pack_site(struct packer *packer, uint32_t site);
uint32_t unpack_site(struct unpacker *unpacker);
void pack_record(struct packer *packer, uint32_t record);
uint32_t unpack_record(struct unpacker *unpacker);

#endif
