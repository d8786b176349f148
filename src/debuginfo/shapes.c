// Reads types from DWARF, each once, and searches them in time that doesn't grow with the length of arrays.
#include "debuginfo/shapes.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "support/alloc.h"
#include "support/invariant.h"

static const struct shape opaque = {.kind = SHAPE_OPAQUE};

static int compare_shapes(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct shape *)left)->entry, b = (uintptr_t)((const struct shape *)right)->entry;
  return (a > b) - (a < b);
}

static void free_shape(void *item) {
  struct shape *shape = item;
  free(shape->members);
  free(shape);
}

void shapes_free(struct shapes *shapes) {
  tdestroy(shapes->tree, free_shape);
}

static struct shape *add_shape(struct shapes *shapes, const void *entry) {
  struct shape *shape = alloc_zeroed(1, sizeof *shape);
  shape->entry = entry;
  struct shape **added = alloc_checked(tsearch(shape, &shapes->tree, compare_shapes));
  assert(*added == shape);
  return shape;
}

static void set_number(struct shape *shape, enum shape_kind kind, uint64_t width, const char *name) {
  shape->kind = kind;
  shape->width = width;
  shape->name = name ? name : "number";
}

static void read_base_type(struct shape *shape, Dwarf_Die *type) {
  Dwarf_Word encoding;
  if (!entry_constant(type, DW_AT_encoding, &encoding)) return;
  switch (encoding) {
  case DW_ATE_float: set_number(shape, SHAPE_REAL, shape->size, dwarf_diename(type)); break;
  case DW_ATE_complex_float: set_number(shape, SHAPE_REAL, shape->size / 2, dwarf_diename(type)); break;
  case DW_ATE_boolean:
  case DW_ATE_signed:
  case DW_ATE_signed_char:
  case DW_ATE_unsigned:
  case DW_ATE_unsigned_char:
  case DW_ATE_UTF:
    // MPI has no datatype for wider integers, so they travel in pieces.
    if (shape->size <= sizeof(uint64_t)) set_number(shape, SHAPE_INTEGER, shape->size, dwarf_diename(type));
    shape->sign = encoding == DW_ATE_signed ? SIGN_SIGNED : encoding == DW_ATE_unsigned ? SIGN_UNSIGNED : SIGN_NONE;
    break;
  default: break;
  }
}

static uint64_t dimension_length(Dwarf_Die *dimension) {
  Dwarf_Word value;
  if (entry_constant(dimension, DW_AT_count, &value)) return value;
  return entry_constant(dimension, DW_AT_upper_bound, &value) ? value + 1 : 0;
}

struct shape shape_of_elements(const struct shape *element, uint64_t size) {
  bool is_typed = element->size > 1 && element->kind != SHAPE_OPAQUE;
  return (struct shape){.kind = is_typed ? SHAPE_ARRAY : SHAPE_OPAQUE, .size = size, .element = element};
}

const struct shape *shape_innermost(const struct shape *shape) {
  while (shape->element) shape = shape->element;
  return shape;
}

// Makes `array` the array of this dimension and those after it. Each inner one is identified by its dimension.
static void read_dimensions(struct shapes *shapes, struct shape *array, Dwarf_Die *dimension,
                            const struct shape *element) {
  Dwarf_Die next;
  if (!dwarf_siblingof(dimension, &next)) {
    struct shape *row = add_shape(shapes, next.addr);
    read_dimensions(shapes, row, &next, element);
    element = row;
  }
  const void *entry = array->entry;
  *array = shape_of_elements(element, dimension_length(dimension) * element->size);
  array->entry = entry;
  array->open_end = array->varies = !array->size;
}

static void read_fortran_array(struct shapes *shapes, struct shape *shape, Dwarf_Die *type) {
  if (entry_is_descriptor(type)) {
    shape->pointer = *type;
    set_number(shape, SHAPE_INTEGER, sizeof(void *), "descriptor");
    return;
  }
  const void *entry = shape->entry;
  *shape = shape_of_elements(shapes_of(shapes, type), shape->size);
  shape->entry = entry;
  shape->fortran = *type;
  shape->open_end = shape->varies = !shape->size;
}

static void read_array(struct shapes *shapes, struct shape *shape, Dwarf_Die *type) {
  Dwarf_Die dimension;
  // A SIMD register's declared elements say nothing of its use.
  if (dwarf_hasattr(type, DW_AT_GNU_vector) || dwarf_child(type, &dimension)) return;
  read_dimensions(shapes, shape, &dimension, shapes_of(shapes, type));
}

// Leaves out bit fields, static members and virtual bases, which have no bytes at a fixed offset.
static void read_struct(struct shapes *shapes, struct shape *shape, Dwarf_Die *type) {
  Dwarf_Die die;
  EACH_CHILD(die, type) {
    Dwarf_Word offset;
    if (dwarf_tag(&die) != DW_TAG_member && dwarf_tag(&die) != DW_TAG_inheritance) continue;
    if (dwarf_hasattr(&die, DW_AT_bit_size) || !entry_constant(&die, DW_AT_data_member_location, &offset)) continue;
    struct member member = {dwarf_diename(&die), offset, shapes_of(shapes, &die)};
    shape->members = alloc_resize(shape->members, shape->member_count + 1, sizeof member);
    shape->members[shape->member_count++] = member;
    shape->open_end = member.shape->open_end;
  }
  shape->kind = SHAPE_STRUCT;
}

static void read_type(struct shapes *shapes, struct shape *shape, Dwarf_Die *type) {
  shape->size = entry_size(type);
  if (entry_is_fortran(type)) shape->fortran = *type;
  switch (dwarf_tag(type)) {
  case DW_TAG_base_type: read_base_type(shape, type); break;
  case DW_TAG_enumeration_type: set_number(shape, SHAPE_INTEGER, shape->size, "enum"); break;
  case DW_TAG_pointer_type:
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    shape->pointer = *type;
    set_number(shape, SHAPE_INTEGER, shape->size, "pointer");
    break;
  case DW_TAG_array_type: (shape->fortran.addr ? read_fortran_array : read_array)(shapes, shape, type); break;
  case DW_TAG_class_type:
  case DW_TAG_structure_type: read_struct(shapes, shape, type); break;
  default: break;
  }
}

const struct shape *shapes_of(struct shapes *shapes, Dwarf_Die *declaration) {
  Dwarf_Die type;
  if (!entry_type(declaration, &type)) return &opaque;
  struct shape **known = tfind(&(struct shape){.entry = type.addr}, &shapes->tree, compare_shapes);
  if (known) return *known;
  struct shape *shape = add_shape(shapes, type.addr);
  read_type(shapes, shape, &type);
  return shape;
}

const struct shape *shapes_target(struct shapes *shapes, const struct shape *pointer) {
  Dwarf_Die type = pointer->pointer;
  assert(type.addr);
  const struct shape *target = shapes_of(shapes, &type);
  return target == &opaque ? NULL : target;
}

static struct number find_in_part(const struct shape *part, uint64_t offset, uint64_t first, uint64_t end,
                                  struct number_type type) {
  if (end <= offset || first >= offset + part->size) return (struct number){0};
  struct number found = shape_find_unlike(part, first > offset ? first - offset : 0, end - offset, type);
  found.offset += offset;
  return found;
}

struct number shape_find_unlike(const struct shape *shape, uint64_t first, uint64_t end, struct number_type type) {
  assert(first < end);
  struct number found = {0};
  switch (shape->kind) {
  case SHAPE_OPAQUE: break;
  case SHAPE_INTEGER:
  case SHAPE_REAL:
    if (shape->kind != type.kind || shape->width != type.width ||
        (shape->sign && type.sign && shape->sign != type.sign))
      found.shape = shape;
    break;
  case SHAPE_ARRAY: {
    // The range may start in the middle of an element; the next one then shows all that the others could.
    uint64_t stride = shape->element->size, offset = first - first % stride;
    found = find_in_part(shape->element, offset, first, end, type);
    if (!found.shape && offset + stride < shape->size)
      found = find_in_part(shape->element, offset + stride, first, end, type);
    break;
  }
  case SHAPE_STRUCT:
    for (size_t i = 0; i < shape->member_count && !found.shape; i++)
      found = find_in_part(shape->members[i].shape, shape->members[i].offset, first, end, type);
    break;
  }
  return found;
}

// An empty base class or member takes a byte at the same offset as another.
static bool is_empty(const struct shape *shape) {
  for (size_t i = 0; i < shape->member_count; i++)
    if (!is_empty(shape->members[i].shape)) return false;
  return shape->kind == SHAPE_STRUCT;
}

const struct member *shape_member_at(const struct shape *shape, uint64_t offset) {
  for (size_t i = shape->member_count; i--;) {
    const struct member *member = &shape->members[i];
    if (offset - member->offset < member->shape->size && !is_empty(member->shape)) return member;
  }
  return NULL;
}

struct number shape_find_cut(const struct shape *shape, uint64_t offset) {
  if (offset >= shape->size && !(shape->open_end && shape->element)) return (struct number){0};
  if (shape->width) return (struct number){offset % shape->width ? shape : NULL, 0};
  const struct member *member = shape_member_at(shape, offset);
  const struct shape *part = member ? member->shape : shape->element;
  if (!part || !part->size) return (struct number){0};
  uint64_t start = member ? member->offset : offset - offset % part->size;
  struct number found = shape_find_cut(part, offset - start);
  found.offset += start;
  return found;
}

const struct shape *shape_pointer_at(const struct shape *shape, uint64_t offset) {
  if (shape->kind == SHAPE_ARRAY) return shape_pointer_at(shape->element, offset % shape->element->size);
  const struct member *member = shape_member_at(shape, offset);
  if (member) return shape_pointer_at(member->shape, offset - member->offset);
  return shape->pointer.addr && !offset ? shape : NULL;
}

static bool is_reserved(const char *name) {
  return !strncmp(name, "_M_", strlen("_M_")) || !strncmp(name, "__", strlen("__"));
}

void shape_print_path(const struct shape *shape, uint64_t offset, FILE *out) {
  if (shape->kind == SHAPE_ARRAY) {
    fprintf(out, "[%" PRIu64 "]", offset / shape->element->size);
    shape_print_path(shape->element, offset % shape->element->size, out);
    return;
  }
  const struct member *member = shape_member_at(shape, offset);
  if (!member) return;
  if (member->name && !is_reserved(member->name)) fprintf(out, ".%s", member->name);
  shape_print_path(member->shape, offset - member->offset, out);
}
