// Point-to-point requests: a send, a receive, or both.
#ifndef AISLINN_MPI_TRANSFER_H
#define AISLINN_MPI_TRANSFER_H

#include "mpi/requests/request.h"

struct request transfer_draft(struct comm *comm);
void transfer_add_send(struct request *draft, const struct buffer *buffer, int destination, int tag);
void transfer_add_receive(struct request *draft, const struct buffer *buffer, int source, int tag);

// As the members of struct request_class.
void transfer_start(struct request *request);
void transfer_take(struct request *request, const struct completion *completion);

// The source in a receive's or a probe's head, and the field that lists who could send.
int32_t transfer_source(const struct comm *comm, int source);
void transfer_senders_field(const struct comm *comm, int source);

// Whether it is a plain send or receive, or both.
bool transfer_is_class_of(const struct request *request);

#endif
