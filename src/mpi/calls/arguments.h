// The checks of arguments that need no particular kind of object; each kind has its own check, in its own module.
// All return what the implementation gets, or reject the call.
#ifndef AISLINN_MPI_ARGUMENTS_H
#define AISLINN_MPI_ARGUMENTS_H

#include "mpi/calls/report.h"

enum { TAG_UPPER_BOUND = (1 << 30) - 1, LEAST_TAG_UPPER_BOUND = 32767 };

void check_initialized(void);

// An object that the program has created.
void *check_handle(enum handle_kind kind, const void *handle, const char *name);

int check_rank_among(int rank, int size, const char *name);
int check_rank_for(int code, int rank, int size, const char *name); // with another error code

int check_tag(int tag, const char *name);
int check_receive_tag(int tag, const char *name);
int64_t check_not_negative(enum finding_kind kind, int code, int64_t value, const char *name);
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
