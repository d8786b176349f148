#include "mpi/collectives/layout.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/dialect.h"

static struct numbers types_of(const struct layout *layout) {
  return (struct numbers){(void *)layout->types, dialect_handle_size(current->language, MEANING_DATATYPE)};
}

static MPI_Datatype type_at(const struct layout *layout, int index) {
  return (MPI_Datatype)dialect_in(current->language, MEANING_DATATYPE, number_at(types_of(layout), index));
}

// Checks what it uses, so arguments that aren't significant on this rank may hold anything.
static struct buffer block_at(const struct layout *layout, int index, enum use use) {
  struct buffer block = {layout->address, layout->count, .name = layout->name};
  int64_t displacement = 0;
  if (layout->counts.width) {
    check_pointer(layout->counts.items, layout->count_name);
    check_pointer(layout->displacements.items, "the array of displacements");
    block.count = number_at(layout->counts, index);
    displacement = number_at(layout->displacements, index);
  }
  check_count(block.count, layout->count_name);
  if (!layout->counts.width) displacement = checked_product(index, block.count);
  MPI_Datatype type = layout->type;
  if (layout->typed_blocks) {
    check_pointer(layout->types, layout->type_name);
    type = block.count ? type_at(layout, index) : MPI_BYTE;
  }
  block.type = check_committed(type, layout->type_name);
  if (block.address == MPI_IN_PLACE)
    reject(FINDING_BAD_IN_PLACE, MPI_ERR_BUFFER, "%s can't be MPI_IN_PLACE here", block.name);
  if (!layout->typed_blocks) displacement = checked_product(displacement, datatype_extent(block.type));
  if (!block.address && !layout->typed_blocks) check_buffer_arguments(&block, use);
  block.address = (char *)((uintptr_t)block.address + displacement);
  return block;
}

void layout_check_arrays(struct join *join, const struct layout *layout, int blocks) {
  join_add_array(join, layout->counts, blocks, layout->count_name);
  join_add_array(join, layout->displacements, blocks, layout->displacement_name);
  join_add_array(join, types_of(layout), blocks, layout->type_name);
}

static void describe(struct blocks *blocks, const struct layout *layout) {
  blocks->base = layout->address;
  blocks->anchored = layout->typed_blocks;
  blocks->displaced = layout->displacements.width && !layout->typed_blocks;
}

uint32_t layout_give(struct join *join, const struct layout *layout, int index) {
  uint32_t block = join_give(join, block_at(layout, index, USE_SEND));
  describe(&join->given, layout);
  return block;
}

uint32_t layout_take(struct join *join, const struct layout *layout, int index) {
  uint32_t block = join_take(join, block_at(layout, index, USE_STORE));
  describe(&join->taken, layout);
  return block;
}
