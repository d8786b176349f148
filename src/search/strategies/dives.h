// Several agendas that take turns. While one's next state waits for its turn, workers can run the steps that it needs.
//
// A search begins as one dive. Where and how it spreads never depends on the number of workers.
#ifndef AISLINN_SEARCH_STRATEGIES_DIVES_H
#define AISLINN_SEARCH_STRATEGIES_DIVES_H

#include "search/strategies/agenda.h"

enum { DIVES = 32 };

// Zeroed, it is one empty dive.
struct dives {
  struct agenda agendas[DIVES];
  unsigned current, stay;
  size_t pending; // in all agendas
  bool spread;
};

void dives_free(struct dives *dives);

// Both are for the current dive. One that has run dry takes the shallowest state of the others.
void dives_add(struct dives *dives, struct pending pending);
bool dives_take(struct dives *dives, struct pending *next);

// Ends a turn. Unless the dive yields, it has several in a row, which is cheaper.
void dives_turn(struct dives *dives, bool yields);

#endif
