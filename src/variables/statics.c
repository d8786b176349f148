#include "variables/statics.h"

// The last of the variables that start at or before the address, if it holds that.
static const struct span *find_span(struct module *module, uint64_t address) {
  if (!module) return NULL;
  module_index(module);
  return spans_find(&module->variables, address - module->bias);
}

static bool read_variable(struct locals *locals, const struct module *module, const struct span *span, uint64_t address,
                          struct variable *variable) {
  Dwarf_Die entry = span->die;
  *variable = (struct variable){dwarf_diename(&entry), *shapes_of(locals->shapes, &entry), span->start + module->bias};
  return variable->name && variable_holds(variable, address);
}

bool statics_find(struct locals *locals, uint64_t address, struct variable *variable) {
  struct module *module = modules_find_data(locals->modules, address);
  const struct span *span = find_span(module, address);
  return span && read_variable(locals, module, span, address, variable);
}

// Variables share an address where equal constants were merged. The buffer is wrong only if it suits none of them.
struct verdict statics_judge(const struct use *use) {
  struct locals *locals = use->scene.locals;
  uint64_t anchor = use->head.anchor;
  struct module *module = modules_find_data(locals->modules, anchor);
  const struct span *last = find_span(module, anchor);
  if (!last) return module && module->dwarf ? verdict_unknown(BOUND_VARIABLE) : use_undescribed(module);
  struct variable best, variable;
  if (!read_variable(locals, module, last, anchor, &best)) return verdict_unknown(BOUND_VARIABLE);
  for (const struct span *span = last; span > module->variables.all.items && (--span)->start == last->start;)
    if (read_variable(locals, module, span, anchor, &variable) &&
        fit_grade(fit_compare(&variable, use)) < fit_grade(fit_compare(&best, use)))
      best = variable;
  return fit_verdict(&best, use);
}
