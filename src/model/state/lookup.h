// Finds the entries of a list that have some key, in a time that doesn't grow with the list.
//
// A short list is scanned. For long ones the cursor keeps an index from keys to the entries' numbers, which nobody has
// to maintain: it catches up with the end of the list when it is asked, and passes over what has gone or lost its key.
// It is forgotten when entries get other numbers. Under --self-check both ways are taken, and compared.
#ifndef AISLINN_MODEL_STATE_LOOKUP_H
#define AISLINN_MODEL_STATE_LOOKUP_H

#include "model/state/state.h"

struct lookup_key {
  uint32_t words[4];
};

enum lookup_purpose {
  REQUESTS_BY_SLOT,
  REQUESTS_BY_RECORD,
  RECEIVES_BY_PATTERN,
  MESSAGES_BY_TAG,
  MESSAGES_BY_CONTEXT,
  MESSAGES_BY_RECORD,
  JOINS_BY_CONTEXT,
  JOINS_BY_RECORD,
  ACCESSES_BY_RECORD,
  FACTS_BY_SUBJECT,
};

// A rank's list, or one sender's messages in its inbox. Entries are added at the end, with rising numbers.
struct lookup {
  enum lookup_purpose purpose;
  int rank, sender;
  const void *entries;
  size_t count, size;
  size_t number_at; // the offset of an entry's number; NONE if entries are never removed, and so go by their index

  // False if the entry has no key. Then it never gets one again.
  bool (*key_of)(const struct cursor *cursor, const void *entry, struct lookup_key *key);
};

#define LOOKUP(purpose, rank, list, key_of)                                                                            \
  ((struct lookup){purpose, rank, NO_RANK, (list)->items, (list)->count, sizeof *(list)->items,                        \
                   offsetof(__typeof__(*(list)->items), number), key_of})

enum { LONG_LIST = 32 };

struct lookups *lookups_new(void);
void lookups_free(struct lookups *lookups);
void lookups_forget(struct lookups *lookups);

// How often they were forgotten, for others who keep an index.
uint32_t lookups_generation(const struct lookups *lookups);

bool lookups_have_been_paid(struct lookups *lookups, size_t count);

// Whether an index is to be asked in place of a scan of so many entries. A search that loads state after state would
// only build it again and again, so that is once the scans since it was last forgotten have cost as much.
static inline bool lookup_uses_index(const struct cursor *cursor, size_t count) {
  return cursor->model->options.self_check || (count >= LONG_LIST && lookups_have_been_paid(cursor->lookups, count));
}

static inline bool lookup_has_key(const struct cursor *cursor, const struct lookup *lookup, size_t index,
                                  struct lookup_key key) {
  struct lookup_key own;
  return lookup->key_of(cursor, (const char *)lookup->entries + index * lookup->size, &own) &&
         !memcmp(&own, &key, sizeof key);
}

static inline size_t lookup_scan(const struct cursor *cursor, const struct lookup *lookup, struct lookup_key key,
                                 size_t from) {
  for (size_t index = from; index < lookup->count; index++)
    if (lookup_has_key(cursor, lookup, index, key)) return index;
  return NONE;
}

size_t lookup_in_index(const struct cursor *cursor, const struct lookup *lookup, struct lookup_key key, size_t from);

// The first entry with the key from this index on, or NONE.
static inline size_t lookup_first(const struct cursor *cursor, struct lookup lookup, struct lookup_key key,
                                  size_t from) {
  return lookup_uses_index(cursor, lookup.count) ? lookup_in_index(cursor, &lookup, key, from)
                                                 : lookup_scan(cursor, &lookup, key, from);
}

size_t lookup_last(const struct cursor *cursor, struct lookup lookup, struct lookup_key key);

// These count among the entries with the key, from 0. Those must go in the order in which they came.
size_t lookup_nth(const struct cursor *cursor, struct lookup lookup, struct lookup_key key, size_t ordinal);
size_t lookup_ordinal(const struct cursor *cursor, struct lookup lookup, struct lookup_key key, size_t index);

// The rank's first incomplete request with this record, which must exist.
struct request *lookup_open_request(const struct cursor *cursor, int rank, uint32_t record);

// The first of the rank's requests in the slot that isn't freed, from this index on; or NONE.
size_t lookup_slot(const struct cursor *cursor, int rank, uint32_t slot, size_t from);

#endif
