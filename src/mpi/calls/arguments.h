// The checks that kinds.tbl names. Each returns what the implementation gets, or rejects the call.
#ifndef AISLINN_MPI_ARGUMENTS_H
#define AISLINN_MPI_ARGUMENTS_H

#include "mpi/calls/report.h"

enum { TAG_UPPER_BOUND = (1 << 30) - 1 };

void check_initialized(void);

// An object that the program has created.
void *check_handle(enum handle_kind kind, const void *handle, const char *name);

// Likewise, and the first such object of a call chooses its error handler.
void *check_subject(enum handle_kind kind, const void *handle, const char *name);

struct comm *check_comm(MPI_Comm handle, const char *name);
struct comm *check_intracomm(MPI_Comm handle, const char *name);
struct comm *check_intercomm(MPI_Comm handle, const char *name);
struct comm *check_topology(MPI_Comm handle, int kind, const char *name); // of any kind, for 0
struct datatype *check_datatype(MPI_Datatype handle, const char *name);
struct datatype *check_committed(MPI_Datatype handle, const char *name);
struct group *check_group(MPI_Group handle, const char *name);
struct op *check_op(MPI_Op handle, const char *name);
struct info *check_info(MPI_Info handle, const char *name);
struct info *check_hints(MPI_Info handle, const char *name); // NULL for MPI_INFO_NULL
struct errhandler *check_errhandler(MPI_Errhandler handle, const char *name);

// Ranks, in the call's communicator or window.
int check_rank(int rank, const char *name);
int check_peer(int rank, const char *name);
int check_source(int rank, const char *name);
int check_root(int rank, const char *name);
int check_rank_among(int rank, int size, const char *name);

int check_tag(int tag, const char *name);
int check_receive_tag(int tag, const char *name);
int64_t check_count(int64_t count, const char *name);
int64_t check_length(int64_t length, const char *name);
int64_t check_size(int64_t size, const char *name);
int64_t check_range(int64_t value, int64_t low, int64_t high, const char *name);

void *check_pointer(const void *pointer, const char *name);

#define check_array(array, length, name) ((length) > 0 && !(array) ? (void)check_pointer(NULL, name) : (void)0)

// Arithmetic on sizes and displacements, which rejects the call if it overflows.
int64_t checked_sum(int64_t left, int64_t right);
int64_t checked_product(int64_t left, int64_t right);

// Copies as much of a string as fits into `size` bytes with its terminator, and returns that length.
int give_string(char *into, const char *text, size_t size, const char *name);

#endif
