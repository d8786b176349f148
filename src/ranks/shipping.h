// Steps as they go from one explorer's cache into another's. A local state brings the steps that lead to it, so that
// any worker can rebuild it.
#ifndef AISLINN_RANKS_SHIPPING_H
#define AISLINN_RANKS_SHIPPING_H

#include "protocol/parcel.h"
#include "ranks/steps.h"

struct origin;

void shipping_pack_reply(const struct ranks *ranks, struct packer *packer, uint32_t reply);
uint32_t shipping_unpack_reply(struct ranks *ranks, struct unpacker *unpacker);

// Those of a step.
void shipping_pack_effects(const struct ranks *ranks, struct packer *packer, uint32_t effects);
uint32_t shipping_unpack_effects(struct ranks *ranks, struct unpacker *unpacker);

void shipping_pack_local(const struct ranks *ranks, struct packer *packer, uint32_t local);
uint32_t shipping_unpack_local(struct ranks *ranks, struct unpacker *unpacker);

// If the cache has it. One that has gone another way in the receiver stops its watch.
void shipping_pack_step(struct ranks *ranks, struct packer *packer, struct step_request request);
void shipping_pack_origin(const struct ranks *ranks, struct packer *packer, struct origin from);
void shipping_unpack_step(struct ranks *ranks, struct unpacker *unpacker);

#endif
