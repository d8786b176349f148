#include "variables/aliases.h"

#include "debuginfo/expressions.h"
#include "debuginfo/lengths.h"
#include "variables/associations.h"
#include "variables/callers.h"
#include "variables/fit.h"

// Elements of a type from the buffer's start on, as many as it needs.
static struct variable as_elements(const struct shape *type, const struct use *use) {
  struct variable array = {.name = "", shape_of_elements(type, use->head.end - use->head.first), use->head.first};
  array.shape.open_end = true;
  return array;
}

static struct misfit compare_type(const struct shape *type, const struct use *use) {
  struct variable array = as_elements(type, use);
  return fit_compare(&array, use);
}

// One whose place is lost may be anywhere.
static bool may_hold(const struct use *use, size_t frame, const struct local *local) {
  uint64_t address;
  if (!expression_address(&use->scene, frame, local, &address)) return true;
  if (local->shape->pointer.addr && !scene_read(&use->scene, address, sizeof address, &address)) return true;
  bool is_single = !local->shape->pointer.addr && !local->shape->element;
  return address <= use->head.anchor && (!is_single || use->head.anchor - address < local->shape->size);
}

// A derived type may hand on one of its components, which has its own variable or pointer.
static bool hands_on_suitably(const struct use *use, size_t frame, const struct local *local) {
  if (!local->name || !local->shape->fortran.addr || !(local_is_parameter(local) || local->shape->pointer.addr))
    return false;
  const struct shape *type =
      local->shape->pointer.addr ? shapes_target(use->scene.locals->shapes, local->shape) : local->shape;
  type = type ? shape_innermost(type) : NULL;
  if (!type || !type->width || compare_type(type, use).kind || !may_hold(use, frame, local)) return false;
  const struct statement *statement = use_statement(use, frame, local);
  return statement ? phrase_names(phrase_of(statement->text), local->name) : local->in_scope;
}

bool aliases_excuse(const struct use *use) {
  struct caller caller;
  const struct shape *type = callers_find(use, &caller) ? callers_buffer(use, &caller).operand.type : NULL;
  if (type && !compare_type(type, use).kind) return true;
  for (size_t frame = 0; frame < use->scene.depth; frame++) {
    array_each(local, &scene_layout(&use->scene, frame)->locals) {
      bool is_told = type && frame == caller.frame && local->inlining == caller.inlining;
      if (!is_told && hands_on_suitably(use, frame, local)) return true;
    }
  }
  return false;
}

// Only an external procedure can be given another type than its dummy argument has.
static bool may_be_of_any_type(const struct caller *caller, struct operand operand) {
  if (!operand.variable.addr || dwarf_tag(&operand.variable) != DW_TAG_formal_parameter) return false;
  Dwarf_Die type, outermost = caller->scopes.items[0];
  if (entry_type(&operand.variable, &type) && entry_is_descriptor(&type)) return false;
  return outermost.addr == entry_origin(caller->scopes.function).addr || dwarf_tag(&outermost) == DW_TAG_subprogram;
}

// Where slots are shared, the variable that also lies there may be equivalenced with the one that is named.
static bool may_be_equivalenced(const struct use *use, struct operand operand) {
  struct variable holder;
  return operand.variable.addr && associations_holder(use, &holder) && fit_compare(&holder, use).kind != MISFIT_TYPE;
}

static struct verdict replace(struct verdict old, struct verdict new) {
  free(old.text);
  new.is_passing = old.is_passing;
  return new;
}

// The size of a heap block has been checked, and that of a value may follow from its text.
struct verdict aliases_review(const struct use *use, struct verdict unknown) {
  struct caller caller;
  struct actual actual = callers_find(use, &caller) ? callers_buffer(use, &caller) : (struct actual){0};
  const struct shape *type = actual.operand.type;
  if (!type) return unknown;
  if (compare_type(type, use).kind == MISFIT_TYPE) {
    if (may_be_of_any_type(&caller, actual.operand) || may_be_equivalenced(use, actual.operand) || aliases_excuse(use))
      return unknown;
    struct variable array = as_elements(type, use);
    return replace(unknown, fit_verdict_on_value(&array, actual.text, use));
  }
  if (unknown.bound == BOUND_HEAP_TYPE) return verdict_fine();
  uint64_t size = type->size * (actual.operand.is_scalar ? 1 : actual.operand.length);
  if (actual.operand.variable.addr || !size) return unknown;
  struct variable value = {.name = "", shape_of_elements(type, size), use->head.first};
  return replace(unknown, fit_verdict_on_value(&value, actual.text, use));
}

void aliases_mention(const struct use *use, struct verdict *finding) {
  struct caller caller;
  if (!callers_find(use, &caller)) return;
  struct actual actual = callers_buffer(use, &caller);
  Dwarf_Die variable = actual.operand.variable;
  if (!variable.addr || dwarf_tag(&variable) != DW_TAG_formal_parameter) return;
  char *longer =
      alloc_format("%s; here it is passed as '%.*s', through a dummy argument", finding->text, PHRASE(actual.text));
  free(finding->text);
  finding->text = longer;
}
