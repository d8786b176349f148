#include "variables/differing.h"

#include "debuginfo/expressions.h"
#include "protocol/windows.h"
#include "variables/automatics.h"
#include "variables/statics.h"

static struct scene scene_of(struct locals *locals, const struct bytes *fields) {
  struct bytes frames = fields[DIFFERENCE_FRAMES], memory = fields[DIFFERENCE_MEMORY];
  return (struct scene){locals, frames.bytes, frames.size / sizeof(struct frame), memory.bytes, memory.size};
}

static bool touches(struct bytes field, const struct variable *variable) {
  const struct range *ranges = field.bytes;
  for (size_t i = 0; i < field.size / sizeof *ranges; i++)
    if (ranges[i].address < variable_end(variable) && variable->address < ranges[i].address + ranges[i].size)
      return true;
  return false;
}

// One that isn't in memory lies in a register, which some inner frame may have saved.
static bool differs(const struct use *use, const struct scene *other, size_t frame, const struct local *local,
                    struct bytes ranges) {
  struct variable variable;
  uint64_t ours, theirs;
  if (automatics_locate(use, frame, local, &variable)) return touches(ranges, &variable);
  return expression_load(&use->scene, frame, local, &ours) && expression_load(other, frame, local, &theirs) &&
         ours != theirs;
}

static void find_statics(struct locals *locals, struct bytes field, differing_visitor *visit, void *context) {
  const struct range *ranges = field.bytes;
  struct variable variable = {0};
  for (size_t i = 0; i < field.size / sizeof *ranges; i++) {
    struct statics statics = {locals, ranges[i].address, NULL};
    const struct module *module = modules_find_data(locals->modules, statics.address);
    if (variable_holds(&variable, statics.address) || !module || module->origin == MODULE_INTERNAL ||
        !statics_next(&statics, &variable))
      continue;
    Dwarf_Die entry = statics.span->die;
    visit(context, variable.name, &entry);
  }
}

void differing_find(struct locals *locals, struct places *places, const struct bytes *one, const struct bytes *other,
                    differing_visitor *visit, void *context) {
  find_statics(locals, one[DIFFERENCE_RANGES], visit, context);
  struct use use = {.scene = scene_of(locals, one), .places = places};
  struct scene theirs = scene_of(locals, other);
  for (size_t frame = use_calling_frame(&use); frame < use.scene.depth && use.scene.depth == theirs.depth; frame++) {
    if (use.scene.frames[frame].pc != theirs.frames[frame].pc) return;
    array_each(local, &scene_layout(&use.scene, frame)->locals) {
      Dwarf_Die entry = local->entry;
      if (local->name && differs(&use, &theirs, frame, local, one[DIFFERENCE_RANGES]))
        visit(context, local->name, &entry);
    }
  }
}
