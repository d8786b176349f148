// Where this rank is in the life cycle of MPI, and which calls that allows.
#ifndef AISLINN_MPI_LIBRARY_H
#define AISLINN_MPI_LIBRARY_H

#include "mpi/calls/parameters.h"

enum phase { BEFORE_INIT, INITIALIZED, FINALIZED };

struct library {
  enum phase phase; // of MPI_COMM_WORLD and MPI_COMM_SELF
  int sessions;     // that are open
  int rank, size;   // 0 until the first session, or the first call after MPI_Init that could use them
  int thread_level;
  bool has_multiple_session;
  bool is_alone;          // the program runs by itself, natively, and so may have threads
  bool knows_tag_bound;   // the program has asked for MPI_TAG_UB
  uint64_t reducing;      // the stack of the call that is running the function of a user operation, or 0
  void (*identify)(void); // what MPI_Init has put off, or NULL
  uint64_t started;       // the stack of the call that initialised MPI
};

extern struct library library;

// Ends the rank unless the call comes between MPI_Init and MPI_Finalize.
void library_require_world(void);

// The node of a rank of the world. The program then depends on the layout.
int library_ask_node(int rank);

// Ends the rank if it may not communicate now.
void library_require_communication(void);

#endif
