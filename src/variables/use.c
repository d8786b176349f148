#include "variables/use.h"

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

const struct place *use_place(const struct use *use, size_t frame, const struct local *local) {
  if (!local->in_scope) return NULL;
  struct inlining inlining = places_at(use->places, use->scene.frames[frame].pc);
  return local->inlining < inlining.count ? &inlining.places[local->inlining] : NULL;
}

bool use_has_declared(const struct use *use, size_t frame, const struct local *local) {
  if (!local->in_scope) return false;
  const struct place *place = use_place(use, frame, local);
  Dwarf_Die entry = local->entry;
  int line;
  return !place || !place->line || dwarf_decl_line(&entry, &line) || line <= place->line;
}

bool use_names(const struct use *use, size_t frame, const struct local *local) {
  const struct place *place = local->name ? use_place(use, frame, local) : NULL;
  bool is_whole = local->shape->element || local->shape->kind == SHAPE_STRUCT;
  return place && sources_call_names(place, local->name, !is_whole);
}
