// The arguments from which a datatype was built, for MPI_Type_get_envelope and MPI_Type_get_contents.
#ifndef AISLINN_MPI_CONTENTS_H
#define AISLINN_MPI_CONTENTS_H

#include "mpi/datatypes/datatype.h"

enum content_kind { INTEGERS, ADDRESSES, LARGE_COUNTS, DATATYPES, CONTENT_KINDS };

// One argument of a constructor. In a large-count form, those of 64 bits are large counts whatever their kind.
struct content {
  enum content_kind kind;
  struct numbers values; // for DATATYPES, pointers to struct datatype
  int64_t count;
};

#define INTEGER(value)                                                                                                 \
  { INTEGERS, NUMBERS((int[]){value}), 1 }
#define COUNT(value)                                                                                                   \
  { INTEGERS, NUMBERS((int64_t[]){value}), 1 }
#define ADDRESS(value)                                                                                                 \
  { ADDRESSES, NUMBERS((int64_t[]){value}), 1 }
#define OLD_TYPE(type)                                                                                                 \
  { DATATYPES, NUMBERS((struct datatype *[]){type}), 1 }

// Notes the constructor's arguments in a new type, and turns the reference to that into a handle.
#define contents_publish(type, combiner, ...)                                                                          \
  contents_publish_list(type, combiner, (struct content[]){__VA_ARGS__, {.kind = CONTENT_KINDS}})

MPI_Datatype contents_publish_list(struct datatype *type, int combiner, const struct content *arguments);

// The predefined type that a type is, or duplicates, as an ABI value; otherwise 0.
uint32_t contents_predefined(const struct datatype *type);

#endif
