// The names (support/name.h) of what the store holds. Each is worked out when it is first asked for.
#ifndef AISLINN_PROTOCOL_NAMES_H
#define AISLINN_PROTOCOL_NAMES_H

#include "protocol/store.h"

struct name names_field(struct store *store, uint32_t field);
struct name names_site(struct store *store, uint32_t site);
struct name names_record(struct store *store, uint32_t record);

// An order that, unlike that of their ids, is the same in every explorer.
static inline int names_compare_records(struct store *store, uint32_t record, uint32_t other) {
  return record == other ? 0 : name_compare(names_record(store, record), names_record(store, other));
}

#endif
