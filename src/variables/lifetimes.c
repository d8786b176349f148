// The frame that holds the buffer was in one call when the operation began, and is in another now. The variable is gone
// if the second call lies outside its scope.
#include "variables/lifetimes.h"

#include <ctype.h>

#include "debuginfo/sources.h"
#include "variables/automatics.h"
#include "variables/copies.h"

// The frame that holds the buffer, now and when the operation began.
struct holder {
  const struct use *now;
  struct use then;
  size_t frame;
};

enum life { LIFE_LASTS, LIFE_UNCLEAR, LIFE_ENDED };

static bool has_same_callers(const struct scene *scene, size_t frame, const uint64_t *stack, size_t depth) {
  for (size_t i = 1; i < depth && frame + i < scene->depth; i++)
    if (stack[i] != scene->frames[frame + i].pc) return false;
  return true;
}

// Where the frame was in an earlier stack, or 0. A stack that was cut in a recursion may not tell.
static uint64_t former_pc(const struct scene *scene, size_t frame, const uint64_t *stack, size_t depth) {
  uint64_t found = 0;
  for (size_t i = 0; i < depth; i++) {
    if (!has_same_callers(scene, frame, stack + i, depth - i) ||
        locals_at(scene->locals, stack[i])->function.addr != scene_layout(scene, frame)->function.addr)
      continue;
    if (found) return 0;
    found = stack[i];
  }
  return found;
}

static bool is_now_within(const struct holder *holder, Dwarf_Die scope) {
  const struct layout *layout = scene_layout(&holder->now->scene, holder->frame);
  return dwarf_haspc(&scope, layout->pc - layout->module->bias) > 0;
}

static bool is_defined_by_user(const struct module *module, const char *name) {
  array_each(function, &module->definitions) {
    const char *defined = dwarf_diename(function);
    if (!defined || strcmp(defined, name)) continue;
    struct place place = places_declaration(function);
    free((char *)place.file);
    if (place.user) return true;
  }
  return false;
}

static bool looks_like_macro(const char *name) {
  while (*name && !islower((unsigned char)*name)) name++;
  return !*name;
}

// Whether a call of this name can't be, or hold, one that the compiler has merged with the present call.
static bool is_another_call(const void *context, const char *name) {
  const struct holder *holder = context;
  const struct scene *scene = &holder->now->scene;
  const char *callee = places_at(holder->now->places, scene->frames[holder->frame - 1].pc).places->function;
  return callee && !strstr(callee, name) && !looks_like_macro(name) &&
         !is_defined_by_user(scene_layout(scene, holder->frame)->module, name);
}

// Of merged calls, one may have been within the scope. Not so if the scope's source has no such call.
static bool may_be_merged(const struct holder *holder, const struct local *local) {
  if (!scene_layout(&holder->now->scene, holder->frame)->liberties.merges_calls) return false;
  Dwarf_Die entry = local->entry;
  struct place declaration = places_declaration(&entry);
  const struct place *begun = use_place(&holder->then, holder->frame, local);
  struct block_text block = {&declaration, local->name, dwarf_tag(&entry) == DW_TAG_formal_parameter,
                             begun ? begun->line : 0};
  bool is_single = sources_calls_are(block, is_another_call, holder);
  free((char *)declaration.file);
  return !is_single;
}

// Clang counts a block's destructors and cleanup functions to the code after the block.
static bool may_be_cleanup(const struct holder *holder, const struct local *local) {
  const struct use *now = holder->now;
  const struct module *callee = scene_layout(&now->scene, holder->frame - 1)->module;
  bool calls_mpi_itself = callee && callee->origin == MODULE_INTERNAL &&
                          places_at(now->places, now->scene.frames[holder->frame].pc).count == local->inlining + 1;
  return is_now_within(holder, local->function) && !calls_mpi_itself;
}

// A lambda's captures lie in its closure, and a struct that is returned may be built in the caller's variable.
static bool may_be_another(const struct holder *holder, const struct local *local) {
  Dwarf_Die entry = local->entry, function = local->function;
  return dwarf_hasattr_integrate(&entry, DW_AT_artificial) ||
         (local->shape->kind == SHAPE_STRUCT &&
          shapes_of(holder->now->scene.locals->shapes, &function) == local->shape);
}

static enum life life_of(const struct holder *holder, const struct local *local) {
  if (is_now_within(holder, local->scope)) return LIFE_LASTS;
  bool is_unclear = may_be_another(holder, local) || may_be_cleanup(holder, local) || may_be_merged(holder, local);
  return is_unclear ? LIFE_UNCLEAR : LIFE_ENDED;
}

// A function's return is an error as in a build that hasn't inlined it. A block's end leaves the memory where it is.
static struct verdict word_end(const struct holder *holder, const struct local *local) {
  Dwarf_Die function = local->function;
  const char *name = is_now_within(holder, function) ? NULL : dwarf_diename(&function);
  bool is_exposed = holder->now->head.event == BUFFER_EXPOSED;
  struct text text;
  fprintf(text_open(&text), "%s %s while its variable '%s' is ", name ? name : "a block", name ? "returns" : "ends",
          local->name);
  if (is_exposed)
    fputs("memory that a window exposes", text.out);
  else
    fprintf(text.out, "the buffer of an %s that has not completed", holder->now->parameter);
  enum finding_kind lost = is_exposed ? FINDING_MEM_EXPOSED_LOST : FINDING_MEM_OWNED_LOST;
  struct verdict verdict = verdict_finding(name ? lost : FINDING_VARIABLE_OUT_OF_SCOPE, text_close(&text));
  verdict.is_passing = !is_exposed; // the place of a release is in the surroundings
  return verdict;
}

// Memory may go just before its window does. It is surely needed in the calls that order accesses.
static bool needs_memory(const struct use *use) {
  if (use->head.event != BUFFER_EXPOSED) return true;
  return !strcmp(use->function, "MPI_Barrier") ||
         (!strncmp(use->function, "MPI_Win_", strlen("MPI_Win_")) && strcmp(use->function, "MPI_Win_free") &&
          strcmp(use->function, "MPI_Win_detach"));
}

static bool held_buffer(const struct holder *holder, const struct local *local) {
  struct variable variable;
  return automatics_locate(&holder->then, holder->frame, local, &variable) &&
         variable_holds(&variable, holder->now->head.first);
}

// Where slots are shared, only the variable that the call named is known to have been the buffer. Elsewhere it may be
// one of another scope, if the call was merged.
static struct verdict judge_holder(const struct holder *holder) {
  const struct layout *layout = scene_layout(&holder->then.scene, holder->frame);
  const struct local *ended = NULL;
  bool any_is_gone = false;
  array_each(local, &layout->locals) any_is_gone |= !is_now_within(holder, local->scope) && held_buffer(holder, local);
  if (!any_is_gone && layout->is_fortran)
    return copies_judge_ended(&holder->then, holder->frame, holder->now->scene.frames[holder->frame].pc);
  if (!any_is_gone) return verdict_fine();
  array_each(local, &layout->locals) {
    if (!held_buffer(holder, local) ||
        (layout->liberties.shares_slots && !use_names(&holder->then, holder->frame, local)))
      continue;
    switch (life_of(holder, local)) {
    case LIFE_LASTS: return verdict_fine();
    case LIFE_UNCLEAR: return verdict_unknown(BOUND_LIFETIME);
    case LIFE_ENDED: ended = local; break;
    }
  }
  return ended ? word_end(holder, ended) : verdict_unknown(BOUND_LIFETIME);
}

// A buffer whose frame isn't described was noted when the operation began.
struct verdict lifetimes_judge(const struct use *use, const uint64_t *begun, size_t begun_depth) {
  const struct scene *scene = &use->scene;
  struct holder holder = {use, *use, scene_frame_at(scene, use->head.first)};
  if (!needs_memory(use) || holder.frame == scene->depth || !holder.frame ||
      !scene_layout(scene, holder.frame)->is_described)
    return verdict_fine();
  uint64_t pc = former_pc(scene, holder.frame, begun, begun_depth);
  if (!pc) return verdict_unknown(BOUND_LIFETIME);
  struct frame *frames =
      memcpy(alloc_zeroed(scene->depth, sizeof *frames), scene->frames, scene->depth * sizeof *frames);
  frames[holder.frame].pc = pc;
  holder.then.function = use->parameter;
  holder.then.searches_arguments = true;
  holder.then.scene = (struct scene){.locals = scene->locals, .frames = frames, .depth = scene->depth};
  struct verdict verdict = judge_holder(&holder);
  free(frames);
  return verdict;
}
