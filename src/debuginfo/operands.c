// The rules are those of Fortran 2018, sections 7.4 and 10.1.9, with gfortran's kinds: each is its width in bytes.
// Precedence doesn't matter to a type, since a comparison or a logical operator makes the whole a truth value.
#include "debuginfo/operands.h"

#include <ctype.h>

#define NUMBER(class, bytes, text)                                                                                     \
  { .kind = (class), .size = (bytes), .width = (bytes), .name = (text) }

enum { DEFAULT_KIND = 4, DOUBLE_KIND = 8, LARGEST_KIND = 8 };

static const struct shape
    integers[] = {[1] = NUMBER(SHAPE_INTEGER, 1, "integer(kind=1)"),
                  [2] = NUMBER(SHAPE_INTEGER, 2, "integer(kind=2)"),
                  [4] = NUMBER(SHAPE_INTEGER, 4, "integer(kind=4)"),
                  [8] = NUMBER(SHAPE_INTEGER, 8, "integer(kind=8)")},
    logicals[] = {[1] = NUMBER(SHAPE_INTEGER, 1, "logical(kind=1)"),
                  [2] = NUMBER(SHAPE_INTEGER, 2, "logical(kind=2)"),
                  [4] = NUMBER(SHAPE_INTEGER, 4, "logical(kind=4)"),
                  [8] = NUMBER(SHAPE_INTEGER, 8, "logical(kind=8)")},
    reals[] = {[4] = NUMBER(SHAPE_REAL, 4, "real(kind=4)"), [8] = NUMBER(SHAPE_REAL, 8, "real(kind=8)")},
    characters = {.kind = SHAPE_OPAQUE};

static const struct shape *of_kind(const struct shape *class, uint64_t kind) {
  return kind <= LARGEST_KIND && class[kind].name ? &class[kind] : NULL;
}

static bool is_among(struct phrase name, const char *list) {
  for (struct phrase rest = phrase_of(list); !phrase_is_empty(rest);) {
    struct phrase item = phrase_take_item(&rest, ' ');
    if (item.end - item.start == name.end - name.start &&
        !strncasecmp(item.start, name.start, (size_t)(name.end - name.start)))
      return true;
  }
  return false;
}

// 0 if it is unknown. The modules of MPI and of the language have no debug information.
static uint64_t read_kind(const struct context *context, struct phrase text) {
  struct phrase inside;
  Dwarf_Die constant;
  Dwarf_Word value;
  if (!phrase_is_empty(text) && isdigit((unsigned char)*text.start)) return strtoul(text.start, NULL, 10);
  if (is_among(text, "mpi_address_kind mpi_count_kind mpi_offset_kind int64 real64 c_double c_int64_t c_intptr_t "
                     "c_long c_long_long c_ptrdiff_t c_size_t"))
    return DOUBLE_KIND;
  if (is_among(text, "mpi_integer_kind int32 real32 c_float c_int c_int32_t")) return DEFAULT_KIND;
  if (scopes_find(context->scopes, text, &constant)) {
    constant = entry_origin(constant);
    return entry_constant(&constant, DW_AT_const_value, &value) ? value : 0;
  }
  if (!phrase_take(&text, "kind") || !phrase_take_group(&text, &inside)) return 0;
  const struct shape *type = operands_read(context, inside).type;
  return type ? type->width : 0;
}

static struct operand literal(const struct context *context, struct phrase *rest, const struct shape *class,
                              uint64_t kind) {
  if (phrase_take(rest, "_")) kind = read_kind(context, phrase_take_name(rest));
  bool is_unclear = class == reals && context->form.promotes_reals;
  return (struct operand){is_unclear ? NULL : of_kind(class, kind), .is_scalar = true};
}

static void skip_digits(struct phrase *rest) {
  while (!phrase_is_empty(*rest) && isdigit((unsigned char)*rest->start)) rest->start++;
}

// Such as .and., or the start of .true._1.
static bool take_dotted(struct phrase *rest, struct phrase *name) {
  struct phrase after = *rest;
  if (!phrase_take(&after, ".") || phrase_is_empty(after) || !isalpha((unsigned char)*after.start)) return false;
  *name = phrase_take_name(&after);
  if (!phrase_take(&after, ".")) return false;
  *rest = after;
  return true;
}

static struct operand read_number(const struct context *context, struct phrase *rest) {
  skip_digits(rest);
  struct phrase ahead = *rest, name;
  bool is_real = !take_dotted(&ahead, &name) && phrase_take(rest, ".");
  skip_digits(rest);
  bool is_double = phrase_take(rest, "d");
  if (is_double || phrase_take(rest, "e")) {
    is_real = true;
    if (!phrase_take(rest, "-")) phrase_take(rest, "+");
    skip_digits(rest);
  }
  if (!is_real) return literal(context, rest, integers, context->form.integer_width);
  return literal(context, rest, reals, is_double ? DOUBLE_KIND : DEFAULT_KIND);
}

static bool is_number(const struct shape *type) {
  return type && (type->kind == SHAPE_INTEGER || type->kind == SHAPE_REAL) && type->size == type->width;
}

// Of an arithmetic operation. One on derived types may give anything.
static struct operand combine(struct operand left, struct operand right) {
  struct operand result = {.is_scalar = left.is_scalar && right.is_scalar,
                           .has_unknown_name = left.has_unknown_name || right.has_unknown_name};
  if (!left.type || !right.type || !is_number(left.type) || !is_number(right.type)) return result;
  bool is_left =
      left.type->kind == right.type->kind ? left.type->width >= right.type->width : left.type->kind == SHAPE_REAL;
  result.type = is_left ? left.type : right.type;
  return result;
}

// The argument for the result's kind, which comes at this position from 0, or has its keyword.
static uint64_t kind_argument(const struct context *context, struct phrase arguments, int position,
                              uint64_t otherwise) {
  for (int i = 0; !phrase_is_empty(arguments); i++) {
    struct phrase argument = phrase_take_item(&arguments, ','), keyword = phrase_take_keyword(&argument);
    if (phrase_is_empty(keyword) ? i == position : phrase_is(keyword, "kind")) return read_kind(context, argument);
  }
  return otherwise;
}

static const struct shape *intrinsic_type(const struct context *context, struct phrase name, struct phrase arguments) {
  uint64_t width = context->form.integer_width;
  if (is_among(name, "int nint floor ceiling len len_trim storage_size shape ichar"))
    return of_kind(integers, kind_argument(context, arguments, 1, width));
  if (is_among(name, "size lbound ubound count")) return of_kind(integers, kind_argument(context, arguments, 2, width));
  if (is_among(name, "sizeof c_sizeof loc int8 mpi_aint_add mpi_aint_diff")) return &integers[DOUBLE_KIND];
  if (is_among(name, "dble mpi_wtime") && !context->form.promotes_reals) return &reals[DOUBLE_KIND];
  if (is_among(name, "trim adjustl adjustr")) return &characters;
  struct phrase all = arguments;
  struct operand result = operands_read(context, phrase_take_item(&arguments, ','));
  bool gives_default = is_number(result.type) && !context->form.promotes_reals; // a complex number keeps its kind
  if (phrase_is(name, "real")) return of_kind(reals, kind_argument(context, all, 1, gives_default ? DEFAULT_KIND : 0));
  if (is_among(name, "abs merge sum product maxval minval norm2 ishft sign sqrt exp log sin cos"))
    return is_number(result.type) ? result.type : NULL;
  if (!is_among(name, "min max mod modulo iand ior ieor dot_product")) return NULL;
  while (!phrase_is_empty(arguments))
    result = combine(result, operands_read(context, phrase_take_item(&arguments, ',')));
  return result.type;
}

// A reduction gives an array only along a `dim`, and an elemental function only for arrays.
static bool gives_scalar(const struct context *context, struct phrase name, struct phrase arguments) {
  if (is_among(name, "size len storage_size sizeof c_sizeof dot_product mpi_wtime")) return true;
  struct phrase first = phrase_take_item(&arguments, ',');
  if (is_among(name, "sum product maxval minval norm2 count")) return phrase_is_empty(arguments);
  if (!is_among(name, "abs sqrt exp log sin cos int nint real dble min max mod modulo merge len_trim")) return false;
  bool is_scalar = operands_read(context, first).is_scalar, has_kind = is_among(name, "int nint real len_trim");
  while (is_scalar && !has_kind && !phrase_is_empty(arguments))
    is_scalar = operands_read(context, phrase_take_item(&arguments, ',')).is_scalar;
  return is_scalar;
}

// An extended type has its parent as its first component.
static const struct shape *component(const struct shape *type, struct phrase name) {
  if (!type || !type->member_count) return NULL;
  for (const struct member *member = type->members; member < type->members + type->member_count; member++)
    if (member->name && phrase_is(name, member->name)) return member->shape;
  return component(type->members->shape, name);
}

// Looks through pointers and polymorphism. A TYPE(C_PTR) stays as it is.
static const struct shape *element_of(const struct context *context, const struct shape *shape, bool *is_array) {
  if (shape->member_count && shape->members->name && !strcmp(shape->members->name, "_data"))
    shape = shape->members->shape;
  Dwarf_Die pointer = shape->pointer;
  if (pointer.addr) {
    *is_array = entry_is_descriptor(&pointer);
    shape = shapes_target(context->shapes, shape) ?: shape;
  }
  *is_array |= shape->element != NULL;
  return shape_innermost(shape);
}

static void apply_subscripts(const struct context *context, struct operand *operand, struct phrase subscripts) {
  while (!phrase_is_empty(subscripts)) {
    struct phrase subscript = phrase_take_item(&subscripts, ','), rest = subscript;
    bool is_range = phrase_take_item(&rest, ':').end != subscript.end;
    operand->is_section |= is_range;
    operand->is_scalar &= !is_range && operands_read(context, subscript).is_scalar;
  }
}

static struct operand read_parts(const struct context *context, Dwarf_Die variable, struct phrase *rest) {
  const char *start = rest->start;
  struct operand operand = {.is_scalar = true};
  if (dwarf_tag(&variable) != DW_TAG_constant) operand.variable = variable;
  for (const struct shape *shape = shapes_of(context->shapes, &variable);;) {
    struct phrase subscripts;
    bool is_array = false, has_subscripts = phrase_take_group(rest, &subscripts);
    operand.type = shape ? element_of(context, shape, &is_array) : NULL;
    if (has_subscripts && is_array) apply_subscripts(context, &operand, subscripts);
    if (has_subscripts) phrase_take_group(rest, &subscripts); // a substring
    operand.is_scalar &= shape && (has_subscripts || !is_array);
    if (!phrase_take(rest, "%")) break;
    operand.is_section |= is_array && !has_subscripts;
    shape = component(operand.type, phrase_take_name(rest));
  }
  operand.is_whole = rest->start == start;
  return operand;
}

static struct operand read_name(const struct context *context, struct phrase *rest) {
  struct phrase name = phrase_take_name(rest), arguments;
  Dwarf_Die entry;
  bool is_found = scopes_find(context->scopes, name, &entry), is_array = false;
  if (is_found && dwarf_tag(&entry) != DW_TAG_subprogram) return read_parts(context, entry, rest);
  if (!phrase_take_group(rest, &arguments)) return (struct operand){.has_unknown_name = !is_found};
  const struct shape *type = is_found ? element_of(context, shapes_of(context->shapes, &entry), &is_array)
                                      : intrinsic_type(context, name, arguments);
  if (is_found && !is_number(type)) type = NULL;
  return (struct operand){type, .is_scalar = !is_found && type && gives_scalar(context, name, arguments),
                          .has_unknown_name = !is_found && !type};
}

// MPI's constants have no debug information if they come from a module. Those in a constructor are handles or integers.
static struct operand read_value(const struct context *context, struct phrase text) {
  struct operand operand = operands_read(context, text);
  struct phrase rest = text, name = phrase_take_name(&rest);
  bool is_constant = operand.has_unknown_name && phrase_is_empty(rest) && phrase_take(&name, "mpi_");
  return is_constant ? (struct operand){&integers[DEFAULT_KIND], .is_scalar = true} : operand;
}

// An implied loop is no scalar.
static uint64_t count_scalars(const struct context *context, struct phrase values) {
  uint64_t count = 0;
  for (; !phrase_is_empty(values); count++)
    if (!read_value(context, phrase_take_item(&values, ',')).is_scalar) return 0;
  return count;
}

// All values have one type, unless that stands before them.
static struct operand read_constructor(const struct context *context, struct phrase values) {
  struct phrase rest = values, name = phrase_take_name(&rest), kind;
  bool has_kind = phrase_take_group(&rest, &kind);
  if (!phrase_take(&rest, "::")) {
    uint64_t length = count_scalars(context, values);
    return (struct operand){read_value(context, phrase_take_item(&values, ',')).type, .length = length};
  }
  uint64_t width = has_kind ? kind_argument(context, kind, 0, 0) : context->form.integer_width;
  return (struct operand){phrase_is(name, "integer") ? of_kind(integers, width) : NULL,
                          .length = count_scalars(context, rest)};
}

static struct operand read_group(const struct context *context, struct phrase inside) {
  if (inside.start[-1] == '[') return read_constructor(context, inside);
  if (inside.end - inside.start > 1 && phrase_take(&inside, "/"))
    return read_constructor(context, (struct phrase){inside.start, inside.end - 1});
  struct operand operand = operands_read(context, inside);
  return combine(operand, operand);
}

static struct operand read_primary(const struct context *context, struct phrase *rest) {
  struct phrase inside, name;
  if (phrase_take(rest, ".not.") || phrase_take(rest, "-") || phrase_take(rest, "+")) {
    struct operand operand = read_primary(context, rest);
    return combine(operand, operand);
  }
  if (phrase_take_group(rest, &inside)) return read_group(context, inside);
  if (take_dotted(rest, &name))
    return is_among(name, "true false") ? literal(context, rest, logicals, context->form.integer_width)
                                        : (struct operand){0};
  bool is_string = false;
  while (phrase_take(rest, "\"\"")) is_string = true;
  if (is_string) return (struct operand){.type = &characters};
  if (phrase_is_empty(*rest)) return (struct operand){0};
  return isdigit((unsigned char)*rest->start) || *rest->start == '.' ? read_number(context, rest)
                                                                     : read_name(context, rest);
}

static bool take_sign(struct phrase *rest, const char *const *signs) {
  while (*signs && !phrase_take(rest, *signs)) signs++;
  return *signs;
}

struct operand operands_read(const struct context *context, struct phrase text) {
  static const char *const comparisons[] = {"==",   "/=",   "<=",   ">=",   "<",     ">",    ".eq.", ".ne.",
                                            ".lt.", ".le.", ".gt.", ".ge.", ".and.", ".or.", NULL};
  static const char *const arithmetic[] = {"**", "//", "*", "/", "+", "-", NULL};
  struct operand operand = read_primary(context, &text);
  bool is_logical = false;
  while (!phrase_is_empty(text)) {
    bool compares = take_sign(&text, comparisons);
    if (!compares && !take_sign(&text, arithmetic)) return (struct operand){.has_unknown_name = true};
    is_logical |= compares;
    struct operand right = read_primary(context, &text);
    bool joins_strings = operand.type && operand.type->kind == SHAPE_OPAQUE;
    operand = combine(operand, right);
    if (joins_strings) operand.type = &characters;
  }
  if (is_logical) operand.type = of_kind(logicals, context->form.integer_width);
  return operand;
}
