// Why an error came about, as far as there is evidence for it. The command line puts it into words. See
// docs/causes.md.
#ifndef AISLINN_FINDINGS_CAUSE_H
#define AISLINN_FINDINGS_CAUSE_H

#include <stdbool.h>

#include "support/array.h"

// Each is followed by what its calls are.
enum cause_kind {
  CAUSE_NONE,
  CAUSE_SKIPPED,      // call: the one that is missing; instead: what came in its place
  CAUSE_FEWER,        // likewise, but it is missing from a row of equal calls, and nothing tells which
  CAUSE_EXTRA,        // call: the one too many; instead: the usual one, which came after it
  CAUSE_DEPARTURE,    // call: the odd one; instead: that of the others
  CAUSE_STOLEN,       // call: the wildcard; send: what it took; receive: the call that needed that
  CAUSE_CHOICE,       // call: the one that could have gone another way; send: what it took, if anything
  CAUSE_BUFFERING,    // call: one that would have to return before its partner has come
  CAUSE_TAG,          // call: a receive or a probe; send: one that it misses by the tag alone
  CAUSE_COMMUNICATOR, // likewise
};

struct citation {
  int rank;
  uint32_t site;    // 0 if it cites no call
  uint32_t event;   // in the finding's trace, or 0
  uint32_t ordinal; // as in a trace
  uint32_t sends;   // if it sends: how many of the rank's calls have, up to this one
};

// A match, or another choice, of the schedule that passes.
struct sequel {
  struct citation call, send;
  char *choice; // unless there is a send
};

// A zeroed one is none. It owns all that it points to.
struct cause {
  enum cause_kind kind;
  words ranks;    // the odd or guilty ones
  words others;   // those that they part from
  uint32_t event; // where it shows in the trace, or 0
  struct citation call, instead, send, receive;
  char *choice;             // as the trace has it
  int wanted_tag, sent_tag; // of CAUSE_TAG

  // Of the nearest schedule that passes, if one was found.
  bool passes;
  uint64_t calls_followed; // after it has parted, if it wasn't followed to its end; else 0
  ARRAY(struct sequel) sequels;
};

// Leaves none.
void cause_free(struct cause *cause);

const char *cause_name(enum cause_kind kind);

#endif
