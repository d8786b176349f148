// Finds the variable under a buffer, and judges the buffer by that variable's size and type.
#include "variables/variables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "debuginfo/locals.h"
#include "protocol/basic_types.h"
#include "protocol/functions.h"
#include "support/alloc.h"
#include "support/invariant.h"

struct variables {
  struct shapes shapes;
  struct locals locals;
};

struct variable {
  const char *name;
  const struct shape *shape; // NULL if there is none
  uint64_t address;
};

// The number with which an element of a basic datatype starts.
struct basic {
  enum shape_kind kind;
  uint64_t width;
};

// MPI_BYTE and MPI_PACKED stand for anything. Pairs mix two types, and C lacks some of Fortran's.
static struct basic basic_of(uint32_t type) {
  const struct basic_type *basic = basic_type(type);
  if (type == ABI(MPI_BYTE) || type == ABI(MPI_PACKED) || type == ABI(MPI_REAL2) || type == ABI(MPI_COMPLEX4) ||
      !basic->width || basic->family == FAMILY_PAIR || basic->representation == AS_I128)
    return (struct basic){SHAPE_OPAQUE, 0};
  if (basic->family == FAMILY_COMPLEX) return (struct basic){SHAPE_REAL, basic->width / 2};
  return (struct basic){basic->family == FAMILY_FLOATING ? SHAPE_REAL : SHAPE_INTEGER, basic->width};
}

struct variables *variables_open(struct places *places) {
  struct variables *variables = alloc_zeroed(1, sizeof *variables);
  variables->locals = (struct locals){.modules = places_modules(places), .shapes = &variables->shapes};
  return variables;
}

void variables_close(struct variables *variables) {
  locals_free(&variables->locals);
  shapes_free(&variables->shapes);
  free(variables);
}

// The first number under the buffer that the datatype doesn't describe.
static struct number find_unlike(struct variable variable, const struct buffer_head *head) {
  struct basic basic = basic_of(head->type);
  if (basic.kind == SHAPE_OPAQUE) return (struct number){0};
  // Programs use the types of one byte as they use MPI_BYTE, to send whole objects.
  if (basic.width == 1 && (head->end - head->first > 1 || head->first != variable.address)) return (struct number){0};
  uint64_t end = head->dense ? head->end : head->first + 1;
  return shape_find_unlike(variable.shape, head->first - variable.address, end - variable.address, basic.kind,
                           basic.width);
}

static bool is_too_small(struct variable variable, const struct buffer_head *head) {
  uint64_t end = variable.address + variable.shape->size;
  return !variable.shape->open_end && head->anchored_end <= end && head->end > end;
}

static bool is_wrong(struct variable variable, const struct buffer_head *head) {
  return is_too_small(variable, head) || find_unlike(variable, head).shape;
}

// Several variables may claim one address: they share a slot, or one is a copy that was optimised away. The buffer is
// wrong only if it suits none, and then the largest is blamed.
static struct variable blame_local(struct variables *variables, const struct buffer_use *use) {
  struct variable blamed = {0};
  uint64_t first = use->head->first;
  for (const struct frame *frame = use->frames; frame < use->frames + use->depth && frame->sp <= first; frame++) {
    const struct layout *layout = locals_at(&variables->locals, frame->pc);
    for (const struct local *local = layout->locals; local < layout->locals + layout->count; local++) {
      struct variable variable = {local->name, local->shape, local_address(local, frame)};
      if (first - variable.address >= variable.shape->size) continue;
      if (!is_wrong(variable, use->head)) return (struct variable){0};
      if (!blamed.shape || variable.shape->size >= blamed.shape->size) blamed = variable;
    }
  }
  return blamed;
}

// Static variables share an address where equal constants were merged.
static struct variable blame_static(struct variables *variables, const struct buffer_head *head) {
  struct variable blamed = {0};
  struct module *module = modules_find_data(variables->locals.modules, head->first);
  if (!module) return blamed;
  module_index(module);
  const struct span *last = spans_find(&module->variables, head->first - module->bias);
  if (!last) return blamed;
  const struct span *span = last;
  while (span > module->variables.items && span[-1].start == last->start) span--;
  for (; span <= last; span++) {
    Dwarf_Die die = span->die;
    blamed = (struct variable){dwarf_diename(&die), shapes_of(&variables->shapes, &die), span->start + module->bias};
    if (!blamed.name || !blamed.shape->size || !is_wrong(blamed, head)) return (struct variable){0};
  }
  return blamed;
}

static void print_too_small(struct variable variable, const struct buffer_use *use, FILE *out) {
  uint64_t offset = use->head->first - variable.address;
  fprintf(out, "%s %s %" PRIu64 " bytes through %s, but the variable '%s' has only %" PRIu64, use->function,
          use->head->is_store ? "writes" : "reads", use->head->end - use->head->first, use->parameter, variable.name,
          variable.shape->size - offset);
  if (offset) fprintf(out, " from its byte %" PRIu64 " on", offset);
}

static void print_unlike(struct variable variable, struct number number, const struct buffer_use *use, FILE *out) {
  fprintf(out, "%s takes %s as %s, but '%s", use->function, use->parameter, handle_name(use->head->type),
          variable.name);
  shape_print_path(variable.shape, number.offset, out);
  fprintf(out, "' is of type %s (%" PRIu64 " byte%s)", number.shape->name, number.shape->size,
          number.shape->size == 1 ? "" : "s");
}

char *variables_check(struct variables *variables, const struct buffer_use *use, enum finding_kind *kind) {
  assert(use->head->first < use->head->end);
  bool on_stack = use->depth && use->head->first >= use->frames[0].sp;
  struct variable variable = on_stack ? blame_local(variables, use) : blame_static(variables, use->head);
  if (!variable.shape) return NULL;
  struct text message;
  FILE *out = text_open(&message);
  struct number number = find_unlike(variable, use->head);
  *kind = number.shape ? FINDING_VARIABLE_TYPE : FINDING_VARIABLE_TOO_SMALL;
  if (number.shape)
    print_unlike(variable, number, use, out);
  else
    print_too_small(variable, use, out);
  return text_close(&message);
}
