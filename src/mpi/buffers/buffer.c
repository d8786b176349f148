#include "mpi/buffers/buffer.h"

#include <string.h>

#include "mpi/calls/arguments.h"
#include "protocol/windows.h"

struct walk {
  run_visitor *visit;
  void *context;
  bool by_elements, refused;
  size_t left;    // bytes of data
  struct run run; // that may still grow
};

static void flush(struct walk *walk) {
  if (walk->run.size && !walk->refused) walk->refused = !walk->visit(walk->context, walk->run);
  if (walk->refused) walk->left = 0;
}

static void add_run(struct walk *walk, uintptr_t address, size_t size, uint32_t basic) {
  if (size > walk->left) size = walk->left;
  walk->left -= size;
  if ((uintptr_t)walk->run.address + walk->run.size == address && walk->run.basic == basic) {
    walk->run.size += size;
    return;
  }
  flush(walk);
  walk->run = (struct run){(char *)address, size, basic};
}

static void walk_items(struct walk *walk, const struct datatype *type, uintptr_t address, int64_t count) {
  bool whole = type->contiguous && (type->basic || !walk->by_elements);
  uint32_t basic = walk->by_elements ? type->basic : 0;
  if (whole && datatype_is_run(type, count)) {
    add_run(walk, address + type->true_lower, count * type->size, basic);
    return;
  }
  for (; count-- && walk->left; address += datatype_extent(type)) {
    if (whole) {
      add_run(walk, address + type->true_lower, type->size, basic);
      continue;
    }
    for (int64_t repeat = 0; repeat < type->repeats && walk->left; repeat++)
      for (const struct block *block = type->blocks; block < type->blocks + type->block_count && walk->left; block++)
        walk_items(walk, block->type, address + repeat * type->stride + block->displacement, block->count);
  }
}

SIDE_PATH static bool walk_runs(const struct buffer *buffer, size_t limit, bool by_elements, run_visitor *visit,
                                void *context) {
  struct walk walk = {visit, context, by_elements, .left = limit};
  walk_items(&walk, buffer->type, (uintptr_t)buffer->address, buffer->count);
  flush(&walk);
  return !walk.refused;
}

// Where this is inlined, so is the visitor of a single run.
static inline __attribute__((always_inline)) bool walk_buffer(const struct buffer *buffer, size_t limit,
                                                              bool by_elements, run_visitor *visit, void *context) {
  const struct datatype *type = buffer->type;
  size_t size = buffer_bytes(buffer) < limit ? buffer_bytes(buffer) : limit;
  if (!size) return true;
  if (!datatype_is_run(type, buffer->count) || (by_elements && !type->basic))
    return walk_runs(buffer, limit, by_elements, visit, context);
  return visit(context, (struct run){(char *)((uintptr_t)buffer->address + type->true_lower), size,
                                     by_elements ? type->basic : 0});
}

bool buffer_walk(const struct buffer *buffer, size_t limit, run_visitor *visit, void *context) {
  return walk_buffer(buffer, limit, false, visit, context);
}

bool buffer_walk_elements(const struct buffer *buffer, run_visitor *visit, void *context) {
  return walk_buffer(buffer, SIZE_MAX, true, visit, context);
}

struct bounds buffer_bounds(const struct buffer *buffer) {
  int64_t last = checked_product(buffer->count - 1, datatype_extent(buffer->type));
  uintptr_t address = (uintptr_t)buffer->address;
  return (struct bounds){address + buffer->type->true_lower + (last < 0 ? last : 0),
                         address + buffer->type->true_upper + (last > 0 ? last : 0)};
}

struct buffer buffer_of(const void *address, int64_t count, MPI_Datatype type) {
  return (struct buffer){(char *)address, count, datatype_predefined(type), "the buffer"};
}

static bool append_run(void *context, struct run run) {
  (void)context;
  guest_append(run.address, run.size);
  return true;
}

void buffer_append(const struct buffer *buffer) {
  buffer_walk(buffer, SIZE_MAX, append_run, NULL);
}

static bool append_range(void *context, struct run run) {
  (void)context;
  guest_append(&(struct range){(uintptr_t)run.address, run.size}, sizeof(struct range));
  return true;
}

SIDE_PATH void buffer_append_ranges(const struct buffer *buffer, size_t size) {
  buffer_walk(buffer, size, append_range, NULL);
}

static bool take_run(void *tracked, struct run run) {
  (*(bool *)tracked ? guest_take : guest_take_untracked)(run.address, run.size);
  return true;
}

void buffer_take(const struct buffer *buffer, size_t size) {
  buffer_walk(buffer, size, take_run, &(bool){true});
}

void buffer_take_untracked(const struct buffer *buffer, size_t size) {
  buffer_walk(buffer, size, take_run, &(bool){false});
}

static bool set_aside_run(void *context, struct run run) {
  (void)context;
  guest_set_aside(run.address, run.size);
  return true;
}

void buffer_set_aside(const struct buffer *buffer) {
  buffer_walk(buffer, SIZE_MAX, set_aside_run, NULL);
}

static bool take_back_run(void *context, struct run run) {
  size_t *filled = context, skipped = *filled < run.size ? *filled : run.size;
  *filled -= skipped;
  if (skipped < run.size) guest_take_back(run.address + skipped, run.size - skipped);
  return true;
}

void buffer_take_back(const struct buffer *buffer, size_t filled) {
  if (filled < buffer_bytes(buffer)) buffer_walk(buffer, SIZE_MAX, take_back_run, &filled);
}

static bool pack_run(void *context, struct run run) {
  char **packed = context;
  memmove(*packed, run.address, run.size);
  *packed += run.size;
  return true;
}

void buffer_pack(const struct buffer *buffer, void *packed) {
  buffer_walk(buffer, SIZE_MAX, pack_run, &(char *){packed});
}

static bool unpack_run(void *context, struct run run) {
  const char **packed = context;
  memmove(run.address, *packed, run.size);
  *packed += run.size;
  return true;
}

void buffer_unpack(const struct buffer *buffer, const void *packed) {
  buffer_walk(buffer, SIZE_MAX, unpack_run, &(const char *){packed});
}

struct ownership {
  uint32_t owner;
  bool exclusive;
  const char *label;
  uint64_t stack;
};

static bool own_run(void *context, struct run run) {
  const struct ownership *claim = context;
  guest_own(claim->owner, run.address, run.size, claim->exclusive, claim->label, claim->stack);
  return true;
}

SIDE_PATH void buffer_own(const struct buffer *buffer, uint32_t owner, bool exclusive, const char *label,
                          uint64_t stack) {
  buffer_walk(buffer, SIZE_MAX, own_run, &(struct ownership){owner, exclusive, label, stack});
}
