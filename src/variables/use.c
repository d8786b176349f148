#include "variables/use.h"

#include "debuginfo/phrases.h"
#include "debuginfo/sources.h"
#include "support/invariant.h"

const char *use_verb(const struct use *use) {
  assert(!buffer_asks_lifetime(use->head.event));
  return use->head.event == BUFFER_STORED ? "writes" : "reads";
}

struct verdict use_undescribed(const struct module *module) {
  if (!module) return verdict_unknown(BOUND_VARIABLE);
  struct verdict verdict = verdict_unknown(BOUND_DEBUG_INFO);
  verdict.text = alloc_format("%s", basename(module->path));
  return verdict;
}

size_t use_calling_frame(const struct use *use) {
  size_t frame = 0;
  for (; frame < use->scene.depth; frame++) {
    const struct module *module = scene_layout(&use->scene, frame)->module;
    if (!module || module->origin != MODULE_INTERNAL) break;
  }
  return frame;
}

const struct place *use_place(const struct use *use, size_t frame, const struct local *local) {
  if (!local->in_scope) return NULL;
  struct inlining inlining = places_at(use->places, use->scene.frames[frame].pc);
  return local->inlining < inlining.count ? &inlining.places[local->inlining] : NULL;
}

const struct statement *use_statement(const struct use *use, size_t frame, const struct local *local) {
  const struct place *place = local->shape->fortran.addr ? use_place(use, frame, local) : NULL;
  Dwarf_Die function = local->function;
  return place ? statements_at(use->statements, place, compilers_form(&function)) : NULL;
}

// Fortran passes every variable by its address.
static bool call_names(const struct use *use, size_t frame, const struct local *local, bool by_address) {
  const struct place *place = local->name ? use_place(use, frame, local) : NULL;
  if (!place || !local->shape->fortran.addr) return place && sources_call_names(place, local->name, by_address);
  const struct statement *statement = use_statement(use, frame, local);
  return statement && phrase_names(phrase_of(statement->text), local->name);
}

bool use_has_declared(const struct use *use, size_t frame, const struct local *local) {
  if (!local->in_scope) return false;
  const struct place *place = use_place(use, frame, local);
  Dwarf_Die entry = local->entry;
  int line;
  return !place || !place->line || dwarf_decl_line(&entry, &line) || line <= place->line;
}

// Whether the call that an inlined function is in names one of that function's pointers, other than a handle.
static bool hands_on(const struct use *use, size_t frame, size_t inlining) {
  array_each(local, &scene_layout(&use->scene, frame)->locals) {
    if (local->inlining != inlining) continue;
    if (local->shape->fortran.addr && local_is_parameter(local) && call_names(use, frame, local, false)) return true;
    if (!local->shape->pointer.addr) continue;
    const struct shape *target = shapes_target(use->scene.locals->shapes, local->shape);
    if ((!target || target->size || target->element) && call_names(use, frame, local, false)) return true;
  }
  return false;
}

// A variable that is given to an inlined function is not in use before that function uses it.
static bool is_passed(const struct use *use, size_t frame, const struct local *local, bool by_address) {
  if (!call_names(use, frame, local, by_address)) return false;
  size_t inlining = local->inlining + 1, count = places_at(use->places, use->scene.frames[frame].pc).count;
  while (inlining < count && hands_on(use, frame, inlining)) inlining++;
  return inlining == count;
}

bool use_names(const struct use *use, size_t frame, const struct local *local) {
  return is_passed(use, frame, local, !local->shape->element && local->shape->kind != SHAPE_STRUCT);
}

bool use_passes(const struct use *use, size_t frame, const struct local *pointer) {
  return is_passed(use, frame, pointer, false);
}
