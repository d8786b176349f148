// What the model makes of each kind of record. A new kind must be placed here before anything compiles.
#ifndef AISLINN_MODEL_STATE_KINDS_H
#define AISLINN_MODEL_STATE_KINDS_H

#include "protocol/records.h"
#include "protocol/store.h"
#include "protocol/threads.h"
#include "support/invariant.h"

enum call_kind {
  CALL_START,
  CALL_WAIT,
  CALL_PROBE,
  CALL_WINDOW_POLL,
  CALL_ATOMIC,
  CALL_FILE,
  CALL_STUDY,
  CALL_PAUSE,   // also of a thread that can run
  CALL_REST,    // of a thread: a poll that only ever says no
  CALL_TIMED,   // likewise, and only once nothing else can happen
  CALL_BLOCKED, // of a thread that only another can release
  CALL_SWITCH,  // the rank waits in the calls of its threads: see threads.h
  CALL_NONE,
};

static inline enum call_kind call_kind_of_thread(const struct thread_head *head) {
  switch ((enum thread_status)head->status) {
  case THREAD_RUNNABLE: return CALL_PAUSE;
  case THREAD_RESTING: return CALL_REST;
  case THREAD_TIMED: return CALL_TIMED;
  case THREAD_BLOCKED: return CALL_BLOCKED;
  case THREAD_IN_CALL: break; // it waits in that
  }
  UNREACHABLE();
}

// What a rank waits in, given the last record of its step. CALL_NONE if it has ended.
static inline enum call_kind call_kind_of(const struct store *store, uint32_t call) {
  switch (record_kind(store, call)) {
  case RECORD_START: return CALL_START;
  case RECORD_WAIT: return CALL_WAIT;
  case RECORD_PROBE: return CALL_PROBE;
  case RECORD_WINDOW_POLL: return CALL_WINDOW_POLL;
  case RECORD_ATOMIC: return CALL_ATOMIC;
  case RECORD_STUDY: return CALL_STUDY;
  case RECORD_SWITCH: return CALL_SWITCH;
  case RECORD_THREAD: return call_kind_of_thread(record_head(store, call));
  case RECORD_FILE: return CALL_FILE;
  case RECORD_PAUSE: return CALL_PAUSE;
  case RECORD_EXIT:
  case RECORD_DEAD:
  case RECORD_UNDECIDED: return CALL_NONE;
  case RECORD_SITE:
  case RECORD_TEXT:
  case RECORD_FINDING:
  case RECORD_BUFFER:
  case RECORD_PROFILE:
  case RECORD_BOUND:
  case RECORD_LEAPS:
  case RECORD_SEND:
  case RECORD_RECEIVE:
  case RECORD_JOIN:
  case RECORD_DRAIN:
  case RECORD_CANCEL:
  case RECORD_RELEASE:
  case RECORD_EXPOSE:
  case RECORD_CONCEAL:
  case RECORD_ACCESS:
  case RECORD_EPOCH:
  case RECORD_OCCUPY:
  case RECORD_IO:
  case RECORD_TURN:
  case RECORD_HANDOVER:
  case RECORD_LESSON:
  case RECORD_TOUCH: break; // no step ends with these
  }
  UNREACHABLE();
}

enum record_trait {
  TRAIT_COMMUNICATES = 1, // other ranks can notice it, so the round of polls that has it isn't idle
  TRAIT_SILENT = 2,       // a loop that does nothing else can be put off without anybody noticing
  TRAIT_PLAIN = 4,        // applying it reads nothing but the rank's own part
  TRAIT_WINDOWS = 8,
};

static inline unsigned record_traits(enum record_kind kind) {
  switch (kind) {
  case RECORD_SEND:
  case RECORD_RECEIVE: return TRAIT_COMMUNICATES | TRAIT_PLAIN; // with the exceptions in steps/footprint.c
  case RECORD_JOIN:
  case RECORD_DRAIN:
  case RECORD_CANCEL:
  case RECORD_IO:
  case RECORD_RELEASE: return TRAIT_COMMUNICATES;
  case RECORD_EXPOSE:
  case RECORD_CONCEAL:
  case RECORD_ACCESS:
  case RECORD_EPOCH: return TRAIT_COMMUNICATES | TRAIT_WINDOWS;
  case RECORD_OCCUPY:
  case RECORD_TOUCH: return TRAIT_WINDOWS;
  case RECORD_WAIT:
  case RECORD_PROBE:
  case RECORD_TURN:
  case RECORD_HANDOVER:
  case RECORD_PROFILE: return TRAIT_SILENT | TRAIT_PLAIN;
  case RECORD_THREAD: return TRAIT_SILENT;
  case RECORD_TEXT:
  case RECORD_EXIT: return TRAIT_PLAIN;
  case RECORD_LESSON:
  case RECORD_ATOMIC:
  case RECORD_STUDY:
  case RECORD_SWITCH:
  case RECORD_FINDING:
  case RECORD_START:
  case RECORD_WINDOW_POLL:
  case RECORD_FILE:
  case RECORD_PAUSE:
  case RECORD_DEAD:
  case RECORD_UNDECIDED: return 0;
  case RECORD_SITE:
  case RECORD_BOUND:
  case RECORD_LEAPS:
  case RECORD_BUFFER: break; // these never become effects
  }
  UNREACHABLE();
}

#endif
