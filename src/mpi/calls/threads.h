// The calls of a rank that has threads: which of them the thread level allows, and where another thread may come
// between. No lock is needed, since a thread keeps its turn in the library until it waits (protocol/guest.h).
#ifndef AISLINN_MPI_CALLS_THREADS_H
#define AISLINN_MPI_CALLS_THREADS_H

#include "mpi/calls/entry.h"

enum thread_use { THREAD_USE_FREE, THREAD_USE_QUERY, THREAD_USE_WAITING, THREAD_USE_ACTING, THREAD_USE_FINAL };

// The running thread initialises MPI, and so is the main one.
void threads_start(void);
bool threads_is_main(void);

// Around the body of each call.
void threads_enter(enum thread_use use);
void threads_leave(struct entry *entry);

// Whether another thread may run before the present call returns.
static inline bool threads_have_company(void) {
  return current && current->thread.has_company;
}

// The present call is a collective on this context.
void threads_note_collective(uint64_t context);

// The present call has found a message without claiming it, or takes one. Ranks are those of the communicator.
void threads_note_probe(uint64_t context, int source, int tag);
void threads_note_receive(uint64_t context, int source, int tag);

// Sleeps until some call that has said so ends. The caller then looks again at what it is waiting for.
void threads_await_change(void);

static inline void threads_note_change(void) {
  current->thread.wakes = true;
}

// Lets the others run, in a loop of polls.
void threads_yield(void);

#endif
