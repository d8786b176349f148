// Files, and what all calls on them share.
#ifndef AISLINN_MPI_FILE_H
#define AISLINN_MPI_FILE_H

#include <stdnoreturn.h>

#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/files/view.h"
#include "protocol/io.h"

struct file {
  struct annotated base;
  struct comm *comm; // of its own
  char *path;        // absolute
  uint32_t node;
  int mode;
  bool is_atomic;
  struct view view;
  int64_t position;   // of the individual pointer, in etypes
  int64_t least_size; // that this rank has given the file itself

  // A collective call that sets the shared pointer begins a new one, so it needn't wait for the other ranks.
  struct {
    uint64_t name;
    int64_t start;
  } shared;

  struct request *split; // of a split collective that has begun, or NULL
};

// These make the file the call's subject. MPI_FILE_NULL has the error handler of calls that have no file.
struct file *check_file(MPI_File handle, const char *name);
struct file *check_file_or_null(MPI_File handle, const char *name);
struct comm *check_file_comm(MPI_Comm handle, const char *name);
const char *check_file_name(const char *filename, const char *name);
struct file *file_null(void);

// Ends the call after an error of Linux. It is a finding only if errors are fatal.
noreturn void file_fail(int error, const char *path);
int file_error_code(int error);

enum file_need { NEEDS_READING = 1, NEEDS_WRITING = 2, NEEDS_SEEKING = 4 };

// Rejects the call unless the file's mode allows all that it needs.
void file_require(const struct file *file, unsigned needs);

static inline struct io_head file_head(const struct file *file, enum io_action action, uint64_t amount) {
  return (struct io_head){file->comm->context, amount, NO_SLOT, file->node, action, file->is_atomic ? IO_ATOMIC : 0};
}

// An operation without data. Waits for it, and returns the value of its result. The path may be NULL.
int64_t file_ask(struct io_head head, const char *path);
int64_t file_measure(const struct file *file);

static inline bool file_is_leader(const struct file *file) {
  return file->comm->group->rank == 0;
}

// A collective on the file, with room for all ranks. No split collective may be under way.
struct join *file_join(struct file *file);

// Runs a join in which the leader gives all ranks a number, and returns that.
int64_t file_spread(struct join *join, int64_t value);

#endif
