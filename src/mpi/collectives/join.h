// This rank's part in a collective, as the descriptor of records.h: blocks of data, and routes that say who gets them.
//
// A join lives among the call's temporaries, which its request takes over.
#ifndef AISLINN_MPI_JOIN_H
#define AISLINN_MPI_JOIN_H

#include "mpi/buffers/buffer_checks.h"
#include "mpi/collectives/op.h"
#include "protocol/windows.h"

struct routes {
  struct join_route *items;
  size_t count;
};

// Each side of a collective has at most counts, displacements and datatypes.
enum { MOST_JOIN_ARRAYS = 6 };

struct join_arrays {
  size_t count;
  struct range ranges[MOST_JOIN_ARRAYS];
  struct request *holder; // their owner, for a persistent collective
};

struct join {
  struct join_head head;
  struct comm *comm;
  size_t room;
  struct blocks given, taken;
  struct routes sends, receives;
  struct join_term *terms;
  struct join_arrays *arrays; // NULL if it has none
  bool in_place;              // the given blocks lie in the receive buffer
  bool internal;              // the blocks are the library's own memory

  // A reduction combines all that it receives, in the order of the routes, into its one taken block.
  struct op *op;
  struct margins margins;
  char *operands;

  struct comm *creates; // which can't be used before this is complete
};

// With room for this many blocks and routes in each direction.
struct join *join_new(struct comm *comm, size_t room);

// For a collective with a root, as the program gave it.
struct join *join_new_rooted(struct comm *comm, int root);
bool join_is_root(const struct join *join);

// Each adds a block, and returns its number.
uint32_t join_give(struct join *join, struct buffer block);
uint32_t join_take(struct join *join, struct buffer block);

// Checks an array that describes the blocks, unless it is NULL. The program must leave it alone until the collective is
// complete, or for a persistent one until its request is freed (MPI 4.1, 6.12 and 6.13).
void join_add_array(struct join *join, struct numbers array, int count, const char *name);

// Peers are ranks of the communicator; for an intercommunicator, of its remote group.
void join_send(struct join *join, int peer, uint32_t tag, uint32_t block);
void join_receive(struct join *join, int peer, uint32_t tag, uint32_t block);
void join_send_to_all(struct join *join, uint32_t block);

// For a collective that waits here, but that another library could leave before the others have entered it.
void join_withhold_order(struct join *join);

// Notes whether this rank uses MPI_IN_PLACE, in a collective where all must or none.
void join_set_place(struct join *join, bool in_place);

// Arguments that must be the same on all members, or with JOIN_SIDE_TERMS within each group.
void join_add_term(struct join *join, enum join_field scope, const char *name, const char *value);
void join_add_number(struct join *join, const char *name, int64_t value);
void join_add_numbers(struct join *join, const char *name, const int *values, int count);
void join_add_flag(struct join *join, enum join_field scope, const char *name, bool value);

void join_run(struct join *join, struct form form);

// Emits a join for the current call, as one part of the operation in a slot.
void join_post_without_data(struct comm *comm, const struct request *request);

// Runs a join in which every member gives some bytes, and returns those of all members, as a temporary. The join needs
// room for all members. Each gives `size` bytes, unless `sizes` says otherwise.
void *join_share(struct join *join, const void *bytes, size_t size, const size_t *sizes);

#endif
