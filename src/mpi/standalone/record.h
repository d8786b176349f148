// A record of protocol/records.h, kept in the rank's own memory. A reply is built as one too, with a single field.
#ifndef AISLINN_MPI_STANDALONE_RECORD_H
#define AISLINN_MPI_STANDALONE_RECORD_H

#include "protocol/guest.h"
#include "protocol/signature.h"

struct record {
  enum record_kind kind;
  const char *function; // of the call that has emitted it
  char *bytes;
  size_t size, room;
  size_t *ends; // of the fields, each of which begins at a multiple of 8
  size_t fields, field_room;
};

// The new one is empty.
struct record *record_new(enum record_kind kind, const char *function);
void record_free(struct record *record);

void record_add_field(struct record *record);
void record_append(struct record *record, const void *bytes, size_t size);

// A field that was left off is empty.
struct guest_field record_field_at(const struct record *record, size_t index);

static inline const void *record_first(const struct record *record) {
  return record->bytes;
}

static inline struct signature record_signature(const struct record *record, size_t index) {
  struct guest_field field = record_field_at(record, index);
  return (struct signature){field.bytes, field.size};
}

// Appends a signature to the last field, as a completion carries it.
void record_append_signature(struct record *record, struct signature signature);

#endif
