// Twins in a divided search. A state that one explorer has reached with a twin may be expanded by another. So once an
// explorer has a twin in a family, it gets all edges that any other adds to that family, and runs them on its own
// twins. When nothing is under way any more, each twin has been compared on each step, as in a search by one.
//
// An edge brings its step and the family that it leads to. So explorers mostly agree on which state stands for which,
// and don't run each other's steps again.
#ifndef AISLINN_MODEL_TWINS_EXCHANGE_H
#define AISLINN_MODEL_TWINS_EXCHANGE_H

#include "model/state/state.h"
#include "protocol/parcel.h"

// The cursor is any of a model that won't start again, and must outlive it.
struct exchange *exchange_new(const struct cursor *cursor);
void exchange_free(struct exchange *exchange);

// Asks for the edges of all families, for the sake of their steps.
void exchange_want_all(struct exchange *exchange);

// What is packed must reach all other explorers.
bool exchange_has_news(struct exchange *exchange);
void exchange_pack(struct exchange *exchange, struct packer *packer);
void exchange_unpack(struct exchange *exchange, struct unpacker *unpacker);

// Explorers that have added one step at the same time may have guessed different ends for it. Each keeps its own. But
// a move that another has made can be tried with the others: detours from 1 on count through them, and 0 takes none.
// Says whether the move since the last call had as many as that asked for.
bool exchange_detour(struct exchange *exchange, uint32_t detour);

// For bequest.h. The edges that are unpacked become this explorer's own.
void exchange_want(struct exchange *exchange, uint32_t family);
void exchange_pack_family(const struct exchange *exchange, struct packer *packer, uint32_t id);
uint32_t exchange_unpack_family(struct exchange *exchange, struct unpacker *unpacker);
void exchange_pack_own_edges(struct exchange *exchange, struct packer *packer);
void exchange_unpack_own_edges(struct exchange *exchange, struct unpacker *unpacker);

#endif
