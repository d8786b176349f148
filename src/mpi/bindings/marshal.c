#include "mpi/bindings/marshal.h"

#include "mpi/bindings/fortran_mistakes.h"
#include "mpi/bindings/stand_ins.h"

struct passage {
  const struct binding *binding;
  struct argument arguments[MOST_PARAMETERS];
  struct stand_in_room rooms[MOST_PARAMETERS];
  MPI_Fint *ierror; // or NULL
};

static intptr_t narrowed(intptr_t word, size_t width) {
  return width == sizeof(int) ? (int)word : word;
}

// All but what pointers lead to.
static intptr_t value_in(const struct argument *argument) {
  const struct conversion *conversion = argument->conversion;
  intptr_t value = argument->theirs;
  switch (conversion->passing) {
  case PASS_NUMBERS:
  case PASS_STRING: return value;
  case PASS_VALUE:
    value = argument->language == LANGUAGE_C ? narrowed(value, stand_in_width(argument))
                                             : number_at((struct numbers){(void *)value, conversion->fortran_width}, 0);
    break;
  case PASS_ADDRESS:
  case PASS_STATUSES: break;
  }
  return dialect_in(argument->language, conversion->meaning, value);
}

static void take_arguments(struct passage *passage, int function, enum language language, const intptr_t *words) {
  const struct binding *binding = passage->binding;
  for (int i = 0; i < binding->count; i++) {
    struct argument *argument = &passage->arguments[i];
    *argument =
        (struct argument){&binding->conversions[i], function_rows[function].parameters[i].name, .language = language};
    if (language != LANGUAGE_C && argument->conversion->is_absent) continue;
    argument->theirs = *words++;
    argument->ours = fortran_can_read(argument) ? value_in(argument) : 0;
  }
  passage->ierror = language != LANGUAGE_C && binding->has_ierror ? (MPI_Fint *)*words++ : NULL;
  for (int i = 0; language != LANGUAGE_C && i < binding->count; i++)
    if (binding->conversions[i].passing == PASS_STRING) passage->arguments[i].length = *words++;
}

// Returns the size of the struct call.
static size_t describe_call(const struct passage *passage, int function, int64_t *call) {
  int64_t *next = call;
  *next++ = function;
  for (const struct argument *each = passage->arguments; each < passage->arguments + passage->binding->count; each++) {
    if (!each->conversion->is_shown) continue;
    *next++ = each->conversion->meaning == MEANING_BUFFER ? SHOWN_BUFFER((void *)each->ours) : each->ours;
  }
  return (next - call) * sizeof *call;
}

// A null pointer and a negative length are for the body to reject.
static void provide_stand_ins(struct passage *passage) {
  for (int i = 0; i < passage->binding->count; i++) {
    struct argument *argument = &passage->arguments[i];
    int length = argument->conversion->length;
    if (!argument->ours || length == LENGTH_UNKNOWN) continue;
    int64_t count = length == LENGTH_SCALAR ? 1 : passage->arguments[length].ours;
    if (count > 0) stand_in_provide(&passage->rooms[i], argument, count);
  }
}

// Each parameter is an integer or a pointer, and the calling convention lets a function ignore those that it lacks.
static void call_body(const struct passage *passage) {
  typedef void any_body(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t,
                        intptr_t, intptr_t, intptr_t, intptr_t);
  const struct argument *a = passage->arguments;
  ((any_body *)passage->binding->body)(a[0].ours, a[1].ours, a[2].ours, a[3].ours, a[4].ours, a[5].ours, a[6].ours,
                                       a[7].ours, a[8].ours, a[9].ours, a[10].ours, a[11].ours, a[12].ours);
}

// After an error too, the results that were written count.
static void run(struct passage *passage) {
  void *exit_point[5];
  current->exit = exit_point;
  if (__builtin_setjmp(exit_point)) return;
  if (current->language != LANGUAGE_C) fortran_check_call(passage->binding, passage->arguments, &passage->ierror);
  provide_stand_ins(passage);
  call_body(passage);
}

int marshal(int function, enum language language, const intptr_t *words, const char *frame) {
  struct passage passage;
  passage.binding = &bindings[function];
  if (!passage.binding->body) entry_refuse(function);
  take_arguments(&passage, function, language, words);
  for (int i = passage.binding->count; i < MOST_PARAMETERS; i++) passage.arguments[i].ours = 0;
  int64_t call[1 + MOST_PARAMETERS];
  struct entry entry = {
      .call = call, .call_size = describe_call(&passage, function, call), .frame = frame, .language = language};
  current = &entry;
  run(&passage);
  entry_give_results();
  stand_ins_free();
  int code = (int)abi_out(language, MEANING_ERROR_CODE, entry_point_leave(&entry));
  if (passage.ierror) *passage.ierror = code;
  return fortran_leave(code);
}

intptr_t marshal_handle(enum meaning meaning, enum language from, enum language to, intptr_t word) {
  return abi_out(to, meaning, abi_in(from, meaning, narrowed(word, dialect_handle_size(from, meaning))));
}
