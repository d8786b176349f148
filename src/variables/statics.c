#include "variables/statics.h"

#include <gelf.h>
#include <string.h>

#include "protocol/basic_types.h"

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

// A string literal has no variable, but the file has its text. Bytes up to the first zero all belong to it.
static bool is_within_literal(const struct module *module, const struct buffer_head *head) {
  if (head->type != ABI(MPI_CHAR) || !head->dense) return false;
  Dwarf_Addr offset = head->first, bias;
  Elf_Scn *section = dwfl_module_address_section(module->handle, &offset, &bias);
  GElf_Shdr header;
  if (!section || !gelf_getshdr(section, &header) || header.sh_flags & SHF_WRITE) return false;
  const Elf_Data *data = elf_getdata(section, NULL);
  if (!data || !data->d_buf || offset >= data->d_size) return false;
  size_t room = data->d_size - offset, length = strnlen((const char *)data->d_buf + offset, room);
  return length < room && head->end - head->first <= length + 1;
}

// Variables share an address where equal constants were merged. The buffer is wrong only if it suits none of them.
struct verdict statics_judge(const struct use *use) {
  struct locals *locals = use->scene.locals;
  uint64_t anchor = use->head.anchor;
  struct module *module = modules_find_data(locals->modules, anchor);
  const struct span *last = find_span(module, anchor);
  if (!last && !(module && module->dwarf)) return use_undescribed(module);
  if (!last) return is_within_literal(module, &use->head) ? verdict_fine() : verdict_unknown(BOUND_VARIABLE);
  struct variable best, variable;
  if (!read_variable(locals, module, last, anchor, &best)) return verdict_unknown(BOUND_VARIABLE);
  for (const struct span *span = last; span > module->variables.all.items && (--span)->start == last->start;)
    if (read_variable(locals, module, span, anchor, &variable) &&
        fit_grade(fit_compare(&variable, use)) < fit_grade(fit_compare(&best, use)))
      best = variable;
  return fit_verdict(&best, use);
}
