// Puts the explorers' nodes and edges together in the lead, for the cycles, the outputs and all else that needs the
// whole graph. The states' words stay where they are.
#ifndef AISLINN_EXPLORERS_STATES_WHOLE_H
#define AISLINN_EXPLORERS_STATES_WHOLE_H

#include "explorers/states/claims.h"
#include "explorers/states/judging.h"

// A node that a checkpoint has closed has no explorer. Its `state` is then the explorer that had it.
struct holder {
  uint32_t explorer, state;
};

typedef ARRAY(uint64_t) choice_counts; // by site

// For one stint. Its first nodes are the root, and those of a checkpoint.
struct whole {
  struct judging *judging;
  struct graph graph;
  ARRAY(struct holder) holders; // by node
  name_list names;              // likewise, if they were gathered for a checkpoint
  choice_counts choices;

  uint32_t inherited_nodes;
  size_t inherited_edges;
  choice_counts inherited_choices;

  words firsts;     // by registrar: the node of its first new name
  uint32_t awaited; // explorers
};

void whole_init(struct whole *whole, struct judging *judging);
void whole_free(struct whole *whole);

// Drops all but what it has inherited. `registered` has each explorer's count of new names.
void whole_await_parts(struct whole *whole, const words *registered);

// The two ends of TIDINGS_NODES, while no claim is open. For a checkpoint, it has the names, the ways to the states,
// and the states that are still to be expanded.
void whole_send_part(const struct claims *claims, bool is_for_checkpoint);
void whole_take_part(struct whole *whole, uint32_t from, struct unpacker *letter);

// Of one that was gathered for a checkpoint, to a new one.
void whole_bequeath(const struct whole *whole, struct packer *packer);
void whole_inherit(struct whole *whole, struct unpacker *unpacker);

#endif
