#include "ranks/reply.h"

void reply_expand(const struct store *store, struct word_list reply, reply_pieces *pieces) {
  pieces->count = 0;
  for (size_t at = 0; at < reply.count;) {
    const uint32_t *piece = reply.items + at;
    if (piece[0] == REPLY_FIELD) {
      array_push(pieces, {(void *)store_field(store, piece[1]).bytes, piece[2] | (size_t)piece[3] << 32});
      at += 4;
    } else {
      array_push(pieces, {(void *)(piece + 1), piece[0]});
      at += 1 + (piece[0] + 3) / 4;
    }
  }
}
