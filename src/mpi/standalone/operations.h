// The operations that a rank which runs by itself has posted, and that it has yet to hear of.
#ifndef AISLINN_MPI_STANDALONE_OPERATIONS_H
#define AISLINN_MPI_STANDALONE_OPERATIONS_H

#include "mpi/standalone/record.h"

struct operation {
  struct operation *next; // in its slot, or among the freed ones that are over
  uint32_t slot;
  enum record_kind kind;
  const char *function;
  bool complete, freed;
  struct completion completion;
  struct record *data; // what follows the completion, or NULL
  void *partner;       // what the module that is to complete it keeps for it, or NULL
};

// It is not complete yet.
struct operation *operations_post(const struct record *record, uint32_t slot);

// Appends to the data of its completion.
struct record *operations_data(struct operation *operation);

void operations_complete(struct operation *operation);

// The first in a slot, or NULL.
struct operation *operations_in(uint32_t slot);

// The first in a slot that isn't complete, or NULL.
const struct operation *operations_open_in(uint32_t slot);

// Empties the slot, and returns what it held. Each of those is then to be reported, abandoned or freed.
struct operation *operations_take(uint32_t slot);

// Nobody waits for it any more, but a reply is to say when it is over.
void operations_abandon(struct operation *operation);

// Takes those that were abandoned and are over.
struct operation *operations_take_abandoned(void);

void operations_free(struct operation *operation);

#endif
