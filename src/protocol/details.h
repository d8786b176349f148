// Values with names, as a field holds them: the details of a finding, and the terms of a collective. Each is a
// struct detail and then its value, padded with zeros to a multiple of 8 bytes. The tool has no C library, so these
// functions use none.
#ifndef AISLINN_PROTOCOL_DETAILS_H
#define AISLINN_PROTOCOL_DETAILS_H

#include <stddef.h>
#include <stdint.h>

enum detail_type {
  DETAIL_SIGNED,   // int64_t
  DETAIL_UNSIGNED, // uint64_t
  DETAIL_FLAG,     // a byte
  DETAIL_NUMBERS,  // any number of int32_t
  DETAIL_TEXT,     // without a terminator
};

enum { DETAIL_NAME_SIZE = 40 };

struct detail {
  uint32_t type, size;         // of the value
  char name[DETAIL_NAME_SIZE]; // padded with zeros, at least one
};

// The bytes that a detail takes.
#define DETAIL_ROOM(value_size) (sizeof(struct detail) + ((value_size) + 7) / 8 * 8)

// Writes a detail, at any alignment, and returns the bytes that it took. Too little room, or too long a name, is a
// mistake in Aislinn.
static inline size_t detail_put(void *to, size_t room, const char *name, enum detail_type type, const void *value,
                                size_t size) {
  struct detail head = {type, (uint32_t)size, {0}};
  for (size_t i = 0; name[i]; i++) {
    if (i + 1 == sizeof head.name) __builtin_trap();
    head.name[i] = name[i];
  }
  if (DETAIL_ROOM(size) > room) __builtin_trap();
  char *at = to;
  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it loses track of the bytes of a whole struct
  for (size_t i = 0; i < sizeof head; i++) *at++ = ((const char *)&head)[i];
  for (size_t i = 0; i < DETAIL_ROOM(size) - sizeof head; i++) *at++ = (char)(i < size ? ((const char *)value)[i] : 0);
  return DETAIL_ROOM(size);
}

static inline size_t detail_put_signed(void *to, size_t room, const char *name, int64_t value) {
  return detail_put(to, room, name, DETAIL_SIGNED, &value, sizeof value);
}

static inline size_t detail_put_unsigned(void *to, size_t room, const char *name, uint64_t value) {
  return detail_put(to, room, name, DETAIL_UNSIGNED, &value, sizeof value);
}

static inline size_t detail_put_text(void *to, size_t room, const char *name, const char *text) {
  size_t size = 0;
  while (text[size]) size++;
  return detail_put(to, room, name, DETAIL_TEXT, text, size);
}

#endif
