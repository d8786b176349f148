#include "debuginfo/lengths.h"

#include "debuginfo/expressions.h"
#include "support/invariant.h"

// An inlined call has its own instance of the variable that the type names.
static bool is_instance(Dwarf_Die entry, const Dwarf_Die *variable) {
  return entry.addr == variable->addr ||
         (entry_follow(&entry, DW_AT_abstract_origin, &entry) && entry.addr == variable->addr);
}

// A bound is a constant, an expression, or a variable that the compiler has made.
static bool read_bound(const struct scene *scene, size_t frame, Dwarf_Die *dimension, unsigned name, uint64_t *bound) {
  if (entry_constant(dimension, name, bound)) return true;
  Dwarf_Die variable;
  if (!entry_follow(dimension, name, &variable)) {
    struct expression expression = expression_of(dimension, name, 0);
    return expression_value(scene, frame, &expression, bound);
  }
  array_each(local, &scene_layout(scene, frame)->locals) {
    if (local->in_scope && is_instance(local->entry, &variable)) return expression_load(scene, frame, local, bound);
  }
  return false;
}

static uint64_t read_length(const struct scene *scene, size_t frame, Dwarf_Die *dimension) {
  uint64_t bound;
  if (read_bound(scene, frame, dimension, DW_AT_count, &bound)) return bound;
  return read_bound(scene, frame, dimension, DW_AT_upper_bound, &bound) ? bound + 1 : 0;
}

struct shape lengths_shape(const struct scene *scene, size_t frame, const struct local *array) {
  assert(array->shape->varies);
  const struct shape *element = shape_innermost(array->shape);
  uint64_t size = element->size;
  Dwarf_Die type = array->entry, dimension;
  while (entry_type(&type, &type) && dwarf_tag(&type) == DW_TAG_array_type && !dwarf_hasattr(&type, DW_AT_GNU_vector))
    EACH_CHILD(dimension, &type) {
      if (__builtin_mul_overflow(size, read_length(scene, frame, &dimension), &size)) size = 0;
    }
  return shape_of_elements(element, size);
}
