#include "debuginfo/lengths.h"

#include "debuginfo/expressions.h"
#include "support/invariant.h"

// An inlined call has its own instance of the variable that the type names.
static bool is_instance(Dwarf_Die entry, const Dwarf_Die *variable) {
  return entry.addr == variable->addr ||
         (entry_follow(&entry, DW_AT_abstract_origin, &entry) && entry.addr == variable->addr);
}

// A bound is a constant, an expression, or a variable that the compiler has made.
static bool read_bound(const struct scene *scene, const struct declaration *array, Dwarf_Die *dimension, unsigned name,
                       uint64_t *bound) {
  size_t frame = array->frame;
  if (entry_constant(dimension, name, bound)) return true;
  Dwarf_Die variable;
  if (!entry_follow(dimension, name, &variable)) {
    struct expression expression = expression_of(dimension, name, 0);
    expression.object = array->descriptor;
    return expression_value(scene, frame, &expression, bound);
  }
  array_each(local, &scene_layout(scene, frame)->locals) {
    if (local->in_scope && is_instance(local->entry, &variable)) return expression_load(scene, frame, local, bound);
  }
  return false;
}

bool lengths_bound(const struct scene *scene, const struct declaration *array, Dwarf_Die *dimension, unsigned name,
                   int64_t *bound) {
  if (name != DW_AT_lower_bound || dwarf_hasattr(dimension, name))
    return read_bound(scene, array, dimension, name, (uint64_t *)bound);
  *bound = entry_is_fortran(dimension);
  return true;
}

static uint64_t read_length(const struct scene *scene, size_t frame, Dwarf_Die *dimension) {
  struct declaration array = {.frame = frame};
  int64_t lower, upper;
  if (lengths_bound(scene, &array, dimension, DW_AT_count, &upper)) return (uint64_t)upper;
  bool is_known = lengths_bound(scene, &array, dimension, DW_AT_lower_bound, &lower) &&
                  lengths_bound(scene, &array, dimension, DW_AT_upper_bound, &upper);
  return is_known && lower <= upper ? (uint64_t)upper - (uint64_t)lower + 1 : 0;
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
  struct shape shape = shape_of_elements(element, size);
  shape.fortran = array->shape->fortran;
  return shape;
}
