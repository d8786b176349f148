#include "mpi/standalone/record.h"

#include <stdlib.h>
#include <string.h>

#include "mpi/standalone/failure.h"
#include "support/invariant.h"

enum { ALIGNMENT = 8, FIRST_BYTES = 256, FIRST_FIELDS = 8 };

static size_t aligned(size_t offset) {
  return (offset + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

struct record *record_new(enum record_kind kind, const char *function) {
  struct record *record = failure_unless_allocated(malloc(sizeof *record));
  *record = (struct record){kind, function, .room = FIRST_BYTES, .field_room = FIRST_FIELDS};
  record->bytes = failure_unless_allocated(malloc(record->room));
  record->ends = failure_unless_allocated(malloc(record->field_room * sizeof *record->ends));
  return record;
}

void record_free(struct record *record) {
  if (!record) return;
  free(record->bytes);
  free(record->ends);
  free(record);
}

void record_add_field(struct record *record) {
  if (record->fields == record->field_room) {
    record->field_room *= 2;
    record->ends = failure_unless_allocated(reallocarray(record->ends, record->field_room, sizeof *record->ends));
  }
  record->ends[record->fields++] = record->size = aligned(record->size);
}

void record_append(struct record *record, const void *bytes, size_t size) {
  assert(record->fields && record->size <= record->room);
  if (size > record->room - record->size) {
    record->room = aligned(record->room + (size > record->room ? size + FIRST_BYTES : record->room));
    record->bytes = failure_unless_allocated(realloc(record->bytes, record->room));
  }
  if (size) memcpy(record->bytes + record->size, bytes, size);
  record->ends[record->fields - 1] = record->size += size;
}

struct guest_field record_field_at(const struct record *record, size_t index) {
  if (index >= record->fields) return (struct guest_field){"", 0};
  size_t start = index ? aligned(record->ends[index - 1]) : 0;
  return (struct guest_field){record->bytes + start, record->ends[index] - start};
}

void record_append_signature(struct record *record, struct signature signature) {
  record_append(record, &(uint64_t){signature.size}, sizeof(uint64_t));
  record_append(record, signature.bytes, signature.size);
}
