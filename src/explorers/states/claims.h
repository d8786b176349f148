// Decides which explorer expands a state. Each state has a *registrar*, the explorer that its name points to. Whoever
// comes to a state that it lacks claims it there, and goes on with others. The first claim is granted; and each answer
// has the state's *number*, which is the same for all explorers.
#ifndef AISLINN_EXPLORERS_STATES_CLAIMS_H
#define AISLINN_EXPLORERS_STATES_CLAIMS_H

#include "explorers/post/post.h"
#include "model/briefing.h"
#include "model/naming.h"
#include "search/expansion.h"

// In the graph's edges: the target is a number, and no state of this graph.
#define EDGE_IS_NUMBERED (1U << 31)

// Claims to one registrar, whose answers come in their order.
struct docket {
  name_list unsent;
  words waiting; // for each a struct claim, and the state
  size_t first;
};

// A state that another explorer has, and to which more edges may lead soon.
struct denial {
  struct name name;
  uint32_t number; // or the root's, if the place is free
};

struct claims {
  struct post *post;
  struct expansion *expansion;
  struct exchange *exchange; // of its twins
  struct naming *naming;
  struct docket *dockets;   // by registrar
  struct denial *denials;   // a new one replaces whichever had its place
  struct tuples names;      // of the states that are registered here
  words inherited;          // the numbers of the first of those
  uint32_t first_number;    // of the others, which the registrars give out in turn
  words numbers;            // by state of the graph
  uint64_t open;            // claims without an answer
  uint64_t granted, denied; // the second leaves out repeats
  uint64_t held;            // states
};

void claims_init(struct claims *claims, struct post *post, struct expansion *expansion);
void claims_free(struct claims *claims);

// As in struct division.
void claims_make(struct claims *claims, uint32_t from, const struct arrival *arrival);
void claims_send(struct claims *claims);

// For PEER_CLAIMS and PEER_GRANTS.
void claims_register(struct claims *claims, uint32_t from, struct unpacker *letter);
void claims_take_answers(struct claims *claims, uint32_t registrar, struct unpacker *letter);

// Adds expansion->state to the graph, but not to the strategy.
uint32_t claims_add_state(struct claims *claims, uint32_t from, const struct arrival *arrival, uint32_t number);

// Makes it this explorer's to expand.
void claims_hold(struct claims *claims, struct pending pending);

// Registers names that have their numbers from a checkpoint, before any claim. All new numbers come after those.
void claims_inherit(struct claims *claims, struct unpacker *letter);

static inline uint32_t claims_registrar(struct name name, uint32_t explorers) {
  return (uint32_t)((name.high >> 32) * explorers >> 32);
}

#endif
