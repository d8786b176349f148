// The rows that are generated from the function table, and the layout of handles.
#ifndef AISLINN_PROTOCOL_FUNCTION_TABLE_H
#define AISLINN_PROTOCOL_FUNCTION_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a parameter's value is shown. Those with SHOW_NONE have no value in a struct call.
enum show {
  SHOW_NONE,
  SHOW_NUMBER,
  SHOW_HANDLE,
  SHOW_BUFFER,
  SHOW_RANK,
  SHOW_TAG,
  SHOW_COLOR,
  SHOW_LOCK,
  SHOW_ASSERTION,
  SHOW_AMODE,
  SHOW_WHENCE
};

struct parameter_row {
  const char *name;
  enum show show;
};

struct function_row {
  const char *name;
  uint32_t base; // the blocking form without large counts
  bool large;
  const struct parameter_row *parameters; // up to one without a name
};

struct handle_row {
  const char *name;
  uint64_t value;
};

extern const struct function_row function_rows[];
extern const size_t function_row_count;
extern const struct handle_row handle_rows[]; // up to one without a name

// A handle that the program creates is FIRST_HANDLE + (kind << HANDLE_INDEX_BITS) + index, which fits an int.
enum handle_kind {
  HANDLE_COMM,
  HANDLE_DATATYPE,
  HANDLE_GROUP,
  HANDLE_OP,
  HANDLE_INFO,
  HANDLE_ERRHANDLER,
  HANDLE_KEYVAL,
  HANDLE_WINDOW,
  HANDLE_SESSION,
  HANDLE_REQUEST,
  HANDLE_MESSAGE,
  HANDLE_REGION,
  HANDLE_FILE,
  HANDLE_KINDS
};

enum { FIRST_HANDLE = 0x31000000, HANDLE_INDEX_BITS = 24 };

// An index is a place in the kind's table. With HANDLE_MARKED, only its low bits are; the others tell apart the objects
// that have had that place.
enum { HANDLE_MARKED = 1 << (HANDLE_INDEX_BITS - 1), MARKED_PLACES = 1 << 12 };

static inline uint32_t handle_place(uint64_t handle) {
  return handle % (handle & HANDLE_MARKED ? MARKED_PLACES : HANDLE_MARKED);
}

// A program of another ABI may pass an invalid rank, tag or handle whose value is one of our constants. The library
// flips a bit of that, so that it stays invalid, and it is shown as the program has it.
enum { DISGUISED_NUMBER = 1 << 30, PREDEFINED_HANDLES_END = 0x400 };
#define DISGUISED_HANDLE (INT64_C(1) << 62)

// Such as "communicator".
const char *handle_kind_name(enum handle_kind kind);

// Writes a value as the user would, cut to `size` bytes.
void function_format_value(enum show show, int64_t value, char *text, size_t size);

#endif
