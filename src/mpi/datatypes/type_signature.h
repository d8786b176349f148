// The signature of a buffer's data, in the form of protocol/signature.h.
#ifndef AISLINN_MPI_TYPE_SIGNATURE_H
#define AISLINN_MPI_TYPE_SIGNATURE_H

#include "mpi/calls/parameters.h"
#include "protocol/signature.h"

// It lies in `single` if all elements are alike, and otherwise among the call's temporaries.
struct signature type_signature(const struct buffer *buffer, struct term *single);

// Adds it to the last record.
void type_signature_field(const struct buffer *buffer);

#endif
