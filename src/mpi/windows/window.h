// Windows, and this rank's view of their epochs.
#ifndef AISLINN_MPI_WINDOW_H
#define AISLINN_MPI_WINDOW_H

#include "mpi/calls/object.h"
#include "protocol/windows.h"

// What each rank tells the others about its part.
struct window_part {
  uint64_t address;
  int64_t size, unit;
  uint64_t no_locks; // its hint, until hints are changed
};

struct target {
  struct window_part part;
  char *mirror;             // where this rank has its part, if ranks share the window's memory
  struct request *accesses; // to it, that are posted; newest first
  bool locked, started;     // it is in this rank's present epoch
  bool unflushed;           // this rank has accessed it since the last call that completed accesses there
  bool fenced;              // this rank has accessed it since the last fence
};

struct window {
  struct annotated base;
  struct comm *comm; // of its own

  // The values of its predefined attributes.
  void *memory;
  MPI_Aint size;
  int unit, flavor;

  bool is_mirrored, is_contiguous; // see shared.h
  int locks;                       // that this rank holds
  bool locked_all;
  bool started, posted;
  bool after_fence;         // the last fence didn't rule out an epoch,
  bool in_fence;            // and no epoch of another kind has begun since,
  bool interleaved;         // or one has, with accesses
  struct request *exposure; // waits for the end of the posted epoch, once the program has asked about it
  uint64_t epoch_stack;     // where the latest epoch began

  struct target targets[];
};

// Makes the window the call's subject.
struct window *check_window(MPI_Win handle, const char *name);

// The epoch in which an access to the target falls. Rejects the call if there is none.
enum epoch_kind window_epoch_of_access(struct window *window, int target);

// Each gives a clause such as "this rank holds a lock on it", or NULL if no epoch of its kind is open.
const char *window_describe_open(const struct window *window); // of any kind
const char *window_describe_access_epoch(const struct window *window);
const char *window_describe_exposure(const struct window *window);
const char *window_describe_fenced(const struct window *window);

// Reports an open epoch and lets go of the memory, when MPI ends without the window being freed.
void window_abandon(struct window *window);

#endif
