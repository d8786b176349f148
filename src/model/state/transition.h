// The transitions of a state, and what they leave behind besides the next state.
#ifndef AISLINN_MODEL_STATE_TRANSITION_H
#define AISLINN_MODEL_STATE_TRANSITION_H

#include <stdbool.h>

#include "support/array.h"

enum __attribute__((packed)) transition_kind {
  TRANSITION_MATCH,  // a receive takes a message
  TRANSITION_CANCEL, // a request is cancelled
  TRANSITION_ANSWER, // the rank's call returns
  TRANSITION_NO,     // its poll says no
  TRANSITION_NEWS,   // likewise, and the rank sees what was written to the bytes of its window that it spins on
  TRANSITION_IDLE,   // nothing else can happen, so polls go on past their bound
  TRANSITION_GRANT,  // a lock is granted, or a start meets its post
  TRANSITION_ACCESS, // an access to a window takes effect
  TRANSITION_FILE,   // likewise one to a file
};

enum {
  TRANSITION_REFUSABLE = 1,
  TRANSITION_SPINS = 2,   // leads round a cycle of polls, which is no progress
  TRANSITION_ASSUMES = 4, // set by the search: it has assumed that no late message could change this choice
  TRANSITION_PARKED = 8,  // spins, and the rank's answers include all that can follow; as good as staying put
  TRANSITION_SERVES = 16, // set by the search: it takes no other, since this begins a service (services/services.h)
};

// What an answer reports.
enum __attribute__((packed)) selection {
  SELECT_ALL,      // every request of a wait; also the answer of a call that has only one
  SELECT_ONE,      // the request at position `which`
  SELECT_SUBSET,   // `which` has a bit for each request that isn't blocked
  SELECT_READY,    // the requests that can't be refused
  SELECT_OTHERS,   // those, but for the one at position `which`
  SELECT_POSSIBLE, // the requests that aren't blocked
  SELECT_MESSAGE,  // of a probe: the message at index `which` of the inbox
};

struct answer {
  uint32_t which;
  enum selection selection;
  uint16_t failed_polls; // how many polls of a parked rank say no before it
};

// Indices are those of the rank's lists (lists.h), in the state that offers the transition.
struct transition {
  enum transition_kind kind;
  uint8_t flags;
  uint16_t rank;
  uint32_t group; // the transitions of a group are alternatives of one choice
  union {
    struct {
      uint32_t request, message; // a cancellation has only the first
    };
    struct answer answer;
    uint32_t clock_jump; // of a no: see struct reply_head
    uint32_t epoch;
    uint32_t access;
  };
  uint16_t focus; // of an answer or a no: the thread that gets it, as threads.h names it
};

struct choices {
  ARRAY(struct transition) transitions;
  size_t groups;
  bool open; // a poll was cut, or a rank has stopped early: what can't end from here may be no fault of the program
};

// A set of groups that is being closed under their needs.
struct closure {
  words marks; // by group: equal to `mark` for members
  uint32_t mark;
  words members;
  int rank; // of the first member
};

static inline bool closure_has(const struct closure *closure, uint32_t group) {
  return closure->marks.items[group] == closure->mark;
}

static inline void need(struct closure *closure, uint32_t group) {
  if (closure_has(closure, group)) return;
  closure->marks.items[group] = closure->mark;
  array_push(&closure->members, group);
}

enum label_kind { LABEL_TEXT, LABEL_PROFILE, LABEL_LEAK };

// An effect of a transition that isn't part of the state.
struct label_item {
  uint16_t kind, rank;
  union {
    uint32_t record;  // of a text or a profile
    uint32_t finding; // of a leak: its index
  };
};

typedef ARRAY(struct label_item) label_items;

// The two ranks of a match.
struct pair {
  uint16_t receiver, sender;
};

#endif
