// Info objects, and the hints of other objects. All hints are kept and given back.
#ifndef AISLINN_MPI_INFO_H
#define AISLINN_MPI_INFO_H

#include "mpi/calls/object.h"

// Where an info is only read, NULL stands for an empty one.
struct info *info_copy(const struct info *info);
const char *info_look_up(const struct info *info, const char *key);
bool info_is_true(const struct info *info, const char *key);
void info_put(struct info *info, const char *key, const char *value);
void info_put_number(struct info *info, const char *key, int64_t value);
size_t info_key_size(const struct info *info, int n); // with its terminator; 0 if there is no such key

void info_add_hints(struct annotated *owner, const struct info *hints);
MPI_Info info_hand_out_hints(const struct annotated *owner);

struct info *check_info(MPI_Info handle, const char *name);
struct info *check_hints(MPI_Info handle, const char *name); // NULL for MPI_INFO_NULL

#endif
