#include "protocol/names.h"

struct name names_field(struct store *store, uint32_t field) {
  return name_memoised(&store->field_names, field,
                       name_of_bytes(store_field(store, field).bytes, store_field(store, field).size));
}

struct name names_site(struct store *store, uint32_t site) {
  const uint32_t *fields = tuples_get(&store->sites, site);
  return name_memoised(&store->site_names, site, NAME_OF(names_field(store, fields[0]), names_field(store, fields[1])));
}

static struct name name_record(struct store *store, uint32_t record) {
  if (!record) return name_of_list(NULL, 0);
  name_list names = {0};
  array_reserve(&names, RECORD_HEADER_WORDS + record_field_count(store, record));
  array_push(&names, name_of_number(record_kind(store, record)));
  array_push(&names, names_site(store, record_site(store, record)));
  for (size_t i = 0; i < record_field_count(store, record); i++)
    array_push(&names, names_field(store, record_field(store, record, i)));
  struct name name = name_of_list(names.items, names.count);
  free(names.items);
  return name;
}

struct name names_record(struct store *store, uint32_t record) {
  return name_memoised(&store->record_names, record, name_record(store, record));
}
