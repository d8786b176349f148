// A parcel is packed data whose datatypes are known: MPI_Pack has written it, or it has come in a message with its
// sender's signature. It is forgotten when its memory goes, and counts only while its bytes are as they were.
#ifndef AISLINN_MPI_PARCEL_H
#define AISLINN_MPI_PARCEL_H

#include "mpi/buffers/buffer.h"

// MPI_Pack has written the data, at this position of a buffer.
void parcel_add(const char *packed, int64_t position, const struct buffer *data);

// Reports a datatype with which the bytes at this address were not packed.
void parcel_check(const char *address, const struct buffer *data);

// Adds the signature of a buffer that is sent to the last record, with its contents if it begins a parcel.
void parcel_signature_field(const struct buffer *buffer);

// Whether a buffer that is received into wants its sender's signature, and the reading of that from the reply, once
// the buffer has its bytes.
bool parcel_is_wanted(const struct buffer *buffer);
void parcel_take(const struct buffer *buffer, size_t filled);

// The receive has given its buffer back, so the parcel in it can be read.
void parcel_finish(const struct buffer *buffer);

// Forgets the parcels whose memory is gone, so that they don't keep states apart.
void parcel_sweep(void);

#endif
