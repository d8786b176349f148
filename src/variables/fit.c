#include "variables/fit.h"

#include <inttypes.h>

#include "protocol/basic_types.h"
#include "protocol/functions.h"
#include "support/invariant.h"

static enum sign sign_of(const struct basic_type *basic) {
  if (basic->family != FAMILY_C_INTEGER && basic->family != FAMILY_FORTRAN_INTEGER && basic->family != FAMILY_ADDRESS)
    return SIGN_NONE;
  bool is_unsigned = basic->representation == AS_U8 || basic->representation == AS_U16 ||
                     basic->representation == AS_U32 || basic->representation == AS_U64;
  return is_unsigned ? SIGN_UNSIGNED : SIGN_SIGNED;
}

// The number with which an element starts. MPI_BYTE and MPI_PACKED stand for anything. Pairs mix two types, and C
// lacks some of Fortran's.
static struct number_type number_of(uint32_t type, bool with_sign) {
  const struct basic_type *basic = basic_type(type);
  if (type == ABI(MPI_BYTE) || type == ABI(MPI_PACKED) || type == ABI(MPI_REAL2) || type == ABI(MPI_COMPLEX4) ||
      !basic->width || basic->family == FAMILY_PAIR || basic->representation == AS_I128)
    return (struct number_type){SHAPE_OPAQUE, 0, SIGN_NONE};
  if (basic->family == FAMILY_COMPLEX) return (struct number_type){SHAPE_REAL, basic->width / 2, SIGN_NONE};
  if (basic->family == FAMILY_FLOATING) return (struct number_type){SHAPE_REAL, basic->width, SIGN_NONE};
  return (struct number_type){SHAPE_INTEGER, basic->width, with_sign ? sign_of(basic) : SIGN_NONE};
}

static struct misfit compare_run(const struct variable *variable, const struct buffer_head *head, struct buffer_run run,
                                 enum misfit_kind kind) {
  struct number_type type = number_of((uint32_t)run.type, kind == MISFIT_SIGN);
  uint64_t first = head->first + run.offset - variable->address;
  if (type.kind == SHAPE_OPAQUE || first >= variable->shape.size) return (struct misfit){MISFIT_NONE};
  // Programs use the types of one byte as they use MPI_BYTE, to send whole objects.
  if (type.width == 1 && (head->end - head->first > 1 || first)) return (struct misfit){MISFIT_NONE};
  struct number number = shape_find_unlike(&variable->shape, first, first + run.size, type);
  return (struct misfit){number.shape ? kind : MISFIT_NONE, number, (uint32_t)run.type};
}

static struct misfit compare_start(const struct variable *variable, const struct use *use, enum misfit_kind kind) {
  const struct buffer_head *head = &use->head;
  return compare_run(variable, head, (struct buffer_run){0, head->dense ? head->end - head->first : 1, head->type},
                     kind);
}

static struct misfit compare_runs(const struct variable *variable, const struct use *use, enum misfit_kind kind) {
  struct misfit misfit = {MISFIT_NONE};
  for (size_t i = 0; i < use->run_count && !misfit.kind; i++)
    misfit = compare_run(variable, &use->head, use->runs[i], kind);
  return misfit;
}

static bool is_too_small(const struct variable *variable, const struct buffer_head *head) {
  uint64_t end = variable->address + variable->shape.size;
  return !variable->shape.open_end && head->anchored_end <= end && head->end > end;
}

struct misfit fit_compare(const struct variable *variable, const struct use *use) {
  assert(variable_holds(variable, use->head.anchor));
  if (use->head.first < variable->address) return (struct misfit){.kind = MISFIT_START};
  struct misfit misfit = compare_start(variable, use, MISFIT_TYPE);
  if (!misfit.kind && is_too_small(variable, &use->head)) misfit.kind = MISFIT_SIZE;
  if (use->first_edition) return misfit;
  if (!misfit.kind) misfit = compare_runs(variable, use, MISFIT_TYPE);
  if (!misfit.kind) misfit = compare_start(variable, use, MISFIT_SIGN);
  if (!misfit.kind) misfit = compare_runs(variable, use, MISFIT_SIGN);
  return misfit;
}

int fit_grade(struct misfit misfit) {
  switch (misfit.kind) {
  case MISFIT_NONE: return 0;
  case MISFIT_SIGN: return 1;
  case MISFIT_TYPE:
  case MISFIT_SIZE:
  case MISFIT_START: return 2;
  }
  UNREACHABLE();
}

static char *word_size(const struct variable *variable, const struct use *use) {
  struct text text;
  uint64_t offset = use->head.first - variable->address;
  fprintf(text_open(&text), "%s %s %" PRIu64 " bytes through %s, but the variable '%s' has only %" PRIu64,
          use->function, use_verb(use), use->head.end - use->head.first, use->parameter, variable->name,
          variable->shape.size - offset);
  if (offset) fprintf(text.out, " from its byte %" PRIu64 " on", offset);
  return text_close(&text);
}

static char *word_start(const struct variable *variable, const struct use *use) {
  return alloc_format("%s %s through %s from %" PRIu64 " bytes before the variable '%s' on", use->function,
                      use_verb(use), use->parameter, variable->address - use->head.first, variable->name);
}

static char *word_type(const struct variable *variable, struct misfit misfit, const struct use *use) {
  struct text text;
  const struct shape *number = misfit.number.shape;
  fprintf(text_open(&text), "%s takes %s%s as %s, but '%s", use->function,
          misfit.type == use->head.type ? "" : "a part of ", use->parameter, handle_name(misfit.type), variable->name);
  shape_print_path(&variable->shape, misfit.number.offset, text.out);
  fprintf(text.out, "' is of type %s (%" PRIu64 " byte%s)", number->name, number->size, number->size == 1 ? "" : "s");
  return text_close(&text);
}

struct verdict fit_verdict(const struct variable *variable, const struct use *use) {
  struct misfit misfit = fit_compare(variable, use);
  switch (misfit.kind) {
  case MISFIT_NONE: return verdict_fine();
  case MISFIT_SIGN: return verdict_finding(FINDING_VARIABLE_SIGNEDNESS, word_type(variable, misfit, use));
  case MISFIT_TYPE: return verdict_finding(FINDING_VARIABLE_TYPE, word_type(variable, misfit, use));
  case MISFIT_SIZE: return verdict_finding(FINDING_VARIABLE_TOO_SMALL, word_size(variable, use));
  case MISFIT_START: return verdict_finding(FINDING_VARIABLE_TOO_SMALL, word_start(variable, use));
  }
  UNREACHABLE();
}
