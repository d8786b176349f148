#include "mpi/messages/pool.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/session.h"
#include "mpi/requests/launch.h"
#include "mpi/requests/request.h"

struct pool {
  struct request *owner; // of the memory
  void *address;
  int64_t size;
};

struct pool *process_pool;

// Pools are numbered by the slots of their owners.
static uint64_t number_of(const struct pool *pool) {
  return pool ? pool->owner->slot : UINT64_MAX;
}

SIDE_PATH void pool_charge(struct comm *comm, size_t bytes, struct send_head *head) {
  struct session *session = comm->group->session;
  const struct pool *pool = comm->pool ? comm->pool : session && session->pool ? session->pool : process_pool;
  head->slot = NO_SLOT;
  head->pool = number_of(pool);
  if (pool) head->pool_size = pool->address == MPI_BUFFER_AUTOMATIC ? UINT64_MAX : (uint64_t)pool->size;
  head->room = bytes + abi.bsend_overhead;
}

void pool_drop(struct pool **pool) {
  if (!*pool) return;
  request_free_holder(&(*pool)->owner);
  guest_free(*pool);
  *pool = NULL;
}

static void start_drain(struct request *request) {
  entry_record(RECORD_DRAIN, &(struct drain_head){request->pool, request->slot}, sizeof(struct drain_head));
}

static const struct request_class drain_class = {.start = start_drain};

static void attach(struct pool **pool, void *address, int64_t size) {
  if (*pool) reject(FINDING_BAD_MEMORY, MPI_ERR_BUFFER, "a buffer is attached already");
  if (address == MPI_BUFFER_AUTOMATIC) size = 0;
  check_memory(address, size, "buffer");
  *pool = allocate(1, sizeof **pool);
  **pool = (struct pool){request_new_holder(), address, size};
  if (size) guest_own((*pool)->owner->slot, address, size, false, entry_name(), entry_stack());
}

static void flush(const struct pool *pool, struct form form) {
  launch_request(&(struct request){.class = &drain_class, .pool = number_of(pool)}, form, MPI_STATUS_IGNORE);
}

void pool_close(struct pool **pool) {
  if (*pool) flush(*pool, BLOCKING);
  pool_drop(pool);
}

static void detach(struct pool **pool, void *address, struct numbers size) {
  struct pool attached = *pool ? **pool : (struct pool){0};
  pool_close(pool);
  *(void **)address = attached.address;
  number_set(size, 0, attached.size);
}

void mpi_buffer_attach(void *address, int64_t size) {
  attach(&process_pool, address, size);
}

void mpi_buffer_detach(void *address, struct numbers size) {
  detach(&process_pool, address, size);
}

void mpi_buffer_flush(void) {
  flush(process_pool, BLOCKING);
}

void mpi_buffer_iflush(MPI_Request *handle) {
  flush(process_pool, NONBLOCKING(handle));
}

#define POOL_CALLS(type)                                                                                               \
  void mpi_##type##_attach_buffer(struct type *owner, void *address, int64_t size) {                                   \
    attach(&owner->pool, address, size);                                                                               \
  }                                                                                                                    \
  void mpi_##type##_detach_buffer(struct type *owner, void *address, struct numbers size) {                            \
    detach(&owner->pool, address, size);                                                                               \
  }                                                                                                                    \
  void mpi_##type##_flush_buffer(struct type *owner) {                                                                 \
    flush(owner->pool, BLOCKING);                                                                                      \
  }                                                                                                                    \
  void mpi_##type##_iflush_buffer(struct type *owner, MPI_Request *handle) {                                           \
    flush(owner->pool, NONBLOCKING(handle));                                                                           \
  }

POOL_CALLS(comm)
POOL_CALLS(session)
