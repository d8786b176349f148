#include "mpi/datatypes/datatype.h"

#include <stdalign.h>

#include "mpi/calls/arguments.h"
#include "mpi/objects/annotated.h"

// The predefined types are constant data, so that starting a rank costs nothing.
enum {
#define BASIC(name, ...) PLACE_##name,
#define PAIR(name, ...) PLACE_##name,
#include "protocol/basic_types.def"
#undef BASIC
#undef PAIR
  PLACE_MPI_LB,
  PLACE_MPI_UB,
  PREDEFINED
};

#define COMMON(name)                                                                                                   \
  .base = {{(intptr_t)(name), HANDLE_DATATYPE, .permanent = true}}, .committed = true, .ascending = true
#define ALIGNED(offset, type) (((offset) + alignof(type) - 1) / alignof(type) * alignof(type))
#define INDEX_OFFSET(value_type, index_type) ALIGNED(sizeof(value_type), index_type)

static struct datatype predefined[PREDEFINED];

static struct block pair_blocks[][2] = {
#define BASIC(...)
#define PAIR(name, value_type, value, index_type, index)                                                               \
  [PLACE_##name - PLACE_MPI_FLOAT_INT] = {{0, 1, &predefined[PLACE_##value]},                                          \
                                          {INDEX_OFFSET(value_type, index_type), 1, &predefined[PLACE_##index]}},
#include "protocol/basic_types.def"
#undef BASIC
#undef PAIR
};

// clang-format off
static struct datatype predefined[PREDEFINED] = {
#define BASIC(name, c_type, ...)                                                                                       \
  {COMMON(name), .size = sizeof(c_type), .elements = 1, .upper = sizeof(c_type), .true_upper = sizeof(c_type),         \
   .alignment = alignof(c_type), .contiguous = true, .basic = ABI(name), .unit = ABI(name), .lowest_unit = ABI(name)},
#define PAIR(name, value_type, value, index_type, index)                                                               \
  {COMMON(name), .size = sizeof(value_type) + sizeof(index_type), .elements = 2,                                       \
   .upper = sizeof(struct {value_type first; index_type second;}),                                                     \
   .true_upper = INDEX_OFFSET(value_type, index_type) + sizeof(index_type),                                            \
   .alignment = alignof(struct {value_type first; index_type second;}),                                                \
   .contiguous = INDEX_OFFSET(value_type, index_type) == sizeof(value_type),                                           \
   .basic = PLACE_##value - PLACE_##index ? 0 : ABI(value), .unit = ABI(name), .lowest_unit = ABI(name), .repeats = 1, \
   .block_count = 2, .blocks = pair_blocks[PLACE_##name - PLACE_MPI_FLOAT_INT]},
#include "protocol/basic_types.def"
#undef BASIC
#undef PAIR
  {COMMON(MPI_LB), .alignment = 1, .contiguous = true, .lower_is_set = true},
  {COMMON(MPI_UB), .alignment = 1, .contiguous = true, .upper_is_set = true},
};
// clang-format on

static struct datatype *const by_handle[PREDEFINED_TYPES] = {
#define BASIC(name, ...) [ABI(name) - FIRST_PREDEFINED_TYPE] = &predefined[PLACE_##name],
#define PAIR(name, ...) [ABI(name) - FIRST_PREDEFINED_TYPE] = &predefined[PLACE_##name],
#include "protocol/basic_types.def"
    BASIC(MPI_LB) BASIC(MPI_UB)};

struct datatype *datatype_predefined(MPI_Datatype handle) {
  uintptr_t index = (uintptr_t)handle - FIRST_PREDEFINED_TYPE;
  return index < PREDEFINED_TYPES ? by_handle[index] : NULL;
}

void datatype_clear(void *object) {
  struct datatype *type = object;
  for (size_t i = 0; i < type->block_count; i++) object_release(type->blocks[i].type);
  annotated_clear(&type->base);
}

// The least and the greatest offset of a sequence of things.
struct spread {
  int64_t low, high;
};

static struct spread spread_over(struct spread first, int64_t count, int64_t step) {
  int64_t distance = checked_product(count - 1, step);
  return (struct spread){checked_sum(first.low, distance < 0 ? distance : 0),
                         checked_sum(first.high, distance > 0 ? distance : 0)};
}

// Where the items of a block lie, over all repeats.
static struct spread spread_of(const struct datatype *type, const struct block *block) {
  struct spread first = {block->displacement, block->displacement};
  return spread_over(spread_over(first, block->count, datatype_extent(block->type)), type->repeats, type->stride);
}

static void add_bounds(struct datatype *type, const struct block *block, bool first) {
  const struct datatype *old = block->type;
  struct spread spread = spread_of(type, block);
  int64_t lower = checked_sum(spread.low, old->lower), upper = checked_sum(spread.high, old->upper);
  if (first || (old->lower_is_set == type->lower_is_set ? lower < type->lower : old->lower_is_set)) type->lower = lower;
  if (first || (old->upper_is_set == type->upper_is_set ? upper > type->upper : old->upper_is_set)) type->upper = upper;
  type->lower_is_set |= old->lower_is_set;
  type->upper_is_set |= old->upper_is_set;
}

static void add_data(struct datatype *type, const struct block *block) {
  const struct datatype *old = block->type;
  struct spread spread = spread_of(type, block);
  int64_t lower = checked_sum(spread.low, old->true_lower), upper = checked_sum(spread.high, old->true_upper);
  bool first = !type->size;
  type->basic = first || type->basic == old->basic ? old->basic : 0;
  type->unit = first || type->unit == old->unit ? old->unit : 0;
  if (first || lower < type->true_lower) {
    type->true_lower = lower;
    type->lowest_unit = old->lowest_unit;
  }
  if (first || upper > type->true_upper) type->true_upper = upper;
  int64_t items = checked_product(block->count, type->repeats);
  type->size = checked_sum(type->size, checked_product(items, old->size));
  type->elements += items * old->elements;
  if (old->alignment > type->alignment) type->alignment = old->alignment;
  type->anchored |= old->anchored;
}

static bool is_ascending(const struct datatype *type) {
  int64_t start = 0, end = 0;
  for (size_t i = 0; i < type->block_count; i++) {
    const struct block *block = &type->blocks[i];
    const struct datatype *old = block->type;
    if (!old->ascending || (block->count > 1 && datatype_extent(old) < old->true_upper - old->true_lower)) return false;
    if (i == 0) start = end = block->displacement + old->true_lower;
    if (block->displacement + old->true_lower < end) return false;
    end = block->displacement + (block->count - 1) * datatype_extent(old) + old->true_upper;
  }
  return type->repeats <= 1 || type->stride >= end - start;
}

struct datatype *datatype_new(const struct block *blocks, size_t count, int64_t repeats, int64_t stride) {
  struct datatype shape = {.alignment = 1, .repeats = repeats, .stride = stride};
  bool bounded = false;
  for (const struct block *block = blocks; repeats && block < blocks + count; block++) {
    const struct datatype *old = block->type;
    if (!block->count || (!old->size && !old->lower_is_set && !old->upper_is_set)) continue;
    add_bounds(&shape, block, !bounded);
    bounded = true;
    if (old->size) add_data(&shape, block);
  }
  struct datatype *type = object_new(HANDLE_DATATYPE, sizeof *type + count * sizeof *blocks, datatype_clear);
  shape.base = type->base;
  *type = shape;
  type->blocks = (struct block *)(type + 1);
  for (const struct block *block = blocks; repeats && block < blocks + count; block++) {
    if (!block->count || !block->type->size) continue;
    type->blocks[type->block_count++] = *block;
    object_retain(block->type);
  }
  type->base.object.mark = (31 * (uint64_t)type->size + type->true_lower) * 31 + type->true_upper;
  type->ascending = is_ascending(type);
  type->contiguous = type->ascending && type->size == type->true_upper - type->true_lower;
  return type;
}

void datatype_set_bounds(struct datatype *type, int64_t lower, int64_t extent) {
  type->lower = lower;
  type->upper = checked_sum(lower, extent);
  type->lower_is_set = type->upper_is_set = true;
}

void datatype_pad(struct datatype *type) {
  int64_t excess = datatype_extent(type) % type->alignment;
  if (!type->upper_is_set && excess > 0) type->upper = checked_sum(type->upper, type->alignment - excess);
}

static int64_t measure(const struct datatype *type, bool in_bytes) {
  return in_bytes ? type->size : type->elements;
}

// Converts an amount of data from bytes to elements, or back.
static int64_t convert(const struct datatype *type, int64_t amount, bool from_bytes) {
  if (!type->size) return amount ? MPI_UNDEFINED : 0;
  int64_t result = 0;
  for (;;) {
    int64_t repeats = type->block_count ? type->repeats : 1, each = measure(type, from_bytes) / repeats;
    result = checked_sum(result, checked_product(amount / each, measure(type, !from_bytes) / repeats));
    amount %= each;
    if (!amount) return result;
    if (!type->block_count) return MPI_UNDEFINED;
    const struct block *block = type->blocks;
    for (; amount >= block->count * measure(block->type, from_bytes); block++) {
      amount -= block->count * measure(block->type, from_bytes);
      result += block->count * measure(block->type, !from_bytes);
    }
    type = block->type;
  }
}

int64_t datatype_elements_in(const struct datatype *type, int64_t bytes) {
  return convert(type, bytes, true);
}

int64_t datatype_bytes_of(const struct datatype *type, int64_t elements) {
  return convert(type, elements, false);
}

struct datatype *check_datatype(MPI_Datatype handle, const char *name) {
  struct datatype *type = datatype_predefined(handle);
  return type ? type : check_handle(HANDLE_DATATYPE, handle, name);
}

struct datatype *check_committed(MPI_Datatype handle, const char *name) {
  struct datatype *type = check_datatype(handle, name);
  if (type->committed) return type;
  reject_value(FINDING_UNCOMMITTED, MPI_ERR_TYPE, name, SHOW_HANDLE, (intptr_t)handle,
               "MPI_Type_commit has not been called on it");
}
