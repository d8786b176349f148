// The MPI program that performs a script. scripts.py describes the instructions and their encoding.
#ifndef AISLINN_TESTS_PERFORM_H
#define AISLINN_TESTS_PERFORM_H

#include <mpi.h>
#include <stdbool.h>
#include <string.h>

enum { ANY = -1, NOBODY = -2, LAST_SOURCE = -3, NONE = -1 };
enum { MOST_RANKS = 4, SLOTS = 8, BLOCKING = SLOTS - 2, CELLS = 3, RESULTS = 8, DONE = 1, CANCELLED = 99 };
enum { EMPTY = -1, FORMER = 60 };
enum { WORLD, LINE, OTHERS, COMMS };

struct instruction {
  char name[12], kind[24];
  int peer, tag, comm, slot, value, value2, mask, poll, cell, result, jump;
};

// What must live as long as a request.
struct slot {
  enum { SLOT_OTHER, SLOT_RECEIVE, SLOT_COLLECTIVE } holds;
  int comm;
  MPI_Request request;
  MPI_Message message;
  int out[MOST_RANKS], in[MOST_RANKS], counts[MOST_RANKS], own_counts[MOST_RANKS];
};

struct machine {
  int rank, size;
  int seen, source;
  MPI_Comm comms[COMMS];
  struct slot slots[SLOTS];
  MPI_Win window;
  int cells[CELLS], results[RESULTS];
};

static inline bool is(const char *word, const char *other) {
  return !strcmp(word, other);
}

// Turns a world rank into a rank of the communicator, and back.
static inline int translate(const struct machine *machine, int comm, int rank) {
  return comm == OTHERS ? machine->size - 1 - rank : rank;
}

void perform_collective(struct machine *machine, const struct instruction *instruction, struct slot *slot);
int collective_result(const struct slot *slot);

// Both return false if the instruction isn't theirs.
bool perform_message(struct machine *machine, const struct instruction *instruction);
bool perform_window(struct machine *machine, const struct instruction *instruction);

#endif
