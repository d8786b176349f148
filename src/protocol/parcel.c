#include "protocol/parcel.h"

void packer_init(struct packer *packer, const struct store *store) {
  *packer = (struct packer){.store = store};
  tuples_init(&packer->sent, 2);
}

void packer_free(struct packer *packer) {
  free(packer->out.items);
  tuples_free(&packer->sent);
}

void unpacker_free(struct unpacker *unpacker) {
  free(unpacker->ids.items);
}

static size_t words_for(size_t size) {
  return (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

void pack_bytes(struct packer *packer, struct bytes bytes) {
  pack_word(packer, (uint32_t)bytes.size);
  pack_word(packer, (uint32_t)(bytes.size >> 32));
  if (!bytes.size) return;
  words *out = &packer->out;
  size_t end = out->count + words_for(bytes.size);
  array_reserve(out, end);
  out->items[end - 1] = 0;
  memcpy(out->items + out->count, bytes.bytes, bytes.size);
  out->count = end;
}

struct bytes unpack_bytes(struct unpacker *unpacker) {
  size_t size = unpack_word(unpacker);
  size |= (size_t)unpack_word(unpacker) << 32;
  assert(words_for(size) <= (size_t)(unpacker->end - unpacker->at));
  struct bytes bytes = {unpacker->at, size};
  unpacker->at += words_for(size);
  return bytes;
}

void pack_words(struct packer *packer, const uint32_t *items, size_t count) {
  pack_bytes(packer, (struct bytes){items, count * sizeof *items});
}

struct word_list unpack_words(struct unpacker *unpacker) {
  struct bytes bytes = unpack_bytes(unpacker);
  return (struct word_list){bytes.bytes, bytes.size / sizeof(uint32_t)};
}

void pack_text(struct packer *packer, const char *text) {
  pack_bytes(packer, (struct bytes){text, strlen(text) + 1});
}

const char *unpack_text(struct unpacker *unpacker) {
  return unpack_bytes(unpacker).bytes;
}

void unpack_into(struct unpacker *unpacker, void *variable, size_t size) {
  struct bytes bytes = unpack_bytes(unpacker);
  assert(bytes.size == size);
  memcpy(variable, bytes.bytes, size);
}

bool pack_reference(struct packer *packer, enum packed kind, uint32_t id) {
  uint32_t number = tuples_find(&packer->sent, (uint32_t[]){kind, id});
  pack_word(packer, number);
  return number != NO_TUPLE;
}

bool unpack_reference(struct unpacker *unpacker, uint32_t *id) {
  uint32_t number = unpack_word(unpacker);
  if (number == NO_TUPLE) return false;
  assert(number < unpacker->ids.count);
  *id = unpacker->ids.items[number];
  return true;
}

bool packer_has_sent(const struct packer *packer, enum packed kind, uint32_t id) {
  return tuples_find(&packer->sent, (uint32_t[]){kind, id}) != NO_TUPLE;
}

void packer_note(struct packer *packer, enum packed kind, uint32_t id) {
  size_t count = packer->sent.count;
  uint32_t number = tuples_add(&packer->sent, (uint32_t[]){kind, id});
  assert(number == count);
}

uint32_t unpacker_note(struct unpacker *unpacker, uint32_t id) {
  array_push(&unpacker->ids, id);
  return id;
}

void pack_field(struct packer *packer, uint32_t field) {
  if (pack_reference(packer, PACKED_FIELD, field)) return;
  pack_bytes(packer, store_field(packer->store, field));
  packer_note(packer, PACKED_FIELD, field);
}

uint32_t unpack_field(struct unpacker *unpacker) {
  uint32_t field;
  if (unpack_reference(unpacker, &field)) return field;
  struct bytes bytes = unpack_bytes(unpacker);
  return unpacker_note(unpacker, intern_add(&unpacker->store->fields, bytes.bytes, bytes.size));
}

void pack_site(struct packer *packer, uint32_t site) {
  if (pack_reference(packer, PACKED_SITE, site)) return;
  for (size_t i = 0; i < packer->store->sites.width; i++)
    pack_field(packer, tuples_get(&packer->store->sites, site)[i]);
  packer_note(packer, PACKED_SITE, site);
}

uint32_t unpack_site(struct unpacker *unpacker) {
  uint32_t site;
  if (unpack_reference(unpacker, &site)) return site;
  uint32_t stack = unpack_field(unpacker), call = unpack_field(unpacker);
  return unpacker_note(unpacker, tuples_add(&unpacker->store->sites, (uint32_t[]){stack, call}));
}

void pack_record(struct packer *packer, uint32_t record) {
  const struct store *store = packer->store;
  if (pack_reference(packer, PACKED_RECORD, record)) return;
  pack_word(packer, (uint32_t)record_field_count(store, record));
  pack_word(packer, record_kind(store, record));
  pack_site(packer, record_site(store, record));
  for (size_t i = 0; i < record_field_count(store, record); i++) pack_field(packer, record_field(store, record, i));
  packer_note(packer, PACKED_RECORD, record);
}

uint32_t unpack_record(struct unpacker *unpacker) {
  uint32_t record;
  if (unpack_reference(unpacker, &record)) return record;
  size_t count = RECORD_HEADER_WORDS + unpack_word(unpacker);
  uint32_t *items = alloc_resize(NULL, count, sizeof *items);
  items[0] = unpack_word(unpacker);
  items[1] = unpack_site(unpacker);
  for (size_t i = RECORD_HEADER_WORDS; i < count; i++) items[i] = unpack_field(unpacker);
  record = intern_add_words(&unpacker->store->records, items, count);
  free(items);
  return unpacker_note(unpacker, record);
}
