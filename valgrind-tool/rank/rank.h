// What the tool keeps for the running rank. It lies in the state zone, and so is part of every snapshot.
#ifndef AISLINN_TOOL_RANK_H
#define AISLINN_TOOL_RANK_H

#include "amd64/x87.h"
#include "guest/requests.h"
#include "protocol/python.h"
#include "rank/heap.h"
#include "world/world.h"

// Of a thread other than the first. Its frames lie below `base`.
struct stack {
  Addr bottom, base, top;
};

// This is marked dirty in each step, so it can be written without EDIT.
struct rank {
  struct world known;   // has no identity while the rank is anonymous; host_world gives it one
  bool is_anonymous;    // see src/ranks/sharing.h
  bool repeats_syscall; // the system call that ended the last step is made again, and now finds its reply
  Addr exit_hook;
  const struct python_state *python; // NULL unless the program is an interpreter

  Addr stack_bottom;
  uint64_t stack_limit, hard_stack_limit; // as getrlimit tells them
  uint64_t unread_time;                   // see computing.h

  struct heap program_heap, library_heap, tool_heap;
  uint64_t heap_bytes, heap_blocks; // live, in the program's heap
  uint64_t quarantined_bytes;
  uint32_t quarantine_first, quarantine_count;
  uint32_t arena; // see guest_choose_arena

  uint32_t owners, regions; // how many claim memory
  uint32_t owner_end, region_end;
  bool regions_overlap; // or some have, since there last were none
  struct loss *losses;  // of regions, which the MPI library has yet to take
  bool switches_stacks;

  struct x87 x87;
  uint32_t sse_control;
  bool computes_exactly; // see floats.h

  uint64_t blocked_signals, pending_signals;
  bool handles_bad_addresses, handles_bad_arithmetic; // with handlers that are never run

  char *fortran_words; // the last message of libgfortran
  struct {
    Addr caller;    // the stack pointer of `main`, until that returns; 0 if it is not Fortran's
    uint64_t depth; // of the stack in a function that `main` has called
    bool is_optimised;
    struct held_pointer *pointers;
  } main_program;

  char *folder; // the working directory, once it has changed
  uint32_t file_mask;
  struct mapped_file *mapped_files;
  bool has_locked;           // any file
  uint16_t threads;          // the length of the table in contexts.h; 0 until a second thread has started
  uint16_t running;          // NO_THREAD between two turns
  struct stack thread_stack; // of the running thread; zero for the first
  Addr team_sp;              // its innermost parallel region ends when it returns past this; 0 if it has none
  uint64_t thread_start;     // see guest_take_thread_start
  struct starting {
    uint32_t origin, is_pooled;
  } starting;       // of the thread that pthread_create is about to start
  uint32_t mirrors; // how many regions are
  struct studied {
    uint32_t *keys, count;
    bool is_known;
  } lessons[TOPICS];
};

struct mapped_file {
  struct mapped_file *next;
  Addr start;
  uint64_t size, offset, node;
  uint64_t backed; // the bytes of the pages that the file reaches
};

// Each of the tool's larger tables has a part of the zone to itself.
enum rank_part {
  PART_RANK,
  PART_REGISTERS,
  PART_QUARANTINE,
  PART_OWNERS,
  PART_REGIONS,
  PART_SIGNALS,
  PART_DESCRIPTORS,
  PART_PENDING_CHUNKS,
  PART_THREADS,
  PART_HEAP
};

#define PART_SIZE (64UL << 20)
#define RANK_PART(part) ((void *)(STATE_ZONE + (part)*PART_SIZE))

// The last table ends with the zone, and the tool's heap has all that lies between.
#define SURPLUS_SIZE GIGABYTE
#define SURPLUS_START (LIBRARY_ZONE - SURPLUS_SIZE)

static struct rank *const rank = RANK_PART(PART_RANK);

// The same for all ranks, and known from the end of the boot.
extern struct guest_places guest;

// Under the rules of the first release, which its stored reports replay with.
static inline bool rank_is_of_first_edition(void) {
  return channel->rules.edition == FIRST_EDITION;
}

Addr rank_tool_heap_end(void);

void rank_init(void);
void rank_boot(const struct guest_places *places, Addr stack_top);

// Makes the booted process an anonymous rank. Its rules may differ from those of the launch, but not in the edition.
void rank_start(const struct offer *offer);

// Says who an anonymous rank is, should it ask in this step.
void rank_offer(const struct offer *offer);

#endif
