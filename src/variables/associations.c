#include "variables/associations.h"

#include "variables/automatics.h"
#include "variables/statics.h"

struct choice {
  const struct use *use;
  uint64_t before; // only one that starts before this address counts
  struct variable best;
  int grade;
};

// Its size isn't held against a variable here: of those that suit by their type, the one that ends last is best.
static void consider(struct choice *choice, const struct variable *variable) {
  if (!variable_holds(variable, choice->use->head.anchor) || variable->address >= choice->before) return;
  struct misfit misfit = fit_compare(variable, choice->use);
  int grade = misfit.kind == MISFIT_SIZE ? 0 : fit_grade(misfit);
  if (choice->best.name &&
      (grade > choice->grade || (grade == choice->grade && variable_end(variable) <= variable_end(&choice->best))))
    return;
  choice->best = *variable;
  choice->grade = grade;
}

static struct variable choose(const struct use *use, uint64_t before) {
  struct choice choice = {use, before, .grade = 0};
  struct variable variable;
  struct statics statics = {use->scene.locals, use->head.anchor, NULL};
  while (statics_next(&statics, &variable)) consider(&choice, &variable);
  size_t frame = scene_frame_at(&use->scene, use->head.anchor);
  if (frame == use->scene.depth) return choice.best;
  array_each(local, &scene_layout(&use->scene, frame)->locals) {
    if (local->in_scope && automatics_locate(use, frame, local, &variable)) consider(&choice, &variable);
  }
  return choice.best;
}

bool associations_holder(const struct use *use, struct variable *holder) {
  *holder = choose(use, UINT64_MAX);
  return holder->name;
}

// What is left of the buffer from an address on. Only a dense one still has a type there.
static struct use rest_of(const struct use *use, uint64_t first) {
  struct use rest = *use;
  rest.head.first = rest.head.anchor = rest.head.anchored_end = first;
  rest.run_count = 0;
  rest.ignores_types |= !use->head.dense || use->run_count;
  return rest;
}

// The members after the holder suit the datatype, and an array is followed by whole ones. Padding belongs to none.
static bool takes_members(const struct use *use, const struct variable *holder) {
  uint64_t from = variable_end(holder);
  while (from < use->head.end) {
    struct use rest = rest_of(use, from);
    struct variable member = choose(&rest, UINT64_MAX);
    if (member.name && fit_compare(&member, &rest).kind == MISFIT_TYPE) return false;
    from = member.name ? variable_end(&member) : from + 1;
  }
  return from == use->head.end || shape_innermost(&holder->shape)->size == holder->shape.size || !use->head.dense;
}

static bool is_covered_by_equivalence(const struct use *use, uint64_t from) {
  while (from < use->head.end) {
    struct use rest = rest_of(use, from);
    rest.ignores_types = true;
    struct variable next = choose(&rest, from);
    if (!next.name) return false;
    from = variable_end(&next);
  }
  return true;
}

// A whole block is the idiom for sending all of its members at once, whatever they are.
static struct verdict judge_overrun(const struct use *use, const struct variable *holder) {
  struct variable block;
  if (is_covered_by_equivalence(use, variable_end(holder))) return verdict_fine();
  if (!statics_common_block(use->scene.locals, use->head.anchor, &block) ||
      variable_end(&block) <= variable_end(holder))
    return fit_verdict(holder, use);
  if (use->head.end > variable_end(&block)) return fit_verdict(&block, use);
  if (use->head.first == block.address && use->head.end == variable_end(&block)) return verdict_fine();
  return takes_members(use, holder) ? verdict_unknown(BOUND_ASSOCIATION) : fit_verdict(holder, use);
}

struct verdict associations_review(const struct use *use, struct verdict verdict) {
  struct variable holder;
  if (verdict.outcome != OUTCOME_FINDING || !associations_holder(use, &holder) || !holder.declaration.type.addr ||
      fit_compare(&holder, use).kind != MISFIT_SIZE)
    return verdict;
  free(verdict.text);
  struct verdict reviewed = judge_overrun(use, &holder);
  reviewed.is_passing = verdict.is_passing;
  return reviewed;
}
