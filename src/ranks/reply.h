// A reply as a short list of words, in which large data is only named. The step cache interns that list.
#ifndef AISLINN_RANKS_REPLY_H
#define AISLINN_RANKS_REPLY_H

#include <sys/uio.h>

#include "protocol/store.h"

// Each piece is a size and that many bytes, padded to words; or REPLY_FIELD, a field and the size of the part to take.
struct reply {
  words words;
};

#define REPLY_FIELD UINT32_MAX

typedef ARRAY(struct iovec) reply_pieces;

// Adds a copy of a few bytes. Returns the word at which they begin.
static inline size_t reply_add(struct reply *reply, const void *bytes, size_t size) {
  if (!size) return reply->words.count;
  assert(size < REPLY_FIELD);
  size_t count = 1 + (size + 3) / 4;
  array_reserve(&reply->words, reply->words.count + count);
  uint32_t *piece = reply->words.items + reply->words.count;
  piece[count - 1] = 0;
  piece[0] = (uint32_t)size;
  memcpy(piece + 1, bytes, size);
  reply->words.count += count;
  return reply->words.count - count + 1;
}

// Adds the first `size` bytes of a field.
static inline void reply_add_field(struct reply *reply, uint32_t field, uint64_t size) {
  if (!size) return;
  uint32_t piece[] = {REPLY_FIELD, field, (uint32_t)size, (uint32_t)(size >> 32)};
  array_reserve(&reply->words, reply->words.count + 4);
  memcpy(reply->words.items + reply->words.count, piece, sizeof piece);
  reply->words.count += 4;
}

static inline size_t reply_piece_words(const uint32_t *piece) {
  return *piece == REPLY_FIELD ? 4 : 1 + ((size_t)*piece + 3) / 4;
}

// Sets `pieces` to the bytes of the reply with these words.
void reply_expand(const struct store *store, struct word_list reply, reply_pieces *pieces);

#endif
