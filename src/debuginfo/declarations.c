#include "debuginfo/declarations.h"

#include <inttypes.h>

// gfortran's names are like "real(kind=8)". With -flto, an automatic array has one of C.
static void print_with_kind(const char *name, FILE *out) {
  if (!strcmp(name, "float")) name = "real(4)";
  if (!strcmp(name, "double")) name = "real(8)";
  const char *kind = strstr(name, "kind=");
  if (kind)
    fprintf(out, "%.*s%s", (int)(kind - name), name, kind + strlen("kind="));
  else
    fputs(name, out);
}

void declarations_print_number(const struct shape *number, FILE *out) {
  print_with_kind(number->name, out);
}

static void print_type(Dwarf_Die type, FILE *out) {
  while ((dwarf_tag(&type) == DW_TAG_array_type || dwarf_tag(&type) == DW_TAG_pointer_type) && entry_type(&type, &type))
    continue;
  const char *name = dwarf_diename(&type) ?: "c_ptr";
  if (dwarf_tag(&type) == DW_TAG_base_type)
    print_with_kind(name, out);
  else if (dwarf_tag(&type) != DW_TAG_string_type)
    fprintf(out, "type(%s)", name);
  else if (entry_size(&type))
    fprintf(out, "character(%" PRIu64 ")", entry_size(&type));
  else
    fputs("character(*)", out);
}

static void print_bounds(const struct scene *scene, const struct declaration *array, Dwarf_Die *dimension, FILE *out) {
  int64_t lower, upper;
  if (!lengths_bound(scene, array, dimension, DW_AT_lower_bound, &lower) ||
      !lengths_bound(scene, array, dimension, DW_AT_upper_bound, &upper))
    fputc(':', out);
  else if (lower == 1)
    fprintf(out, "%" PRId64, upper);
  else
    fprintf(out, "%" PRId64 ":%" PRId64, lower, upper);
}

void declarations_print(const struct scene *scene, const struct declaration *declaration, const char *name, FILE *out) {
  Dwarf_Die type = declaration->type, dimension;
  print_type(type, out);
  if (dwarf_hasattr(&type, DW_AT_allocated)) fputs(", allocatable", out);
  if (dwarf_hasattr(&type, DW_AT_associated)) fputs(", pointer", out);
  fprintf(out, " :: %s", name);
  if (dwarf_tag(&type) != DW_TAG_array_type) return;
  char separator = '(';
  EACH_CHILD(dimension, &type) {
    fputc(separator, out);
    print_bounds(scene, declaration, &dimension, out);
    separator = ',';
  }
  fputc(')', out);
}

void declarations_print_subscripts(const struct scene *scene, const struct declaration *array, uint64_t index,
                                   FILE *out) {
  Dwarf_Die type = array->type, dimension;
  if (dwarf_tag(&type) != DW_TAG_array_type) return;
  char separator = '(';
  bool is_known = true;
  EACH_CHILD(dimension, &type) {
    int64_t lower, upper;
    is_known = is_known && lengths_bound(scene, array, &dimension, DW_AT_lower_bound, &lower) &&
               lengths_bound(scene, array, &dimension, DW_AT_upper_bound, &upper) && lower <= upper;
    uint64_t length = is_known ? (uint64_t)upper - (uint64_t)lower + 1 : 0;
    if (length) {
      fprintf(out, "%c%" PRId64, separator, lower + (int64_t)(index % length));
      index /= length;
    } else {
      fprintf(out, "%c:", separator);
    }
    separator = ',';
  }
  fputc(')', out);
}

// Components whose names begin with an underscore are the compiler's.
void declarations_print_path(const struct scene *scene, size_t frame, const struct shape *shape, uint64_t offset,
                             FILE *out) {
  if (shape->kind == SHAPE_ARRAY) {
    struct declaration array = {shape->fortran, frame, 0};
    if (array.type.addr) declarations_print_subscripts(scene, &array, offset / shape->element->size, out);
    declarations_print_path(scene, frame, shape->element, offset % shape->element->size, out);
    return;
  }
  const struct member *member = shape_member_at(shape, offset);
  if (!member) return;
  if (member->name && *member->name != '_') fprintf(out, "%%%s", member->name);
  declarations_print_path(scene, frame, member->shape, offset - member->offset, out);
}
