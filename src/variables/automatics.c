// Several variables may claim one address: they share a slot, or one is a copy that was optimised away. So a buffer is
// wrong only if it suits none of them.
//
// Where slots are shared, the address may also be that of a temporary which DWARF doesn't list. A slot is lent only
// while its variable is not in use. So there a variable is blamed only if the call names it, or, for its type, if a
// pointer of that type has taken its address into the call.
#include "variables/automatics.h"

#include <inttypes.h>

#include "debuginfo/expressions.h"
#include "debuginfo/lengths.h"
#include "variables/arguments.h"

struct suspect {
  struct variable variable; // its size is 0 if there is none
  int grade;
};

struct survey {
  struct suspect certain, doubtful; // of each, the one that suits best
  bool is_named;                    // the certain one is the call's own argument, whatever else has its slot
  bool has_lengths;                 // a variable-length array is in scope
  bool has_lost_length;             // of the array that holds the buffer
};

static bool find_address(const struct use *use, size_t frame, const struct local *local, uint64_t *address) {
  if (expression_address(&use->scene, frame, local, address)) return true;
  bool may_be_lost = local->shape->varies || (local_is_parameter(local) && !local->shape->pointer.addr);
  return may_be_lost && !local->shape->fortran.addr && use->searches_arguments &&
         arguments_address(use, frame, local, address);
}

// In Fortran, a dummy argument that isn't passed by value is another name for its caller's variable.
static bool is_alias(const struct use *use, size_t frame, const struct local *local, uint64_t address) {
  return local->shape->fortran.addr &&
         (scene_frame_at(&use->scene, address) != frame || (local_is_parameter(local) && local->inlining));
}

bool automatics_locate(const struct use *use, size_t frame, const struct local *local, struct variable *variable) {
  *variable = (struct variable){local->name, *local->shape, 0, .declaration = {local->shape->fortran, frame, 0}};
  if (!local->name || !find_address(use, frame, local, &variable->address) ||
      is_alias(use, frame, local, variable->address))
    return false;
  if (!local->shape->varies) return variable->shape.size > 0;
  uint64_t end = scene_frame_end(&use->scene, frame);
  if (use->first_edition || !use_has_declared(use, frame, local) || variable->address < use->scene.frames[frame].sp ||
      variable->address >= end)
    return false;
  variable->shape = lengths_shape(&use->scene, frame, local);
  if (variable->shape.size && variable->shape.size <= end - variable->address) return true;
  variable->shape.size = variable->shape.element->size;
  variable->shape.open_end = true;
  return variable->shape.size > 0;
}

static bool are_alike(const struct shape *left, const struct shape *right) {
  left = shape_innermost(left);
  right = shape_innermost(right);
  return left->entry == right->entry || (left->name && right->name && !strcmp(left->name, right->name));
}

// In its own frame, a pointer to the variable may exist only in the debug information.
static bool is_pointed_to(const struct use *use, size_t owner, const struct variable *variable) {
  for (size_t frame = 0; frame <= owner; frame++) {
    array_each(local, &scene_layout(&use->scene, frame)->locals) {
      uint64_t value;
      if (!local->shape->pointer.addr || !use_has_declared(use, frame, local)) continue;
      const struct shape *target = shapes_target(use->scene.locals->shapes, local->shape);
      if (target && are_alike(target, &variable->shape) && expression_load(&use->scene, frame, local, &value) &&
          value == use->head.anchor && (frame < owner || use_passes(use, frame, local)))
        return true;
    }
  }
  return false;
}

// Of two that suit alike, the larger is the variable, and the other a copy of a part.
static void consider(struct suspect *best, struct suspect other) {
  if (!best->variable.shape.size || other.grade < best->grade ||
      (other.grade == best->grade && other.variable.shape.size >= best->variable.shape.size))
    *best = other;
}

// The first edition took every slot of unoptimised code to be its variable's own.
static bool may_lend_slot(const struct use *use, struct liberties liberties, const struct local *local) {
  bool is_large = local->scope.addr != local->function.addr && local->shape->size >= LARGE_SLOT;
  return !local->shape->varies &&
         (liberties.shares_slots || (liberties.shares_large_slots && is_large && !use->first_edition));
}

// gfortran puts an automatic array on the heap, unless it has -fstack-arrays.
static bool has_length_on_stack(const struct use *use, size_t frame, const struct local *local) {
  uint64_t address;
  if (!local->shape->varies || !local->in_scope) return false;
  if (!local->shape->fortran.addr) return true;
  return !local_is_parameter(local) &&
         !(expression_address(&use->scene, frame, local, &address) && is_alias(use, frame, local, address));
}

static void survey_local(struct survey *survey, const struct use *use, size_t frame, const struct local *local) {
  struct suspect suspect;
  survey->has_lengths |= has_length_on_stack(use, frame, local);
  if (!automatics_locate(use, frame, local, &suspect.variable) || !variable_holds(&suspect.variable, use->head.anchor))
    return;
  survey->has_lost_length |= local->shape->varies && suspect.variable.shape.open_end;
  struct misfit misfit = fit_compare(&suspect.variable, use);
  suspect.grade = fit_grade(misfit);
  struct liberties liberties = scene_layout(&use->scene, frame)->liberties;
  bool is_certain = !may_lend_slot(use, liberties, local);
  if (!is_certain && suspect.grade && !use->first_edition) {
    bool is_named = use_names(use, frame, local);
    survey->is_named |= is_named && !liberties.merges_calls;
    bool is_of_type = misfit.kind == MISFIT_TYPE || misfit.kind == MISFIT_SIGN;
    is_certain = is_named || (is_of_type && local->in_scope && is_pointed_to(use, frame, &suspect.variable));
  }
  consider(is_certain ? &survey->certain : &survey->doubtful, suspect);
}

// The nearest variable from an address on, if it starts before `limit`. One that moves may be a copy within another.
static struct variable find_neighbour(const struct use *use, size_t frame, uint64_t from, uint64_t limit) {
  struct variable nearest = {.address = limit}, variable;
  array_each(local, &scene_layout(&use->scene, frame)->locals) {
    if ((local->stays || local->shape->varies) && automatics_locate(use, frame, local, &variable) &&
        variable.address >= from && variable.address < nearest.address)
      nearest = variable;
  }
  return nearest;
}

// Whatever holds the buffer, it ends before the next slot and before the saved registers.
static struct verdict judge_by_room(const struct use *use, size_t frame, const struct survey *survey) {
  const struct buffer_head *head = &use->head;
  const struct layout *layout = scene_layout(&use->scene, frame);
  const struct variable *doubtful = &survey->doubtful.variable;
  struct variable next = {.address = scene_frame_end(&use->scene, frame) - layout->unwinding.saved_size};
  if (doubtful->shape.size || survey->has_lengths)
    next = find_neighbour(
        use, frame, doubtful->shape.size ? doubtful->address + doubtful->shape.size : head->anchor + 1, next.address);
  if (use->first_edition || head->anchored_end != head->first || head->first >= next.address ||
      head->end <= next.address)
    return layout->is_described ? verdict_unknown(BOUND_VARIABLE) : use_undescribed(layout->module);
  if (doubtful->shape.size && fit_compare(doubtful, use).kind == MISFIT_SIZE) return fit_verdict(doubtful, use);
  struct text text;
  fprintf(text_open(&text), "%s %s %" PRIu64 " bytes through %s, but after %" PRIu64 " ", use->function, use_verb(use),
          head->end - head->first, use->parameter, next.address - head->first);
  if (next.name)
    fprintf(text.out, "comes another variable, '%s'", next.name);
  else
    fputs("its function's frame ends", text.out);
  return verdict_finding(FINDING_VARIABLE_TOO_SMALL, text_close(&text));
}

static bool suits(const struct suspect *suspect) {
  return suspect->variable.shape.size && !suspect->grade;
}

static struct verdict conclude(const struct use *use, const struct survey *survey) {
  const struct suspect *certain = &survey->certain, *doubtful = &survey->doubtful;
  bool is_excused = doubtful->variable.shape.size && doubtful->grade < certain->grade && !survey->is_named;
  if (certain->variable.shape.size && !is_excused && (certain->grade || !survey->has_lost_length))
    return fit_verdict(&certain->variable, use);
  if (!certain->variable.shape.size && suits(doubtful)) return verdict_fine();
  size_t frame = scene_frame_at(&use->scene, use->head.anchor);
  return frame < use->scene.depth ? judge_by_room(use, frame, survey) : verdict_unknown(BOUND_VARIABLE);
}

// A function's parameters may lie in its caller's frame.
static struct survey survey_frames(const struct use *use) {
  struct survey survey = {0};
  for (size_t frame = 0; frame < use->scene.depth && use->scene.frames[frame].sp <= use->head.anchor; frame++)
    array_each(local, &scene_layout(&use->scene, frame)->locals) survey_local(&survey, use, frame, local);
  return survey;
}

struct verdict automatics_judge(const struct use *use) {
  struct use searching = *use;
  struct survey survey = survey_frames(use);
  searching.searches_arguments = !suits(&survey.certain) && !suits(&survey.doubtful);
  if (searching.searches_arguments) survey = survey_frames(&searching);
  struct verdict verdict = conclude(use, &survey);
  verdict.is_passing = survey.has_lengths; // a length may differ although all addresses are the same
  return verdict;
}
