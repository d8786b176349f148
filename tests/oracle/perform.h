// The MPI program that performs a script. scripts.py describes the instructions and their encoding.
#ifndef AISLINN_TESTS_PERFORM_H
#define AISLINN_TESTS_PERFORM_H

#include <mpi.h>
#include <stdbool.h>
#include <string.h>

enum { ANY = -1, NOBODY = -2, LAST_SOURCE = -3, NONE = -1 };
enum { MOST_RANKS = 4, SLOTS = 8, BLOCKING = SLOTS - 2, CELLS = 3, RESULTS = 16, DONE = 1, CANCELLED = 99 };
enum { EMPTY = -1, FORMER = 60, WINDOWS = 2, PARTITIONS = 2, MOST_WORK = 3, UNUSED_TAG = 9 };
enum { HELPER = 5, LONGEST_TEXT = 200 };
enum { WORLD, LINE, OTHERS, INTER, COMMS };

struct instruction {
  char name[12], kind[24], type[12], asserts[36];
  int peer, tag, comm, slot, values[2], mask, poll, cell, result, jump, count, window, persistent, exposed;
};

// What must live as long as a request.
struct slot {
  enum { SLOT_OTHER, SLOT_RECEIVE, SLOT_COLLECTIVE, SLOT_FILE_READ } holds;
  int comm;
  const int *received;
  const struct instruction *persistent; // the one that made the request, if it is so
  bool is_inactive;
  MPI_Request request;
  MPI_Message message;
  int out[MOST_RANKS], in[MOST_RANKS], counts[MOST_RANKS], own_counts[MOST_RANKS];
  unsigned unsigned_out[2];
};

struct shared_memory {
  int plain[CELLS], atomic[CELLS];
};

// Each thread has its own, apart from the slots.
struct machine {
  int rank, size;
  char *text; // what a helper has printed; NULL in the first thread
  MPI_Win shared_window;
  struct shared_memory *shared;
  int seen, source, work;
  MPI_Comm comms[COMMS];
  struct slot *slots;
  MPI_Win windows[WINDOWS];
  MPI_File file;
  int cells[WINDOWS][CELLS], results[RESULTS];
};

static inline bool is(const char *word, const char *other) {
  return !strcmp(word, other);
}

static inline struct slot *slot_of(struct machine *machine, const struct instruction *instruction) {
  return &machine->slots[instruction->slot == NONE ? (machine->text ? HELPER : BLOCKING) : instruction->slot];
}

static inline int rank_in(const struct machine *machine, int comm, int world_rank) {
  return comm == OTHERS ? machine->size - 1 - world_rank : comm == INTER ? world_rank / 2 : world_rank;
}

static inline int world_rank_of(const struct machine *machine, int comm, int peer) {
  return comm == INTER ? 2 * peer + 1 - machine->rank % 2 : rank_in(machine, comm, peer);
}

// These fill the slot's buffers, before its operation starts.
void prepare_receive(const struct machine *machine, struct slot *slot);
void prepare_collective(const struct machine *machine, const struct instruction *instruction, struct slot *slot);

// What a complete operation reports.
int result_of(struct machine *machine, const struct slot *slot, const MPI_Status *status);

void perform_collective(struct machine *machine, const struct instruction *instruction, struct slot *slot);
int collective_result(const struct slot *slot);

void open_file(struct machine *machine, bool is_atomic);
int file_result(const struct slot *slot, const MPI_Status *status);

// Performs instructions until the end, or until an `end`.
void perform_code(struct machine *machine, const struct instruction *instruction);

void open_shared(struct machine *machine);

// These return false if the instruction isn't theirs.
bool perform_file(struct machine *machine, const struct instruction *call);
bool perform_habit(struct machine *machine, const struct instruction *instruction);
bool perform_hybrid(struct machine *machine, const struct instruction *call);
bool perform_message(struct machine *machine, const struct instruction *instruction);
bool perform_request(struct machine *machine, const struct instruction *instruction);
bool perform_window(struct machine *machine, const struct instruction *instruction);

#endif
