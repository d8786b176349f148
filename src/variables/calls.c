// The library sees only addresses, and that of a missing argument is often a valid one that an earlier call has left.
// So the source decides. Without it, the variables at the addresses still tell their kinds.
#include "variables/calls.h"

#include "debuginfo/declarations.h"
#include "protocol/basic_types.h"
#include "protocol/function_table.h"
#include "variables/associations.h"
#include "variables/callers.h"

struct call_review {
  const struct use *use;
  struct caller caller;
  const struct passed *passed;
  size_t count;
};

static const char *parameter_of(const struct use *use, const struct passed *passed) {
  return passed->parameter == PASSED_IERROR ? "ierror" : use->row->parameters[passed->parameter].name;
}

static struct verdict word_count(const struct call_review *review, size_t given) {
  struct text text;
  fprintf(text_open(&text), "%s is called with %zu argument%s, but takes %zu", review->use->function, given,
          given == 1 ? "" : "s", review->count);
  for (size_t i = 0; i < review->count; i++)
    fprintf(text.out, "%s%s", i ? ", " : ": ", parameter_of(review->use, &review->passed[i]));
  if (given < review->count && review->passed[review->count - 1].parameter == PASSED_IERROR)
    fputs(". It would store its ierror at whatever address is left from before", text.out);
  struct verdict verdict = verdict_finding(FINDING_ARGUMENT_COUNT, text_close(&text));
  verdict.is_fatal = true;
  return verdict;
}

// Keywords need an interface, so the compiler has checked them. A macro may stand for several arguments, or for none.
static struct verdict judge_count(const struct call_review *review, bool *has_keywords) {
  size_t given = 0;
  for (struct phrase rest = review->caller.arguments; !phrase_is_empty(rest); given++) {
    struct phrase text = phrase_take_item(&rest, ',');
    *has_keywords |= !phrase_is_empty(phrase_take_keyword(&text));
  }
  if (given == review->count || *has_keywords) return verdict_fine();
  for (struct phrase rest = review->caller.arguments;
       review->caller.statement->may_have_macros && !phrase_is_empty(rest);)
    if (callers_read(review->use, &review->caller, phrase_take_item(&rest, ',')).operand.has_unknown_name)
      return verdict_unknown(BOUND_FORTRAN_CALL);
  return word_count(review, given);
}

static const char *needed_type(uint32_t type) {
  if (type == ABI(MPI_AINT)) return "an integer(kind=MPI_ADDRESS_KIND)";
  if (type == ABI(MPI_COUNT)) return "an integer(kind=MPI_COUNT_KIND)";
  if (type == ABI(MPI_OFFSET)) return "an integer(kind=MPI_OFFSET_KIND)";
  return type == ABI(MPI_LOGICAL) ? "a logical(4)" : "an integer(4)";
}

static struct verdict word_kind(const struct call_review *review, const struct passed *passed, struct phrase name,
                                const struct shape *number) {
  struct text text;
  fprintf(text_open(&text), "%s needs %s for %s, but '%.*s' is ", review->use->function, needed_type(passed->type),
          parameter_of(review->use, passed), PHRASE(name));
  declarations_print_number(number, text.out);
  if (number->kind == SHAPE_INTEGER && number->width == review->caller.form.integer_width &&
      number->width > sizeof(int32_t))
    fputs(", the default kind under -fdefault-integer-8", text.out);
  if (!review->caller.statement) fputs(", unless an argument is missing", text.out);
  return verdict_finding(FINDING_ARGUMENT_KIND, text_close(&text));
}

static bool suits(const struct shape *type, const struct passed *passed) {
  return !type->width || (type->kind == SHAPE_INTEGER && type->width == basic_type(passed->type)->width);
}

// The variable at the argument's address, unless that may hold something else. Its name is NULL if there is none.
static struct variable variable_at(const struct call_review *review, const struct passed *passed,
                                   struct misfit *misfit) {
  struct use one = *review->use;
  uint64_t first = passed->address;
  one.head =
      (struct buffer_head){first, first + basic_type(passed->type)->width, first, first, passed->type, .dense = true};
  size_t frame = scene_frame_at(&one.scene, first);
  struct variable variable;
  if (first >= one.head.end || (frame < one.scene.depth && scene_layout(&one.scene, frame)->liberties.shares_slots) ||
      !associations_holder(&one, &variable))
    return (struct variable){0};
  *misfit = fit_compare(&variable, &one);
  return variable;
}

static bool is_lone_integer(struct operand operand) {
  return operand.is_whole && operand.is_scalar && operand.type && operand.type->width && operand.variable.addr &&
         dwarf_tag(&operand.variable) != DW_TAG_formal_parameter;
}

// A constant of MPI has no debug information if it comes from a module. Those for statuses are arrays of integers.
static struct verdict judge_kind(const struct call_review *review, const struct passed *passed, struct phrase text) {
  struct operand operand = callers_read(review->use, &review->caller, text).operand;
  if (passed->is_status && is_lone_integer(operand))
    return verdict_finding(FINDING_ARGUMENT_KIND,
                           alloc_format("%s needs an array of MPI_STATUS_SIZE integers for %s, but '%.*s' is a scalar",
                                        review->use->function, parameter_of(review->use, passed), PHRASE(text)));
  struct phrase rest = text;
  if (operand.type ? suits(operand.type, passed) : phrase_take(&rest, "mpi_")) return verdict_fine();
  struct misfit misfit = {MISFIT_NONE};
  struct variable variable = variable_at(review, passed, &misfit);
  if (variable.name && misfit.kind != MISFIT_TYPE) return verdict_fine();
  if (operand.type) return word_kind(review, passed, text, operand.type);
  if (variable.name) return word_kind(review, passed, phrase_of(variable.name), misfit.number.shape);
  return verdict_unknown(BOUND_FORTRAN_CALL);
}

static struct verdict judge_arguments(struct call_review *review) {
  bool has_keywords = false;
  struct verdict verdict =
      review->caller.statement ? judge_count(review, &has_keywords) : verdict_unknown(BOUND_FORTRAN_CALL);
  if (has_keywords || verdict.outcome == OUTCOME_FINDING) return verdict;
  struct phrase rest = verdict.outcome == OUTCOME_FINE ? review->caller.arguments : phrase_of("");
  for (const struct passed *passed = review->passed; passed < review->passed + review->count; passed++) {
    struct phrase text = phrase_take_item(&rest, ',');
    struct verdict own = passed->type ? judge_kind(review, passed, text) : verdict_fine();
    if (own.outcome == OUTCOME_FINDING) return own;
    if (own.outcome == OUTCOME_UNKNOWN) verdict = own;
  }
  return verdict;
}

// The module mpi has the same procedures as mpif.h, with interfaces. Callers in C have prototypes of their own.
struct verdict calls_judge(const struct use *use, const struct passed *passed, size_t count) {
  struct call_review review = {.use = use, .passed = passed, .count = count};
  size_t frame = use_calling_frame(use);
  const struct layout *layout = frame < use->scene.depth ? scene_layout(&use->scene, frame) : NULL;
  if (!layout || !layout->is_described) return verdict_unknown(BOUND_FORTRAN_CALL);
  if (!callers_find(use, &review.caller)) return verdict_fine();
  struct verdict verdict = judge_arguments(&review);
  return verdict.outcome == OUTCOME_UNKNOWN && scopes_use(&review.caller.scopes, "mpi") ? verdict_fine() : verdict;
}
