// MPI_Pack and its relatives. Packed data is the elements themselves, without gaps or a header.
#include <string.h>

#include "mpi/buffers/buffer_checks.h"
#include "mpi/buffers/external32.h"
#include "mpi/buffers/parcel.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"

// Checks both sides, and advances the position over the packed bytes, whose address it returns.
static char *reserve(const struct buffer *data, enum use use, struct buffer packed, struct numbers position,
                     int64_t bytes) {
  int64_t start = check_length(number_at(position, 0), "position");
  if (start > packed.count || bytes > packed.count - start)
    reject(FINDING_PACKING_OVERFLOW, MPI_ERR_TRUNCATE,
           "%" PRId64 " bytes from position %" PRId64 " don't fit into the %" PRId64 " of %s", bytes, start,
           packed.count, packed.name);
  packed.count = bytes;
  check_buffer_arguments(&packed, use == USE_STORE ? USE_LOAD : USE_STORE);
  packed.address += start;
  check_buffer(data, use);
  check_buffer(&packed, use == USE_STORE ? USE_LOAD : USE_STORE);
  number_set(position, 0, start + bytes);
  return packed.address;
}

static struct buffer packed_buffer(const void *address, int64_t size, const char *name) {
  return (struct buffer){(char *)address, size, datatype_predefined(MPI_PACKED), name};
}

void mpi_pack(const struct buffer *data, void *packed, int64_t size, struct numbers position, struct comm *comm) {
  (void)comm;
  int64_t bytes = checked_product(data->count, data->type->size);
  char *start = reserve(data, USE_LOAD, packed_buffer(packed, size, "outbuf"), position, bytes);
  buffer_pack(data, start);
  parcel_add(packed, start - (char *)packed, data);
}

void mpi_unpack(const void *packed, int64_t size, struct numbers position, const struct buffer *data,
                struct comm *comm) {
  (void)comm;
  int64_t bytes = checked_product(data->count, data->type->size);
  const char *start = reserve(data, USE_STORE, packed_buffer(packed, size, "inbuf"), position, bytes);
  parcel_check(start, data);
  buffer_unpack(data, start);
}

void mpi_pack_size(int64_t count, struct datatype *type, struct comm *comm, struct numbers size) {
  (void)comm;
  number_set(size, 0, checked_product(count, type->size));
}

static int64_t external_bytes(const char *representation, int64_t count, const struct datatype *type) {
  if (strcmp(representation, "external32") != 0)
    reject(FINDING_BAD_ARGUMENT, MPI_ERR_UNSUPPORTED_DATAREP, "datarep is '%.100s', but it must be 'external32'",
           representation);
  return checked_product(count, external32_size(type));
}

void mpi_pack_external(const char *representation, const struct buffer *data, void *packed, int64_t size,
                       struct numbers position) {
  int64_t bytes = external_bytes(representation, data->count, data->type);
  external32_pack(data, reserve(data, USE_LOAD, packed_buffer(packed, size, "outbuf"), position, bytes));
}

void mpi_unpack_external(const char *representation, const void *packed, int64_t size, struct numbers position,
                         const struct buffer *data) {
  int64_t bytes = external_bytes(representation, data->count, data->type);
  external32_unpack(data, reserve(data, USE_STORE, packed_buffer(packed, size, "inbuf"), position, bytes));
}

void mpi_pack_external_size(const char *representation, int64_t count, struct datatype *type, struct numbers size) {
  number_set(size, 0, external_bytes(representation, count, type));
}
