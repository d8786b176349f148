// The tables of twins.h, for its own room: a graph of each rank's local states as the search sees them.
#ifndef AISLINN_MODEL_TWINS_FAMILIES_H
#define AISLINN_MODEL_TWINS_FAMILIES_H

#include "model/twins/likeness.h"
#include "model/twins/variants.h"

#define END UINT32_MAX   // of a list
#define UNION (1U << 31) // with a family, in place of a reply: the edge is no step, and its twins are that family's too

// A local state that the search has come to.
struct family {
  uint32_t local;
  uint32_t stands_as; // itself, or the family in which it is a twin; END while only nos have led to it
  uint32_t first_edge, first_twin;
  uint32_t twin_count : 31;
  bool is_wanted : 1; // some explorer has twins of it, and so gets its edges
  uint32_t depth;     // in steps that could have made twins
  struct history history;
  uint32_t look; // of which it was the first, plus 1; or 0
};

struct edge {
  uint32_t reply, effects;
  uint32_t from, to; // families
  uint32_t next;
  uint32_t rival;        // 1 + another edge for the same step, which leads where another explorer has guessed; or 0
  uint16_t variations;   // how many edges have come of its reply's variants
  bool is_foreign : 1;   // it came from another explorer
  bool is_step : 1;      // the search takes it
  bool is_exchanged : 1; // it is foreign, or has gone to the others
};

struct twin {
  uint32_t local, family, next;
  uint32_t place; // where it, or what it comes from, was taken for a twin
  uint8_t laps;
  bool only_spins; // in this lap
  bool counts;     // it wasn't taken back. One that another explorer watches is in no list
};

struct diversion {
  uint32_t step, rival; // edges
};

struct comparison {
  uint32_t twin, edge;
};

// Each set numbers the entries of the array beside it.
struct tables {
  struct tuples locals; // rank, local state
  ARRAY(struct family) families;
  struct tuples steps; // rank, local state, reply; or for a variation, END, its edge and its reply
  ARRAY(struct edge) edges;
  struct tuples pairs; // family, local state
  ARRAY(struct twin) twins;
  struct tuples looks; // rank, call, likeness_hash
  words by_look;       // families
  struct variants variants;
};

struct twins {
  bool has_begun, rests, needs_restart, has_overflowed, was_cut;
  ARRAY(uint8_t) likeness; // by place
  size_t escalations;      // the sum of those
  struct tables tables;

  bool is_divided;                    // other explorers have twins too (exchange.h)
  uint32_t detour;                    // see exchange_detour
  ARRAY(struct diversion) diversions; // on that
  ARRAY(struct twin) inherited;       // and not yet watched (bequest.h)
  ARRAY(struct variant) inherited_variants;
  words unsent; // twins

  // While an edge is added.
  ARRAY(struct comparison) due;
  words added; // twins
};

// A place is the stack of a call at which twins are guessed, or that of a message whose services unite them.
static inline uint32_t families_place(uint32_t stack, bool unites) {
  return 2 * stack + unites;
}

void families_init(struct tables *tables);
void families_free(struct tables *tables);

uint8_t *families_likeness(struct twins *twins, uint32_t place);

// The depth and the history count only if it is new.
uint32_t families_add(struct tables *tables, int rank, uint32_t local, uint32_t depth, struct history history);

static inline int families_rank(const struct tables *tables, uint32_t family) {
  return (int)tuples_get(&tables->locals, family)[0];
}

// Adds the edge whose key has just been added to the steps.
uint32_t families_connect(struct tables *tables, struct edge edge);

// The id of the twin, whether that counts or not.
uint32_t families_pair(struct tables *tables, uint32_t family, uint32_t local);

#endif
