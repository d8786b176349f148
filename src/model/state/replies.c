#include "model/state/replies.h"

#include "protocol/names.h"

struct name replies_name(const struct model *model, uint32_t reply) {
  struct word_list pieces = ranks_reply_words(model->ranks, reply);
  struct name name = {0};
  for (const uint32_t *piece = pieces.items; piece < pieces.items + pieces.count; piece += reply_piece_words(piece)) {
    if (piece[0] == REPLY_FIELD)
      name = NAME_OF(name, names_field(model->store, piece[1]), name_of_number(piece[2] | (uint64_t)piece[3] << 32));
    else
      name = NAME_OF(name, name_of_bytes(piece + 1, piece[0]));
  }
  return name;
}
