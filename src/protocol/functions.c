// Names for MPI calls and their values.
#include "protocol/functions.h"

#include <inttypes.h>

#include "protocol/abi.h"
#include "protocol/function_table.h"
#include "support/invariant.h"

#define CONSTANT(show, name)                                                                                           \
  { show, name, #name }

static const struct {
  enum show show;
  int64_t value;
  const char *name;
} constants[] = {
    CONSTANT(SHOW_RANK, MPI_ANY_SOURCE),
    CONSTANT(SHOW_RANK, MPI_PROC_NULL),
    CONSTANT(SHOW_RANK, MPI_ROOT),
    CONSTANT(SHOW_RANK, MPI_UNDEFINED),
    CONSTANT(SHOW_TAG, MPI_ANY_TAG),
    CONSTANT(SHOW_COLOR, MPI_UNDEFINED),
    CONSTANT(SHOW_LOCK, MPI_LOCK_EXCLUSIVE),
    CONSTANT(SHOW_LOCK, MPI_LOCK_SHARED),
    CONSTANT(SHOW_ASSERTION, MPI_MODE_NOCHECK),
    CONSTANT(SHOW_ASSERTION, MPI_MODE_NOPRECEDE),
    CONSTANT(SHOW_ASSERTION, MPI_MODE_NOPUT),
    CONSTANT(SHOW_ASSERTION, MPI_MODE_NOSTORE),
    CONSTANT(SHOW_ASSERTION, MPI_MODE_NOSUCCEED),
    CONSTANT(SHOW_AMODE, MPI_MODE_RDONLY),
    CONSTANT(SHOW_AMODE, MPI_MODE_WRONLY),
    CONSTANT(SHOW_AMODE, MPI_MODE_RDWR),
    CONSTANT(SHOW_AMODE, MPI_MODE_CREATE),
    CONSTANT(SHOW_AMODE, MPI_MODE_EXCL),
    CONSTANT(SHOW_AMODE, MPI_MODE_APPEND),
    CONSTANT(SHOW_AMODE, MPI_MODE_DELETE_ON_CLOSE),
    CONSTANT(SHOW_AMODE, MPI_MODE_SEQUENTIAL),
    CONSTANT(SHOW_AMODE, MPI_MODE_UNIQUE_OPEN),
    CONSTANT(SHOW_WHENCE, MPI_SEEK_SET),
    CONSTANT(SHOW_WHENCE, MPI_SEEK_CUR),
    CONSTANT(SHOW_WHENCE, MPI_SEEK_END),
    {SHOW_BUFFER, 0, ""},
    {SHOW_BUFFER, 1, "MPI_IN_PLACE"},
};

enum { CONSTANTS = sizeof constants / sizeof *constants };

const char *function_name(uint64_t function) {
  return function < function_row_count ? function_rows[function].name : "an unknown MPI function";
}

size_t function_value_count(uint64_t function) {
  if (function >= function_row_count) return 0;
  size_t count = 0;
  for (const struct parameter_row *row = function_rows[function].parameters; row->name; row++)
    count += row->show != SHOW_NONE;
  return count;
}

static const struct parameter_row *shown_parameter(uint64_t function, size_t index) {
  assert(index < function_value_count(function));
  for (const struct parameter_row *row = function_rows[function].parameters;; row++)
    if (row->show != SHOW_NONE && index-- == 0) return row;
}

const char *function_value_name(uint64_t function, size_t index) {
  return shown_parameter(function, index)->name;
}

const char *handle_name(uint64_t value) {
  const struct handle_row *row = handle_rows;
  while (row->name && row->value != value) row++;
  return row->name;
}

const char *handle_kind_name(enum handle_kind kind) {
  static const char *const names[HANDLE_KINDS] = {
      [HANDLE_COMM] = "communicator", [HANDLE_DATATYPE] = "datatype", [HANDLE_GROUP] = "group",
      [HANDLE_OP] = "operation",      [HANDLE_INFO] = "info object",  [HANDLE_ERRHANDLER] = "error handler",
      [HANDLE_KEYVAL] = "keyval",     [HANDLE_WINDOW] = "window",     [HANDLE_SESSION] = "session",
      [HANDLE_REQUEST] = "request",   [HANDLE_MESSAGE] = "message",   [HANDLE_REGION] = "region",
      [HANDLE_FILE] = "file",
  };
  assert(kind < HANDLE_KINDS && names[kind]);
  return names[kind];
}

static void format_handle(uint64_t value, char *text, size_t size) {
  uint64_t kind = (value - FIRST_HANDLE) >> HANDLE_INDEX_BITS;
  if (handle_name(value))
    snprintf(text, size, "%s", handle_name(value));
  else if (kind < HANDLE_KINDS)
    snprintf(text, size, "<%s %" PRIu32 ">", handle_kind_name(kind), handle_place(value) + 1);
  else if ((value ^ DISGUISED_HANDLE) < PREDEFINED_HANDLES_END)
    snprintf(text, size, "%#" PRIx64, value ^ DISGUISED_HANDLE);
  else
    snprintf(text, size, "%#" PRIx64, value);
}

// Returns false unless the value is made of such bits alone.
static bool format_bits(enum show show, int64_t value, char *text, size_t size) {
  size_t used = 0;
  for (size_t i = 0; i < CONSTANTS && used < size; i++) {
    if (constants[i].show != show || !(value & constants[i].value)) continue;
    used += snprintf(text + used, size - used, "%s%s", used ? "|" : "", constants[i].name);
    value &= ~constants[i].value;
  }
  return used && !value;
}

void function_format_value(enum show show, int64_t value, char *text, size_t size) {
  if (show == SHOW_HANDLE) {
    format_handle(value, text, size);
    return;
  }
  if ((show == SHOW_ASSERTION || show == SHOW_AMODE) && format_bits(show, value, text, size)) return;
  int64_t flipped = value ^ DISGUISED_NUMBER;
  bool is_disguised = (show == SHOW_RANK || show == SHOW_TAG) && flipped < 0 && flipped >= MPI_ROOT;
  snprintf(text, size, "%" PRId64, is_disguised ? flipped : value);
  for (size_t i = 0; i < CONSTANTS; i++)
    if (constants[i].show == show && constants[i].value == value) snprintf(text, size, "%s", constants[i].name);
}

void function_print_value(const struct call *call, size_t index, FILE *out) {
  char text[128];
  function_format_value(shown_parameter(call->function, index)->show, call->values[index], text, sizeof text);
  fputs(text, out);
}
