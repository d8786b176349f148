// An explorer's own edges, twins and variants, as a checkpoint holds them. They have all been compared, so whoever
// inherits them watches the twins only once all inherited edges have been exchanged.
#ifndef AISLINN_MODEL_TWINS_BEQUEST_H
#define AISLINN_MODEL_TWINS_BEQUEST_H

#include "model/twins/exchange.h"

// The cursor is the exchange's. No letter may be under way.
void bequest_pack(const struct cursor *cursor, struct exchange *exchange, struct packer *packer);
void bequest_unpack(const struct cursor *cursor, struct exchange *exchange, struct unpacker *unpacker);
void bequest_watch(const struct cursor *cursor);

#endif
