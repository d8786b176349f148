// Converts between the values of a foreign ABI and ours.
//
// A table names only some values, and the others pass as they are. But one of those may be a constant of ours: -3 is no
// rank in Open MPI, and must not become MPI_PROC_NULL. So a rank, tag or handle of that sort is disguised
// (function_table.h), and another number gets a value that the table has left vacant. What is invalid stays so, and
// comes back unchanged. The handles that a program creates are the same in all ABIs.
#include "mpi/abis/foreign.h"

#include <stdlib.h>
#include <string.h>

#include "mpi/abis/exports.h"
#include "protocol/function_table.h"

enum { FIRST_PREDEFINED_HANDLE = 0x20, MOST_ADDED_CODES = 1 << 28 };

#define EACH_CONSTANT(each, meaning)                                                                                   \
  for (const struct constant *each = families[meaning].constants, *end = each + families[meaning].count; each < end;   \
       each++)

static const struct constant *find_theirs(enum language language, enum meaning meaning, intptr_t theirs) {
  EACH_CONSTANT(constant, meaning)
  if (constant->theirs[language] == theirs) return constant;
  return NULL;
}

static const struct constant *find_ours(enum meaning meaning, intptr_t ours) {
  EACH_CONSTANT(constant, meaning)
  if (constant->ours == ours) return constant;
  return NULL;
}

static intptr_t modelled(const struct constant *constant) {
  if (constant->ours == NO_VALUE) exports_refuse(constant->name);
  return constant->ours;
}

static intptr_t number_in(enum language language, enum meaning meaning, intptr_t value) {
  const struct constant *constant = find_theirs(language, meaning, value);
  if (constant) return modelled(constant);
  while ((constant = find_ours(meaning, value))) value = constant->theirs[language];
  return value;
}

static intptr_t number_out(enum language language, enum meaning meaning, intptr_t value) {
  const struct constant *constant = find_ours(meaning, value);
  if (constant) return constant->theirs[language];
  while ((constant = find_theirs(language, meaning, value)) && constant->ours != NO_VALUE) value = constant->ours;
  return value;
}

static intptr_t rank_or_tag_in(enum language language, enum meaning meaning, intptr_t value) {
  const struct constant *constant = value < 0 ? find_theirs(language, meaning, value) : NULL;
  if (constant) return constant->ours;
  return value < 0 && find_ours(meaning, value) ? value ^ DISGUISED_NUMBER : value;
}

static intptr_t rank_or_tag_out(enum language language, enum meaning meaning, intptr_t value) {
  const struct constant *constant = value < 0 ? find_ours(meaning, value) : NULL;
  if (constant) return constant->theirs[language];
  return value < 0 && find_ours(meaning, value ^ DISGUISED_NUMBER) ? value ^ DISGUISED_NUMBER : value;
}

static bool has_bits(enum meaning meaning) {
  return meaning == MEANING_ASSERTION || meaning == MEANING_ACCESS_MODE;
}

typedef intptr_t conversion(enum language language, enum meaning meaning, intptr_t value);

static intptr_t each_bit(conversion *convert, enum language language, enum meaning meaning, intptr_t bits) {
  unsigned converted = 0;
  for (unsigned rest = (unsigned)bits; rest; rest &= rest - 1)
    converted |= (unsigned)convert(language, meaning, rest & -rest);
  return (int)converted;
}

// The codes that a program adds follow MPI_ERR_LASTCODE. If theirs is the larger one, the two ranges change places.
static intptr_t swap_added_codes(intptr_t code) {
  intptr_t last = find_ours(MEANING_ERROR_CODE, MPI_ERR_LASTCODE)->theirs[LANGUAGE_C];
  if (last < MPI_ERR_LASTCODE) return code;
  if (code > last && code <= last + MOST_ADDED_CODES) return code - last + MPI_ERR_LASTCODE;
  if (code > MPI_ERR_LASTCODE && code <= MPI_ERR_LASTCODE + MOST_ADDED_CODES) return code - MPI_ERR_LASTCODE + last;
  return code;
}

static intptr_t code_out(enum language language, intptr_t code) {
  if (code == MPI_SUCCESS) return code;
  struct version version = abi_version();
  bool knows_errhandler_class = version.major > 4 || (version.major == 4 && version.minor > 0);
  if (code == MPI_ERR_ERRHANDLER && !knows_errhandler_class) code = MPI_ERR_ARG;
  return swap_added_codes(number_out(language, MEANING_ERROR_CODE, code));
}

static bool is_created(intptr_t handle) {
  return (uintptr_t)(handle - FIRST_HANDLE) >> HANDLE_INDEX_BITS < HANDLE_KINDS;
}

// A predefined handle of the wrong kind is converted too, so that the finding can name it. Small numbers don't tell
// their kind.
static intptr_t handle_in(enum language language, enum meaning meaning, intptr_t handle) {
  const struct constant *constant = find_theirs(language, meaning, handle);
  if (constant) return modelled(constant);
  if ((uintptr_t)handle < PREDEFINED_HANDLES_END)
    return handle < FIRST_PREDEFINED_HANDLE ? handle : handle | DISGUISED_HANDLE;
  for (enum meaning other = MEANING_COMM; !is_created(handle) && meaning_is_handle(other); other++)
    if ((constant = find_theirs(language, other, handle)) && constant->ours != NO_VALUE) return constant->ours;
  return handle;
}

static intptr_t handle_out(enum language language, enum meaning meaning, intptr_t handle) {
  if ((uintptr_t)(handle ^ DISGUISED_HANDLE) < PREDEFINED_HANDLES_END) return handle ^ DISGUISED_HANDLE;
  if ((uintptr_t)handle >= PREDEFINED_HANDLES_END) return handle;
  const struct constant *constant = find_ours(meaning, handle);
  for (enum meaning other = MEANING_COMM; !constant && meaning_is_handle(other); other++)
    constant = find_ours(other, handle);
  return constant ? constant->theirs[language] : handle;
}

// Code in one of Fortran's bindings may hand its sentinel on to code in the other.
static intptr_t fortran_address_in(enum meaning meaning, intptr_t address) {
  EACH_CONSTANT(constant, meaning)
  if (constant->theirs[LANGUAGE_FORTRAN] == address || constant->theirs[LANGUAGE_F08] == address) return constant->ours;
  return address;
}

static bool is_address(enum meaning meaning) {
  return meaning == MEANING_BUFFER || meaning == MEANING_STATUS || meaning == MEANING_WEIGHTS;
}

intptr_t abi_in(enum language language, enum meaning meaning, intptr_t theirs) {
  if (meaning_is_handle(meaning)) return handle_in(language, meaning, theirs);
  if (meaning == MEANING_RANK || meaning == MEANING_TAG) return rank_or_tag_in(language, meaning, theirs);
  if (is_address(meaning) && language != LANGUAGE_C) return fortran_address_in(meaning, theirs);
  if (has_bits(meaning)) return each_bit(number_in, language, meaning, theirs);
  return number_in(language, meaning, meaning == MEANING_ERROR_CODE ? swap_added_codes(theirs) : theirs);
}

intptr_t abi_out(enum language language, enum meaning meaning, intptr_t ours) {
  if (meaning_is_handle(meaning)) return handle_out(language, meaning, ours);
  if (meaning == MEANING_RANK || meaning == MEANING_TAG) return rank_or_tag_out(language, meaning, ours);
  if (has_bits(meaning)) return each_bit(number_out, language, meaning, ours);
  return meaning == MEANING_ERROR_CODE ? code_out(language, ours) : number_out(language, meaning, ours);
}

// The command line sets the variable from the installed library, since a binary doesn't say which header it had.
struct version abi_version(void) {
  const char *given = getenv("AISLINN_MPI_VERSION");
  if (given && strlen(given) == strlen("4.1")) return (struct version){given[0] - '0', given[2] - '0', false};
  return (struct version){abi.version, abi.subversion, abi.version_varies};
}
