// The explorer's copy of all that ranks have told it. Fields, sites and records are interned, so that everything else
// holds and compares small ids. Id 0 is the empty field, and no site or record.
#ifndef AISLINN_PROTOCOL_STORE_H
#define AISLINN_PROTOCOL_STORE_H

#include "protocol/functions.h"
#include "protocol/records.h"
#include "support/intern.h"
#include "support/name.h"
#include "support/tuples.h"

struct store {
  struct intern fields;
  struct tuples sites;         // stack field, call field
  struct intern records;       // kind, site, fields
  struct tuples message_sizes; // in bytes, of those below 4 GB

  name_list field_names, site_names, record_names; // see names.h
};

enum { RECORD_HEADER_WORDS = 2 };

void store_init(struct store *store);
void store_free(struct store *store);

static inline struct bytes store_field(const struct store *store, uint32_t field) {
  return intern_get(&store->fields, field);
}

static inline uint32_t site_stack(const struct store *store, uint32_t site) {
  return tuples_get(&store->sites, site)[0];
}

// NULL outside MPI calls.
static inline const struct call *site_call(const struct store *store, uint32_t site) {
  uint32_t field = tuples_get(&store->sites, site)[1];
  return field ? store_field(store, field).bytes : NULL;
}

static inline enum record_kind record_kind(const struct store *store, uint32_t record) {
  return intern_words(&store->records, record).items[0];
}

static inline uint32_t record_site(const struct store *store, uint32_t record) {
  return intern_words(&store->records, record).items[1];
}

static inline uint32_t record_stack(const struct store *store, uint32_t record) {
  return site_stack(store, record_site(store, record));
}

static inline size_t record_field_count(const struct store *store, uint32_t record) {
  return intern_words(&store->records, record).count - RECORD_HEADER_WORDS;
}

static inline uint32_t record_field(const struct store *store, uint32_t record, size_t index) {
  struct word_list list = intern_words(&store->records, record);
  return RECORD_HEADER_WORDS + index < list.count ? list.items[RECORD_HEADER_WORDS + index] : 0;
}

static inline struct bytes record_bytes(const struct store *store, uint32_t record, size_t index) {
  return store_field(store, record_field(store, record, index));
}

static inline struct word_list record_words(const struct store *store, uint32_t record, size_t index) {
  return intern_words(&store->fields, record_field(store, record, index));
}

static inline const void *record_head(const struct store *store, uint32_t record) {
  return store_field(store, intern_words(&store->records, record).items[RECORD_HEADER_WORDS]).bytes;
}

// A copy of a field as a string, which the caller frees.
char *record_text(const struct store *store, uint32_t record, size_t index);

// The first field of a RECORD_TEXT.
enum { STREAM_DROPPED, STREAM_OUT, STREAM_ERROR, STREAMS };

static inline const char *stream_name(size_t stream) {
  return stream == STREAM_OUT ? "stdout" : "stderr";
}

static inline bool record_ends_rank(enum record_kind kind) {
  return kind == RECORD_EXIT || kind == RECORD_DEAD || kind == RECORD_UNDECIDED;
}

#endif
