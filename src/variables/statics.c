#include "variables/statics.h"

#include <gelf.h>
#include <string.h>

#include "protocol/basic_types.h"

bool statics_next(struct statics *statics, struct variable *variable) {
  struct module *module = modules_find_data(statics->locals->modules, statics->address);
  if (!module) return false;
  module_index(module);
  while ((statics->span = spans_next(&module->variables, statics->address - module->bias, statics->span))) {
    Dwarf_Die entry = statics->span->die;
    const struct shape *shape = shapes_of(statics->locals->shapes, &entry);
    *variable = (struct variable){dwarf_diename(&entry), *shape, statics->span->start + module->bias,
                                  .declaration = {.type = shape->fortran}};
    if (variable->name && variable_holds(variable, statics->address)) return true;
  }
  return false;
}

bool statics_find(struct locals *locals, uint64_t address, struct variable *variable) {
  return statics_next(&(struct statics){locals, address, NULL}, variable);
}

bool statics_common_block(struct locals *locals, uint64_t address, struct variable *block) {
  struct module *module = modules_find_data(locals->modules, address);
  const struct span *span = module ? spans_find(&module->common_blocks, address - module->bias) : NULL;
  if (!span) return false;
  Dwarf_Die entry = span->die;
  const char *name = dwarf_diename(&entry);
  *block = (struct variable){name && *name != '_' ? name : "//",
                             {.size = span->end - span->start},
                             span->start + module->bias,
                             .kind = "common block"};
  return true;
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

// Variables share an address where equal constants were merged, and in Fortran. The buffer is wrong only if it suits
// none of them.
struct verdict statics_judge(const struct use *use) {
  struct statics statics = {use->scene.locals, use->head.anchor, NULL};
  struct variable best, variable;
  if (!statics_next(&statics, &best)) {
    const struct module *module = modules_find_data(statics.locals->modules, statics.address);
    if (!module || !module->dwarf) return use_undescribed(module);
    return is_within_literal(module, &use->head) ? verdict_fine() : verdict_unknown(BOUND_VARIABLE);
  }
  while (statics_next(&statics, &variable))
    if (fit_grade(fit_compare(&variable, use)) < fit_grade(fit_compare(&best, use))) best = variable;
  return fit_verdict(&best, use);
}
