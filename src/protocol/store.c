#include "protocol/store.h"

void store_init(struct store *store) {
  *store = (struct store){0};
  intern_init(&store->fields);
  intern_let_spill(&store->fields);
  tuples_init(&store->sites, 2);
  tuples_add(&store->sites, (uint32_t[]){0, 0});
  intern_init(&store->records);
  intern_let_spill(&store->records);
  tuples_init(&store->message_sizes, 1);
}

void store_free(struct store *store) {
  intern_free(&store->fields);
  tuples_free(&store->sites);
  intern_free(&store->records);
  tuples_free(&store->message_sizes);
  free(store->field_names.items);
  free(store->site_names.items);
  free(store->record_names.items);
}

char *record_text(const struct store *store, uint32_t record, size_t index) {
  struct bytes field = record_bytes(store, record, index);
  return memcpy(alloc_zeroed(field.size + 1, 1), field.bytes, field.size);
}
