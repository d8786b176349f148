// A block has no type of its own. Programs carve blocks up, reuse them for other types, and keep pointers to blocks
// that were freed and whose place was taken. So a buffer is wrong only if all that may lead to it says so.
#include "variables/blocks.h"

#include <limits.h>

#include "variables/fit.h"
#include "variables/pointers.h"

static bool is_raw(const struct shape *target) {
  return !target || target->kind == SHAPE_OPAQUE || target->size <= 1;
}

// The block as an array of the target that has an element at `start`, from at or before the buffer on.
static struct variable as_array(const char *name, const struct shape *target, uint64_t start, const struct use *use) {
  uint64_t first = use->head.first;
  if (start > first) start -= (start - first + target->size - 1) / target->size * target->size;
  struct variable array = {name, shape_of_elements(target, use->head.end - start), .address = start};
  array.shape.open_end = true;
  return array;
}

// A pointer into the middle of a block may be one to a member. A struct may be the header of something else, unless
// the datatype too describes structs.
static bool is_telling(const struct use *use, const struct buffer_key *key, const struct pointer *pointer) {
  uint64_t first = use->head.first, size = pointer->target->size;
  if (pointer->value == first) return true;
  if (pointer->value > first || pointer->target->pointer.addr) return false;
  if (pointer->target->kind != SHAPE_STRUCT) return pointer->value == key->block;
  return first - pointer->value < size || (use->run_count > 1 && (first - pointer->value) % size == 0 &&
                                           pointers_may_repeat(use, pointer, key->block_end));
}

static struct variable pointed_to(const struct use *use, const struct buffer_key *key, const struct pointer *pointer) {
  struct variable array = as_array(pointer->name, pointer->target, pointer->value, use);
  array.declaration = pointer->declaration;
  if (pointer->value <= use->head.first && use->head.first - pointer->value < pointer->target->size &&
      !pointers_may_repeat(use, pointer, key->block_end))
    array.shape.size = pointer->target->size;
  return array;
}

// A variable that was optimised away may be the cast through which the program sees the block.
static bool may_suit_lost(const struct use *use, const struct pointers *pointers, int grade) {
  array_each(lost, &pointers->lost) {
    const struct shape *target = *lost;
    if (is_raw(target) || target->pointer.addr || (target->kind == SHAPE_STRUCT && !use->run_count)) continue;
    struct variable array = as_array("", target, use->head.first, use);
    if (fit_grade(fit_compare(&array, use)) < grade) return true;
  }
  return false;
}

// A parameter of type void * only hands a buffer on.
static struct verdict judge_pointers(const struct use *use, const struct buffer_key *key,
                                     const struct pointers *pointers) {
  struct variable blamed = {0};
  int least = INT_MAX, blamed_grade = INT_MAX;
  bool is_unclear = pointers->has_unknown, blames_parameter = false;
  array_each(pointer, &pointers->all) {
    if (pointer->value - key->block >= key->block_end - key->block) continue;
    if (is_raw(pointer->target)) {
      is_unclear |= !pointer->is_parameter;
      continue;
    }
    struct variable array = pointed_to(use, key, pointer);
    int grade = fit_grade(fit_compare(&array, use));
    if (grade < least) least = grade;
    bool is_closer =
        grade == blamed_grade && pointer->declaration.type.addr && !pointer->is_parameter && blames_parameter;
    if ((grade >= blamed_grade && !is_closer) || !is_telling(use, key, pointer)) continue;
    blames_parameter = pointer->is_parameter;
    blamed = array;
    blamed_grade = grade;
  }
  if (!least) return verdict_fine();
  if (is_unclear || !blamed.name || least < blamed_grade || may_suit_lost(use, pointers, least))
    return verdict_unknown(BOUND_HEAP_TYPE);
  return fit_verdict(&blamed, use);
}

// The library reports the overrun anyway. But in Fortran a block is a variable, which has a name and bounds.
static struct verdict judge_overrun(const struct use *use, const struct buffer_key *key,
                                    const struct pointers *pointers) {
  const struct pointer *owner = NULL;
  array_each(pointer, &pointers->all) {
    Dwarf_Die type = pointer->declaration.type;
    if (pointer->value != key->block || !type.addr || !pointer->target) continue;
    if (!owner || dwarf_hasattr(&type, DW_AT_allocated) || (owner->is_parameter && !pointer->is_parameter))
      owner = pointer;
  }
  if (!owner) return verdict_fine();
  struct variable array = {owner->name, shape_of_elements(owner->target, key->block_end - key->block), key->block,
                           .declaration = owner->declaration};
  struct verdict verdict = fit_verdict(&array, use);
  verdict.is_fatal = verdict.outcome == OUTCOME_FINDING;
  return verdict;
}

struct verdict blocks_judge(const struct use *use, const struct buffer_key *key, const struct link *links,
                            size_t count) {
  size_t frame = use_calling_frame(use);
  const struct layout *caller = frame < use->scene.depth ? scene_layout(&use->scene, frame) : NULL;
  if (!use->head.overruns && use->ignores_types) return verdict_fine();
  if (!use->head.overruns && (!caller || !caller->is_described)) return use_undescribed(caller ? caller->module : NULL);
  struct pointers pointers = pointers_find(use, key, links, count);
  struct verdict verdict = (use->head.overruns ? judge_overrun : judge_pointers)(use, key, &pointers);
  pointers_free(&pointers);
  return verdict;
}
