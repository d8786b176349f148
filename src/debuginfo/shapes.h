// C and C++ types, reduced to which kind of number lies where.
#ifndef AISLINN_DEBUGINFO_SHAPES_H
#define AISLINN_DEBUGINFO_SHAPES_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// SHAPE_OPAQUE may hold anything: a union, an array of characters, or what isn't understood.
enum shape_kind { SHAPE_OPAQUE, SHAPE_INTEGER, SHAPE_REAL, SHAPE_ARRAY, SHAPE_STRUCT };

struct member {
  const char *name; // NULL for a base class or an anonymous member
  uint64_t offset;
  const struct shape *shape;
};

struct shape {
  const void *entry; // identifies it
  enum shape_kind kind;
  uint64_t size;               // 0 if unknown
  bool open_end;               // ends in a flexible array, so the object may be larger
  uint64_t width;              // of a number, or of each half of a complex one
  const char *name;            // of a number's type
  const struct shape *element; // of an array
  struct member *members;
  size_t member_count;
};

// Owns the shapes. Starts zeroed.
struct shapes {
  void *tree;
};

void shapes_free(struct shapes *shapes);

// The shape of a variable, parameter or member.
const struct shape *shapes_of(struct shapes *shapes, Dwarf_Die *declaration);

struct number {
  const struct shape *shape; // NULL if there is none
  uint64_t offset;
};

// The first number, among those that overlap the bytes from `first` to `end`, that isn't of this kind and width.
struct number shape_find_unlike(const struct shape *shape, uint64_t first, uint64_t end, enum shape_kind kind,
                                uint64_t width);

// Prints the way to the number at an offset, such as ".mass[1]".
void shape_print_path(const struct shape *shape, uint64_t offset, FILE *out);

#endif
