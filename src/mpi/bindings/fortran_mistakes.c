// The library can tell only whether an address is valid. The explorer compares the call with its source.
#include "mpi/bindings/fortran_mistakes.h"

#include <string.h>

#include "mpi/buffers/buffer_checks.h"
#include "mpi/buffers/description.h"
#include "mpi/calls/report.h"
#include "protocol/basic_types.h"

// Memory that an operation owns is valid: the access itself then has its finding.
static bool is_valid(const void *address, size_t size, bool store) {
  struct guest_verdict verdict;
  return address && (guest_check(address, size, store, &verdict) || verdict.fault != GUEST_UNMAPPED);
}

bool fortran_can_read(const struct argument *argument) {
  return argument->language != LANGUAGE_FORTRAN || argument->conversion->passing != PASS_VALUE ||
         is_valid((const void *)argument->theirs, 1, false);
}

// 0 if anything may be passed, or a sentinel has been.
static uint32_t expected_type(const struct argument *argument) {
  const struct conversion *conversion = argument->conversion;
  bool is_sentinel = conversion->passing != PASS_VALUE && argument->ours != argument->theirs;
  return is_sentinel || conversion->meaning == MEANING_BUFFER ? 0 : ABI(conversion->fortran_type);
}

static void describe_arguments(const struct binding *binding, const struct argument *arguments,
                               const MPI_Fint *ierror) {
  struct passed passed[MOST_PARAMETERS + 1];
  size_t count = 0;
  for (uint16_t i = 0; i < binding->count; i++) {
    const struct argument *argument = &arguments[i];
    if (argument->conversion->is_absent) continue;
    passed[count++] = (struct passed){argument->theirs, expected_type(argument), i,
                                      argument->conversion->passing == PASS_STATUSES && argument->ours};
  }
  if (binding->has_ierror) passed[count++] = (struct passed){(uintptr_t)ierror, ABI(MPI_INTEGER), PASSED_IERROR, false};
  description_emit_arguments(passed, count);
}

// The frames of the library are no place for it either.
static void check_ierror(MPI_Fint **ierror) {
  const char *address = (const char *)*ierror;
  bool is_ours = address >= (const char *)__builtin_frame_address(0) && address < current->frame + FRAME_LINK;
  if (!is_ours && is_valid(address, sizeof **ierror, true)) return;
  *ierror = NULL;
  report_fatal(FINDING_ARGUMENT_COUNT, "the last argument, ierror, is no variable: it or another is missing");
}

// By our values: the standard ABI gives each kind of predefined handle a range.
static enum meaning meaning_of_handle(intptr_t handle) {
  enum { RANGE_OF_OPS = 0x20 };
  static const enum meaning created[HANDLE_KINDS] = {
      [HANDLE_COMM] = MEANING_COMM, [HANDLE_DATATYPE] = MEANING_DATATYPE, [HANDLE_GROUP] = MEANING_GROUP,
      [HANDLE_OP] = MEANING_OP,     [HANDLE_INFO] = MEANING_INFO,         [HANDLE_WINDOW] = MEANING_WIN,
      [HANDLE_FILE] = MEANING_FILE};
  uintptr_t kind = ((uintptr_t)handle - FIRST_HANDLE) >> HANDLE_INDEX_BITS;
  if (kind < HANDLE_KINDS) return created[kind];
  if (handle == ABI(MPI_COMM_WORLD) || handle == ABI(MPI_COMM_SELF)) return MEANING_COMM;
  if (handle == ABI(MPI_INFO_NULL) || handle == ABI(MPI_INFO_ENV)) return MEANING_INFO;
  if (handle > ABI(MPI_OP_NULL) && handle < ABI(MPI_OP_NULL) + RANGE_OF_OPS) return MEANING_OP;
  return (uintptr_t)handle - FIRST_PREDEFINED_TYPE < PREDEFINED_TYPES ? MEANING_DATATYPE : MEANING_PLAIN;
}

// Whether an argument's value would do for a parameter. A number does unless it looks like a handle.
static bool would_suit(const struct argument *argument, const struct conversion *parameter) {
  bool is_handle = meaning_is_handle(parameter->meaning);
  MPI_Fint theirs = *(const MPI_Fint *)argument->theirs;
  if (!is_handle) return meaning_of_handle(argument->ours) == MEANING_PLAIN && theirs >= 0;
  return meaning_of_handle(dialect_in(LANGUAGE_FORTRAN, parameter->meaning, theirs)) == parameter->meaning;
}

// Any other invalid handle is for the function's own checks.
static void check_order(const struct binding *binding, const struct argument *arguments) {
  const struct argument *end = arguments + binding->count;
  for (const struct argument *wrong = arguments; wrong < end; wrong++) {
    const struct conversion *own = wrong->conversion;
    if (own->passing != PASS_VALUE || !meaning_is_handle(own->meaning) ||
        meaning_of_handle(wrong->ours) == own->meaning)
      continue;
    for (const struct argument *other = arguments; other < end; other++)
      if (other->conversion->passing == PASS_VALUE && !other->conversion->is_absent &&
          other->conversion->meaning != own->meaning && would_suit(other, own) && would_suit(wrong, other->conversion))
        report_fatal(FINDING_ARGUMENT_ORDER, "the arguments for %s and %s are in each other's places",
                     (wrong < other ? wrong : other)->name, (wrong < other ? other : wrong)->name);
  }
}

// In C its type vouches for the first status.
static void check_status(const struct argument *argument, const struct argument *arguments) {
  const struct conversion *conversion = argument->conversion;
  if (conversion->passing != PASS_STATUSES || !argument->ours ||
      (conversion->length >= 0 && arguments[conversion->length].ours < 1))
    return;
  check_elements((const void *)argument->theirs, (int64_t)(abi.status.size / sizeof(MPI_Fint)), sizeof(MPI_Fint),
                 conversion->direction == DIRECTION_IN ? USE_LOAD : USE_STORE, argument->name);
}

static void check_unprototyped(const struct binding *binding, const struct argument *arguments, MPI_Fint **ierror) {
  describe_arguments(binding, arguments, *ierror);
  if (binding->has_ierror) check_ierror(ierror);
  for (const struct argument *argument = arguments; argument < arguments + binding->count; argument++)
    if (!argument->conversion->is_absent && !argument->ours && !fortran_can_read(argument))
      report_fatal(FINDING_BAD_POINTER, "%s has no valid address: it is missing, absent or not allocated",
                   argument->name);
  check_order(binding, arguments);
  for (int i = 0; i < binding->count; i++) check_status(&arguments[i], arguments);
}

// No buffer is checked for an address that is merely taken.
void fortran_check_call(const struct binding *binding, const struct argument *arguments, MPI_Fint **ierror) {
  if (current->language == LANGUAGE_FORTRAN) check_unprototyped(binding, arguments, ierror);
  if (binding->count && !strcmp(arguments->name, "location") && arguments->ours == arguments->theirs && arguments->ours)
    description_emit_kept((const void *)arguments->theirs, arguments->name);
}

int fortran_leave(int code) {
  __asm__ volatile(
      "xor %%edi, %%edi; xor %%esi, %%esi; xor %%edx, %%edx; xor %%ecx, %%ecx; xor %%r8d, %%r8d; xor %%r9d, %%r9d"
      : "+a"(code)
      :
      : "rdi", "rsi", "rdx", "rcx", "r8", "r9", "cc", "memory");
  return code;
}
