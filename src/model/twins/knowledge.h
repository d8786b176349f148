// What twins have found out that outlasts a start of the search, as it goes to another explorer.
#ifndef AISLINN_MODEL_TWINS_KNOWLEDGE_H
#define AISLINN_MODEL_TWINS_KNOWLEDGE_H

#include "protocol/parcel.h"

struct twins;

// The receiver keeps the most that either has, and the measure rises with it.
size_t knowledge_measure(const struct twins *twins);
void knowledge_pack(const struct twins *twins, struct packer *packer);
void knowledge_unpack(struct twins *twins, struct unpacker *unpacker);

void knowledge_pack_place(struct packer *packer, uint32_t place);
uint32_t knowledge_unpack_place(struct unpacker *unpacker);

#endif
