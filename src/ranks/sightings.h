// What an explorer finds out by running steps, besides their effects: loaded libraries, lines of scripts, bounds, the
// sizes of messages, and how long a step can take. Whoever gets its steps needs these first.
#ifndef AISLINN_RANKS_SIGHTINGS_H
#define AISLINN_RANKS_SIGHTINGS_H

#include "protocol/parcel.h"
#include "ranks/ranks.h"

// How many of each have been sent.
struct sightings {
  size_t modules, lines, bounds, sizes;
  uint64_t most_work;
};

bool sightings_are_new(const struct sightings *sent, const struct ranks *ranks);
void sightings_pack(struct sightings *sent, const struct ranks *ranks, struct packer *packer);

// If all of the receiver's had been sent, those that it gets count as sent too: all explorers get them.
void sightings_unpack(struct sightings *sent, struct ranks *ranks, struct unpacker *unpacker);

void sightings_pack_bound(struct packer *packer, struct bound bound);
struct bound sightings_unpack_bound(struct unpacker *unpacker);

#endif
