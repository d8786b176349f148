// Reads types from DWARF, each once, and searches them in time that doesn't grow with the length of arrays.
#include "debuginfo/shapes.h"

#include <dwarf.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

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

static bool read_constant(Dwarf_Die *die, unsigned name, Dwarf_Word *value) {
  Dwarf_Attribute attribute;
  return !dwarf_formudata(dwarf_attr(die, name, &attribute), value);
}

static void set_number(struct shape *shape, enum shape_kind kind, uint64_t width, const char *name) {
  shape->kind = kind;
  shape->width = width;
  shape->name = name ? name : "number";
}

static void read_base_type(struct shape *shape, Dwarf_Die *type) {
  Dwarf_Word encoding;
  if (!read_constant(type, DW_AT_encoding, &encoding)) return;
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
    break;
  default: break;
  }
}

static uint64_t dimension_length(Dwarf_Die *dimension) {
  Dwarf_Word value;
  if (read_constant(dimension, DW_AT_count, &value)) return value;
  return read_constant(dimension, DW_AT_upper_bound, &value) ? value + 1 : 0;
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
  array->element = element;
  array->size = dimension_length(dimension) * element->size;
  array->open_end = !array->size;
  array->kind = element->size > 1 && element->kind != SHAPE_OPAQUE ? SHAPE_ARRAY : SHAPE_OPAQUE;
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
  for (int end = dwarf_child(type, &die); !end; end = dwarf_siblingof(&die, &die)) {
    Dwarf_Word offset;
    if (dwarf_tag(&die) != DW_TAG_member && dwarf_tag(&die) != DW_TAG_inheritance) continue;
    if (dwarf_hasattr(&die, DW_AT_bit_size) || !read_constant(&die, DW_AT_data_member_location, &offset)) continue;
    struct member member = {dwarf_diename(&die), offset, shapes_of(shapes, &die)};
    shape->members = alloc_resize(shape->members, shape->member_count + 1, sizeof member);
    shape->members[shape->member_count++] = member;
    shape->open_end = member.shape->open_end;
  }
  shape->kind = SHAPE_STRUCT;
}

static void read_type(struct shapes *shapes, struct shape *shape, Dwarf_Die *type) {
  Dwarf_Word size;
  if (!dwarf_aggregate_size(type, &size)) shape->size = size;
  switch (dwarf_tag(type)) {
  case DW_TAG_base_type: read_base_type(shape, type); break;
  case DW_TAG_enumeration_type: set_number(shape, SHAPE_INTEGER, shape->size, "enum"); break;
  case DW_TAG_pointer_type: set_number(shape, SHAPE_INTEGER, shape->size, "pointer"); break;
  case DW_TAG_array_type: read_array(shapes, shape, type); break;
  case DW_TAG_class_type:
  case DW_TAG_structure_type: read_struct(shapes, shape, type); break;
  default: break;
  }
}

const struct shape *shapes_of(struct shapes *shapes, Dwarf_Die *declaration) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (!dwarf_formref_die(dwarf_attr_integrate(declaration, DW_AT_type, &attribute), &type)) return &opaque;
  if (dwarf_peel_type(&type, &type)) return &opaque;
  struct shape **known = tfind(&(struct shape){.entry = type.addr}, &shapes->tree, compare_shapes);
  if (known) return *known;
  struct shape *shape = add_shape(shapes, type.addr);
  read_type(shapes, shape, &type);
  return shape;
}

static struct number find_in_part(const struct shape *part, uint64_t offset, uint64_t first, uint64_t end,
                                  enum shape_kind kind, uint64_t width) {
  if (end <= offset || first >= offset + part->size) return (struct number){0};
  struct number found = shape_find_unlike(part, first > offset ? first - offset : 0, end - offset, kind, width);
  found.offset += offset;
  return found;
}

struct number shape_find_unlike(const struct shape *shape, uint64_t first, uint64_t end, enum shape_kind kind,
                                uint64_t width) {
  assert(first < end);
  struct number found = {0};
  switch (shape->kind) {
  case SHAPE_OPAQUE: break;
  case SHAPE_INTEGER:
  case SHAPE_REAL:
    if (shape->kind != kind || shape->width != width) found.shape = shape;
    break;
  case SHAPE_ARRAY: {
    // The range may start in the middle of an element; the next one then shows all that the others could.
    uint64_t stride = shape->element->size, offset = first - first % stride;
    found = find_in_part(shape->element, offset, first, end, kind, width);
    if (!found.shape && offset + stride < shape->size)
      found = find_in_part(shape->element, offset + stride, first, end, kind, width);
    break;
  }
  case SHAPE_STRUCT:
    for (size_t i = 0; i < shape->member_count && !found.shape; i++)
      found = find_in_part(shape->members[i].shape, shape->members[i].offset, first, end, kind, width);
    break;
  }
  return found;
}

// An empty base class lies at the same offset as what follows it.
static const struct member *member_at(const struct shape *shape, uint64_t offset) {
  for (size_t i = shape->member_count; i--;) {
    const struct member *member = &shape->members[i];
    if (member->offset <= offset && offset < member->offset + member->shape->size) return member;
  }
  return NULL;
}

void shape_print_path(const struct shape *shape, uint64_t offset, FILE *out) {
  if (shape->kind == SHAPE_ARRAY) {
    fprintf(out, "[%" PRIu64 "]", offset / shape->element->size);
    shape_print_path(shape->element, offset % shape->element->size, out);
    return;
  }
  const struct member *member = member_at(shape, offset);
  if (!member) return;
  if (member->name) fprintf(out, ".%s", member->name);
  shape_print_path(member->shape, offset - member->offset, out);
}
