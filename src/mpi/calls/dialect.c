#include "mpi/calls/dialect.h"

intptr_t dialect_in(enum language language, enum meaning meaning, intptr_t theirs) {
  assert(meaning != MEANING_INDEX);
  if (meaning == MEANING_TEXT_LENGTH) return theirs + (language != LANGUAGE_C && theirs > 0 && theirs < INT_MAX);
  return meaning == MEANING_PLAIN ? theirs : abi_in(language, meaning, theirs);
}

intptr_t dialect_out(enum language language, enum meaning meaning, intptr_t ours) {
  if (meaning == MEANING_INDEX) return ours + (language != LANGUAGE_C && ours != MPI_UNDEFINED);
  if (meaning == MEANING_TEXT_LENGTH) return ours - (language != LANGUAGE_C);
  return meaning == MEANING_PLAIN ? ours : abi_out(language, meaning, ours);
}

bool dialect_differs(enum language language, enum meaning meaning) {
  if (meaning == MEANING_INDEX || meaning == MEANING_TEXT_LENGTH) return language != LANGUAGE_C;
  return meaning == MEANING_BUFFER || (meaning != MEANING_PLAIN && !abi.is_standard);
}

size_t dialect_handle_size(enum language language, enum meaning meaning) {
  assert(meaning_is_handle(meaning));
  if (language != LANGUAGE_C) return sizeof(MPI_Fint);
  return meaning == MEANING_FILE ? sizeof(void *) : abi.handle_size;
}

intptr_t dialect_handle_of(enum language language, const struct object *object) {
  static const enum meaning meanings[HANDLE_KINDS] = {[HANDLE_COMM] = MEANING_COMM,
                                                      [HANDLE_DATATYPE] = MEANING_DATATYPE,
                                                      [HANDLE_WINDOW] = MEANING_WIN,
                                                      [HANDLE_FILE] = MEANING_FILE,
                                                      [HANDLE_SESSION] = MEANING_SESSION};
  assert(meanings[object->kind] != MEANING_PLAIN);
  return abi_out(language, meanings[object->kind], object->handle);
}

int dialect_code_in(enum language language, int code) {
  return (int)abi_in(language, MEANING_ERROR_CODE, code);
}
