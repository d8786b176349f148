// The events of one schedule, as the report shows them. A very long trace keeps its beginning and its end.
#ifndef AISLINN_FINDINGS_TRACE_H
#define AISLINN_FINDINGS_TRACE_H

#include <stdbool.h>

#include "support/array.h"
#include "support/tuples.h"

enum event_kind {
  EVENT_CALL,
  EVENT_MATCH,
  EVENT_COLLECTIVE,
  EVENT_RETURN,
  EVENT_WINDOW,
  EVENT_FILE,
  EVENT_OUTPUT,
  EVENT_EXIT
};

// Ids count from 1, so 0 is no event. The strings and `calls` belong to the trace.
struct event {
  enum event_kind kind;
  uint32_t id;
  int rank, peer;
  int thread;       // of a call, an output or an exit
  uint32_t site;    // of a call
  uint32_t tally;   // of a call: an index into the trace's
  uint32_t ordinal; // of a call: its number in that tally, from 1
  uint32_t record;  // a match's send, an output's text, an exit
  uint32_t call;    // the call that it belongs to; for a match, the receive
  uint32_t send;    // the other call of a match; of a probe's return, the call whose message it has found
  words calls;      // of a collective
  bool early;       // of a return
  char *text;       // of an event on a window or a file
  char *choice;     // what was chosen, if it could have gone another way
};

// The calls of one function that one rank has made from one stack, as the source shows it.
struct call_tally {
  int rank;
  uint32_t site; // of the first
  uint32_t calls, left_out;
};

struct printed {
  int rank;
  uint32_t record;
};

enum { LONGEST_EVENT_TEXT = 4096, LONGEST_OUTPUT = 1 << 20 }; // bytes that the report shows

// A zeroed trace is empty.
struct trace {
  ARRAY(struct event) events;
  ARRAY(struct printed) printed; // all output, also that of events which were left out
  size_t longest_output;         // of each rank and stream; 0 stands for LONGEST_OUTPUT
  ARRAY(struct call_tally) tallies;
  struct tuples tally_keys; // rank, source stack, function; in the order of the tallies
  size_t gap;               // if events are left out, the index of the one after them
  uint32_t last_id;
  bool brief; // keeps far fewer events

  void (*on_event)(void *context, const struct event *event); // hears of each, also of those that will go; may be NULL
  void *context;
};

void trace_free(struct trace *trace);

uint32_t trace_add(struct trace *trace, struct event event);

// Gives a call its tally and its ordinal, before it is added. `source_stack` is from findings_source_stack.
void trace_count_call(struct trace *trace, struct event *call, uint32_t source_stack, uint32_t function);

// Says that this call is no new one, but goes on with one that was left out.
void trace_bring_back(struct trace *trace, uint32_t id);

// Says of an earlier event that it was a choice. Takes the string.
void trace_choose(struct trace *trace, uint32_t id, char *choice);

// Each gives back the memory. A trace has one gap at most, so the events between these and an earlier gap go too.
void trace_drop_events(struct trace *trace, size_t first, size_t count);
void trace_drop_printed(struct trace *trace, size_t count); // the first ones

// NULL if it was left out.
struct event *trace_find(const struct trace *trace, uint32_t id);

#endif
