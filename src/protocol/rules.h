// What a check is made under. The explorer, the tool, the MPI library and the native replay all see the same rules,
// and a report records them, so that it replays as it was checked.
//
// A change to what a rank reads, to the records that it emits or to the errors that stop it depends on the edition.
#ifndef AISLINN_PROTOCOL_RULES_H
#define AISLINN_PROTOCOL_RULES_H

#include <stdint.h>

enum { FIRST_EDITION = 1, THREADED_EDITION = 3, LATEST_EDITION = 3 };

// RULE(name, least value, greatest value). A report that doesn't record a rule has the value of its edition.
#define RULES(RULE)                                                                                                    \
  RULE(edition, FIRST_EDITION, LATEST_EDITION)                                                                         \
  RULE(fill, 0, UINT8_MAX)    /* the byte in memory that was never written */                                          \
  RULE(threads, 1, 256)       /* in a team, where the program doesn't say */                                           \
  RULE(nodes, 0, 1024)        /* the ranks lie in so many consecutive blocks; 0 if each has a node of its own */       \
  RULE(regroup, 0, 1)         /* reductions take their operands in another order and grouping */                       \
  RULE(pieces, 0, 1)          /* user operations are called on pieces of their vectors */                              \
  RULE(reorder, 0, 1)         /* topologies reorder their ranks where they may */                                      \
  RULE(overtaking, 0, 1)      /* hints that give up order are used */                                                  \
  RULE(slow_threads, 0, 1)    /* a thread that has gone idle before a call of MPI could have been slower */            \
  RULE(failed_polls, 0, 1000) /* so many more polls of a loop say no, if it has no clock */                            \
  RULE(timed_polls, 0, 1000)  /* likewise if it reads its clock or sleeps; and its time-out expires */                 \
  RULE(keeps_contents, 0, 1)  /* a pending receive leaves its buffer as it was, since overlaps may be ignored */       \
  RULE(arenas, 0, 1)          /* what is allocated as a message arrives lies in a place for its sender */              \
  RULE(answer_slots, 0, 1)    /* a send that a probe's yes leads to has a slot for its destination: see records.h */   \
  RULE(still_clock, 0, 1)     /* the first few readings between two waits take no time */                              \
  RULE(first_second, 0, INT32_MAX)    /* the date at which the clocks start, in seconds since 1970 */                  \
  RULE(tick, 1, 1000000000)           /* the nanoseconds that a reading of the clock takes */                          \
  RULE(leap, 0, 1000000000)           /* the fewest nanoseconds of computation that move the clock; 0 if none do */    \
  RULE(clock_slow_ranks, 0, 1)        /* whether the even or the odd ranks are slow */                                 \
  RULE(clock_skew, 0, 1000000000000)  /* the nanoseconds, at least, by which slow ranks' clocks start behind */        \
  RULE(clock_drift, 0, 1000000000000) /* a slow rank's readings and computation take so many times longer again */

struct rules {
#define RULE(name, least, greatest) uint64_t name;
  RULES(RULE)
#undef RULE
};

// Eight bytes of 0xf5 are no valid address, and an absurd number of any type. The date is 2024-01-01.
static inline struct rules rules_of_edition(uint64_t edition) {
  return (struct rules){.edition = edition,
                        .fill = 0xf5,
                        .threads = 1,
                        .first_second = 1704067200,
                        .tick = 1000,
                        .leap = edition == FIRST_EDITION ? 0 : 250000,
                        .clock_slow_ranks = 1};
}

// The first nodes have one rank more, if the ranks can't be shared out evenly.
static inline int rules_node_of(const struct rules *rules, int rank, int size) {
  int nodes = rules->nodes && (int)rules->nodes < size ? (int)rules->nodes : size;
  int fewer = size / nodes, on_fuller = size % nodes * (fewer + 1);
  return rank < on_fuller ? rank / (fewer + 1) : size % nodes + (rank - on_fuller) / fewer;
}

// How many more polls say no is the model's affair, so ranks have the same steps for any number.
static inline struct rules rules_for_ranks(struct rules rules) {
  rules.failed_polls = rules.failed_polls != 0;
  rules.timed_polls = rules.timed_polls != 0;
  return rules;
}

// Those that a rank can feel while it is still anonymous (ranks/sharing.h). The others are 0 until then.
static inline struct rules rules_in_common(const struct rules *rules) {
  return (struct rules){.edition = rules->edition,
                        .fill = rules->fill,
                        .threads = rules->threads,
                        .first_second = rules->first_second,
                        .tick = rules->tick,
                        .leap = rules->leap};
}

#endif
