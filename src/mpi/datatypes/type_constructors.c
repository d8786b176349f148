// The constructors of datatypes from blocks.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/datatypes/contents.h"
#include "mpi/objects/attribute.h"

static struct datatype *vector(int64_t count, int64_t length, int64_t stride, struct datatype *old) {
  return datatype_new(&(struct block){0, length, old}, 1, count, stride);
}

static struct datatype *anchored(struct datatype *type) {
  type->anchored = true;
  return type;
}

void mpi_type_contiguous(int64_t count, struct datatype *old, MPI_Datatype *handle) {
  *handle = contents_publish(vector(1, count, 0, old), MPI_COMBINER_CONTIGUOUS, COUNT(count), OLD_TYPE(old));
}

void mpi_type_vector(int64_t count, int64_t length, int64_t stride, struct datatype *old, MPI_Datatype *handle) {
  struct datatype *type = vector(count, length, checked_product(stride, datatype_extent(old)), old);
  *handle = contents_publish(type, MPI_COMBINER_VECTOR, COUNT(count), COUNT(length), COUNT(stride), OLD_TYPE(old));
}

void mpi_type_create_hvector(int64_t count, int64_t length, int64_t stride, struct datatype *old,
                             MPI_Datatype *handle) {
  struct datatype *type = anchored(vector(count, length, stride, old));
  *handle = contents_publish(type, MPI_COMBINER_HVECTOR, COUNT(count), COUNT(length), ADDRESS(stride), OLD_TYPE(old));
}

// Blocks with lengths or types of their own where those arrays are given, and otherwise like `pattern`, whose
// displacement is the unit of theirs.
static struct datatype *indexed(int64_t count, struct block pattern, struct numbers displacements,
                                const struct numbers *lengths, struct datatype *const *types) {
  struct block *blocks = temporary(count, sizeof *blocks);
  for (int64_t i = 0; i < count; i++) {
    blocks[i].displacement = checked_product(number_at(displacements, i), pattern.displacement);
    blocks[i].count = lengths ? check_length(number_at(*lengths, i), "a block's length") : pattern.count;
    blocks[i].type = types ? types[i] : pattern.type;
  }
  return datatype_new(blocks, count, 1, 0);
}

void mpi_type_indexed(int64_t count, struct numbers lengths, struct numbers displacements, struct datatype *old,
                      MPI_Datatype *handle) {
  struct datatype *type = indexed(count, (struct block){datatype_extent(old), 0, old}, displacements, &lengths, NULL);
  *handle = contents_publish(type, MPI_COMBINER_INDEXED, COUNT(count), {INTEGERS, lengths, count},
                             {INTEGERS, displacements, count}, OLD_TYPE(old));
}

void mpi_type_create_hindexed(int64_t count, struct numbers lengths, struct numbers displacements, struct datatype *old,
                              MPI_Datatype *handle) {
  struct datatype *type = anchored(indexed(count, (struct block){1, 0, old}, displacements, &lengths, NULL));
  *handle = contents_publish(type, MPI_COMBINER_HINDEXED, COUNT(count), {INTEGERS, lengths, count},
                             {ADDRESSES, displacements, count}, OLD_TYPE(old));
}

void mpi_type_create_indexed_block(int64_t count, int64_t length, struct numbers displacements, struct datatype *old,
                                   MPI_Datatype *handle) {
  struct datatype *type = indexed(count, (struct block){datatype_extent(old), length, old}, displacements, NULL, NULL);
  *handle = contents_publish(type, MPI_COMBINER_INDEXED_BLOCK, COUNT(count), COUNT(length),
                             {INTEGERS, displacements, count}, OLD_TYPE(old));
}

void mpi_type_create_hindexed_block(int64_t count, int64_t length, struct numbers displacements, struct datatype *old,
                                    MPI_Datatype *handle) {
  struct datatype *type = anchored(indexed(count, (struct block){1, length, old}, displacements, NULL, NULL));
  *handle = contents_publish(type, MPI_COMBINER_HINDEXED_BLOCK, COUNT(count), COUNT(length),
                             {ADDRESSES, displacements, count}, OLD_TYPE(old));
}

void mpi_type_create_struct(int64_t count, struct numbers lengths, struct numbers displacements,
                            const MPI_Datatype *handles, MPI_Datatype *handle) {
  struct datatype **types = temporary(count, sizeof *types);
  for (int64_t i = 0; i < count; i++) types[i] = check_datatype(handles[i], "a member of array_of_types");
  struct datatype *type = anchored(indexed(count, (struct block){.displacement = 1}, displacements, &lengths, types));
  datatype_pad(type);
  *handle = contents_publish(type, MPI_COMBINER_STRUCT, COUNT(count), {INTEGERS, lengths, count},
                             {ADDRESSES, displacements, count}, {DATATYPES, NUMBERS(types), count});
}

void mpi_type_create_resized(struct datatype *old, int64_t lower, int64_t extent, MPI_Datatype *handle) {
  struct datatype *type = vector(1, 1, 0, old);
  datatype_set_bounds(type, lower, extent);
  *handle = contents_publish(type, MPI_COMBINER_RESIZED, ADDRESS(lower), ADDRESS(extent), OLD_TYPE(old));
}

void mpi_type_dup(struct datatype *old, MPI_Datatype *handle) {
  struct datatype *type = vector(1, 1, 0, old);
  type->committed = old->committed;
  MPI_Datatype copy = contents_publish(type, MPI_COMBINER_DUP, OLD_TYPE(old));
  *handle = MPI_DATATYPE_NULL;
  attributes_copy(&old->base, &type->base);
  *handle = copy;
}

void mpi_type_commit(MPI_Datatype *handle) {
  struct datatype *type = check_datatype(*handle, "datatype");
  if (!type->committed) type->committed = true;
}

void mpi_type_free(MPI_Datatype *handle) {
  struct datatype *type = check_datatype(*handle, "datatype");
  if (type->base.object.permanent)
    reject(FINDING_FREEING_PREDEFINED_TYPE, MPI_ERR_TYPE, "%s is predefined, and can't be freed",
           SHOWN_HANDLE(*handle));
  if (type->base.object.copies == 1) attributes_delete_all(&type->base);
  object_withdraw(type);
  *handle = MPI_DATATYPE_NULL;
}
