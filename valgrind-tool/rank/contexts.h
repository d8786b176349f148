// The rank's threads. They are green: Valgrind knows of one, whose registers are those of whichever has its turn.
// Equal states are equal bytes, so what doesn't apply to a thread is zero, and so is the context of the running one.
#ifndef AISLINN_TOOL_CONTEXTS_H
#define AISLINN_TOOL_CONTEXTS_H

#include "amd64/machine.h"
#include "protocol/threads.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"

enum { MOST_NESTED_REGIONS = 4 };

struct context {
  registers cpu;
  struct x87 x87;
  uint32_t sse_control;
  uint64_t blocked_signals;
};

struct thread {
  bool is_alive;
  bool is_unjoined; // also after its end
  bool is_detached;
  bool is_pooled;  // OpenMP has started it
  bool has_polled; // it has got a reply since it last rested
  bool is_preempted;
  bool has_own_data;  // by pthread_setspecific
  bool passes_atomic; // it has stopped before one, and is to run it now
  bool is_at_lock;    // likewise
  uint8_t status;     // enum thread_status
  uint16_t master;    // of a pooled one
  uint32_t calls;     // of MPI, in which it is
  uint32_t origin;    // the key of the place that started it
  uint32_t phase;     // the key of the parallel region or barrier after which it is; 0 outside regions
  uint32_t last_lock; // the key of the place of one that was no point (threads/locks.h)
  uint32_t depth;     // of the regions that it has opened
  struct {
    Addr sp;
    uint64_t outer_phase;
  } regions[MOST_NESTED_REGIONS];
  Addr handle;       // its pthread_t
  Addr id_address;   // is cleared and woken when it ends
  Addr futex;        // on which it waits
  uint64_t deadline; // on the rank's clock
  uint64_t place;    // its stack, while it doesn't run
  struct stack stack;
  struct context context;
};

// The first is valid even while the rank has no others. Changes need EDIT.
static struct thread *const threads = RANK_PART(PART_THREADS);

#define EACH_THREAD(thread) for (struct thread *thread = threads; thread < threads + rank->threads; thread++)

static inline struct thread *contexts_running(void) {
  return &threads[rank->running];
}

static inline uint16_t thread_number(const struct thread *thread) {
  return (uint16_t)(thread - threads);
}

// Pooled threads have nothing to do between two regions.
static inline bool thread_is_at_work(const struct thread *thread) {
  return thread->is_alive && !(thread->is_pooled && !thread->phase);
}

// Whether a thread other than the running one is at work.
bool contexts_have_company(void);

enum company contexts_company(void);

// As the C library knows it. It stores the first's while the program is loaded, before the rank is known.
int contexts_id(uint16_t number);

// Ends the running thread's turn. Below `live` its stack is dead.
void contexts_save(Addr live);

// Begins a thread's turn, and so ends its wait.
void contexts_load(uint16_t number);

// Frees the entry of a thread that has ended, and that nobody needs to know of.
void contexts_remove(struct thread *thread);

#endif
