#include "variables/arguments.h"

#include "debuginfo/expressions.h"
#include "debuginfo/sources.h"

// The name of the n-th parameter that the source has, or NULL.
static const char *parameter_name(Dwarf_Die function, int position) {
  Dwarf_Die child;
  while (dwarf_hasattr(&function, DW_AT_abstract_origin) && entry_follow(&function, DW_AT_abstract_origin, &function))
    continue;
  EACH_CHILD(child, &function) {
    if (dwarf_tag(&child) == DW_TAG_formal_parameter && !dwarf_hasattr_integrate(&child, DW_AT_artificial) &&
        !position--)
      return dwarf_diename(&child);
  }
  return NULL;
}

static int position_in(const struct place *call, const char *callee, const struct local *local) {
  return callee ? sources_argument_position(call, callee, local->name, !local->shape->varies) : -1;
}

// The callee is the function of a frame that is inlined so deep.
static bool from_callee(const struct use *use, size_t frame, size_t inlining, const struct place *call,
                        const struct local *local, uint64_t *address) {
  array_each(parameter, &scene_layout(&use->scene, frame)->locals) {
    if (!parameter->in_scope || parameter->inlining != inlining || !parameter->name ||
        !parameter->shape->pointer.addr || !expression_load(&use->scene, frame, parameter, address) ||
        *address != use->head.anchor)
      continue;
    Dwarf_Die callee = parameter->function;
    int position = position_in(call, dwarf_diename(&callee), local);
    const char *name = position < 0 ? NULL : parameter_name(callee, position);
    if (name && !strcmp(name, parameter->name)) return true;
  }
  return false;
}

// MPI's functions take their first six arguments in these registers.
static bool from_registers(const struct use *use, size_t frame, const struct place *call, const struct local *local,
                           uint64_t *address) {
  static const uint64_t registers[] = {5, 4, 1, 2, 8, 9};
  int position = position_in(call, use->function, local);
  return position >= 0 && (size_t)position < sizeof registers / sizeof *registers &&
         expression_argument(&use->scene, frame, registers[position], address);
}

bool arguments_address(const struct use *use, size_t frame, const struct local *local, uint64_t *address) {
  const struct place *call = use_place(use, frame, local);
  if (!frame || !call || use->first_edition) return false;
  if (local->inlining + 1 < places_at(use->places, use->scene.frames[frame].pc).count)
    return from_callee(use, frame, local->inlining + 1, call, local, address);
  const struct module *callee = scene_layout(&use->scene, frame - 1)->module;
  if (callee && callee->origin == MODULE_INTERNAL) return from_registers(use, frame, call, local, address);
  return from_callee(use, frame - 1, 0, call, local, address);
}
