#include "variables/fit.h"

#include <inttypes.h>

#include "debuginfo/declarations.h"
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
  return (struct misfit){number.shape ? kind : MISFIT_NONE, number, (uint32_t)run.type, .is_cut = false};
}

static struct misfit compare_start(const struct variable *variable, const struct use *use, enum misfit_kind kind) {
  const struct buffer_head *head = &use->head;
  return compare_run(variable, head, (struct buffer_run){0, head->dense ? head->end - head->first : 1, head->type},
                     kind);
}

// As when displacements leave out the padding of a struct.
static struct misfit compare_ends(const struct variable *variable, const struct buffer_head *head,
                                  struct buffer_run run) {
  uint64_t first = head->first + run.offset - variable->address;
  if (number_of((uint32_t)run.type, false).width <= 1) return (struct misfit){MISFIT_NONE};
  struct number number = shape_find_cut(&variable->shape, first);
  if (!number.shape) number = shape_find_cut(&variable->shape, first + run.size);
  return (struct misfit){number.shape ? MISFIT_TYPE : MISFIT_NONE, number, (uint32_t)run.type, .is_cut = true};
}

static struct misfit compare_runs(const struct variable *variable, const struct use *use, enum misfit_kind kind) {
  struct misfit misfit = {MISFIT_NONE};
  for (size_t i = 0; i < use->run_count && !misfit.kind; i++)
    misfit = compare_run(variable, &use->head, use->runs[i], kind);
  return misfit;
}

static bool is_too_small(const struct variable *variable, const struct buffer_head *head) {
  uint64_t end = variable_end(variable);
  return !variable->shape.open_end && head->anchored_end <= end && head->end > end;
}

struct misfit fit_compare(const struct variable *variable, const struct use *use) {
  assert(variable_holds(variable, use->head.anchor));
  if (use->head.first < variable->address) return (struct misfit){.kind = MISFIT_START};
  if (use->ignores_types)
    return (struct misfit){.kind = is_too_small(variable, &use->head) ? MISFIT_SIZE : MISFIT_NONE};
  struct misfit misfit = compare_start(variable, use, MISFIT_TYPE);
  if (!misfit.kind && is_too_small(variable, &use->head)) misfit.kind = MISFIT_SIZE;
  if (use->first_edition) return misfit;
  if (!misfit.kind) misfit = compare_runs(variable, use, MISFIT_TYPE);
  for (size_t i = 0; i < use->run_count && !misfit.kind; i++) misfit = compare_ends(variable, &use->head, use->runs[i]);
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

// The name in quotes, in Fortran within its declaration.
static void print_variable(const struct variable *variable, const struct use *use, FILE *out) {
  fputc('\'', out);
  if (variable->declaration.type.addr)
    declarations_print(&use->scene, &variable->declaration, variable->name, out);
  else
    fputs(variable->name, out);
  fputc('\'', out);
}

static char *word_size(const struct variable *variable, const struct use *use) {
  struct text text;
  uint64_t offset = use->head.first - variable->address;
  fprintf(text_open(&text), "%s %s %" PRIu64 " bytes through %s, but the %s ", use->function, use_verb(use),
          use->head.end - use->head.first, use->parameter, variable->kind ?: "variable");
  print_variable(variable, use, text.out);
  fprintf(text.out, " has only %" PRIu64, variable->shape.size - offset);
  if (offset) fprintf(text.out, " from its byte %" PRIu64 " on", offset);
  return text_close(&text);
}

static char *word_start(const struct variable *variable, const struct use *use) {
  struct text text;
  fprintf(text_open(&text), "%s %s through %s from %" PRIu64 " bytes before the variable ", use->function,
          use_verb(use), use->parameter, variable->address - use->head.first);
  print_variable(variable, use, text.out);
  fputs(" on", text.out);
  return text_close(&text);
}

static void print_c_number(const struct variable *variable, struct number number, FILE *out) {
  fprintf(out, "'%s", variable->name);
  shape_print_path(&variable->shape, number.offset, out);
  fprintf(out, "' is of type %s (%" PRIu64 " byte%s)", number.shape->name, number.shape->size,
          number.shape->size == 1 ? "" : "s");
}

// NULL if no datatype that every library has suits it.
static const char *fortran_datatype(const struct shape *number) {
  static const char *const rows[][2] = {{"integer(kind=1)", "MPI_INTEGER1"},      {"integer(kind=2)", "MPI_INTEGER2"},
                                        {"integer(kind=4)", "MPI_INTEGER"},       {"integer(kind=8)", "MPI_INTEGER8"},
                                        {"logical(kind=4)", "MPI_LOGICAL"},       {"real(kind=4)", "MPI_REAL"},
                                        {"real(kind=8)", "MPI_DOUBLE_PRECISION"}, {"complex(kind=4)", "MPI_COMPLEX"},
                                        {"complex(kind=8)", "MPI_DOUBLE_COMPLEX"}};
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
    if (!strcmp(number->name, rows[i][0])) return rows[i][1];
  return NULL;
}

static void print_fortran_number(const struct variable *variable, struct number number, const struct use *use,
                                 FILE *out) {
  const struct shape *element = shape_innermost(&variable->shape);
  bool is_declared = variable->declaration.type.addr, is_component = element->kind == SHAPE_STRUCT;
  if (is_component) {
    fputs("the component ", out);
    declarations_print_path(&use->scene, variable->declaration.frame, element, number.offset % element->size, out);
    fputs(" of ", out);
  } else if (is_declared) {
    fputs("the variable is ", out);
  }
  print_variable(variable, use, out);
  if (is_component || !is_declared) {
    fputs(" is ", out);
    declarations_print_number(number.shape, out);
  }
  if (fortran_datatype(number.shape)) fprintf(out, ", which needs %s", fortran_datatype(number.shape));
}

static char *word_type(const struct variable *variable, struct misfit misfit, const struct use *use) {
  struct text text;
  fprintf(text_open(&text), "%s takes %s%s as %s, but ", use->function,
          misfit.type == use->head.type ? "" : "a part of ", use->parameter, handle_name(misfit.type));
  if (variable->declaration.type.addr || variable->kind)
    print_fortran_number(variable, misfit.number, use, text.out);
  else
    print_c_number(variable, misfit.number, text.out);
  return text_close(&text);
}

static char *word_cut(const struct variable *variable, struct misfit misfit, const struct use *use) {
  struct text text;
  const struct shape *element = shape_innermost(&variable->shape);
  fprintf(text_open(&text), "%s takes a part of %s as %s, but that covers only some bytes of ", use->function,
          use->parameter, handle_name(misfit.type));
  if (variable->declaration.type.addr || variable->kind) {
    if (element->kind == SHAPE_STRUCT)
      declarations_print_path(&use->scene, variable->declaration.frame, element, misfit.number.offset % element->size,
                              text.out);
    fputs(element->kind == SHAPE_STRUCT ? " in " : "an element of ", text.out);
    print_variable(variable, use, text.out);
  } else {
    fprintf(text.out, "'%s", variable->name);
    shape_print_path(&variable->shape, misfit.number.offset, text.out);
    fputc('\'', text.out);
  }
  fprintf(text.out, ", which begins at byte %" PRIu64 ": the datatype's displacements or its extent are wrong",
          misfit.number.offset);
  return text_close(&text);
}

struct verdict fit_verdict(const struct variable *variable, const struct use *use) {
  struct misfit misfit = fit_compare(variable, use);
  switch (misfit.kind) {
  case MISFIT_NONE: return verdict_fine();
  case MISFIT_SIGN: return verdict_finding(FINDING_VARIABLE_SIGNEDNESS, word_type(variable, misfit, use));
  case MISFIT_TYPE:
    return verdict_finding(FINDING_VARIABLE_TYPE, (misfit.is_cut ? word_cut : word_type)(variable, misfit, use));
  case MISFIT_SIZE: return verdict_finding(FINDING_VARIABLE_TOO_SMALL, word_size(variable, use));
  case MISFIT_START: return verdict_finding(FINDING_VARIABLE_TOO_SMALL, word_start(variable, use));
  }
  UNREACHABLE();
}

struct verdict fit_verdict_on_value(const struct variable *value, struct phrase text, const struct use *use) {
  struct variable named = *value;
  char *name = alloc_format("%.*s", PHRASE(text));
  named.name = name;
  named.kind = "argument";
  struct verdict verdict = fit_verdict(&named, use);
  free(name);
  return verdict;
}
