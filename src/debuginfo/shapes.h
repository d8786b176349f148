// Types, reduced to which kind of number lies where. An array of Fortran has all its dimensions as one, and a
// descriptor counts as a pointer to its elements.
#ifndef AISLINN_DEBUGINFO_SHAPES_H
#define AISLINN_DEBUGINFO_SHAPES_H

#include <stdint.h>
#include <stdio.h>

#include "debuginfo/entries.h"

// SHAPE_OPAQUE may hold anything: a union, an array of characters, or what isn't understood.
enum shape_kind { SHAPE_OPAQUE, SHAPE_INTEGER, SHAPE_REAL, SHAPE_ARRAY, SHAPE_STRUCT };

// Characters, truth values, enumerations and pointers have none that matters.
enum sign { SIGN_NONE, SIGN_SIGNED, SIGN_UNSIGNED };

struct member {
  const char *name; // NULL for a base class or an anonymous member
  uint64_t offset;
  const struct shape *shape;
};

struct shape {
  const void *entry; // identifies it
  enum shape_kind kind;
  uint64_t size; // 0 if unknown
  bool open_end; // ends in a flexible array, so the object may be larger
  bool varies;   // an array whose length is no constant
  enum sign sign;
  Dwarf_Die pointer;           // the type of a pointer or a reference; else its addr is NULL
  Dwarf_Die fortran;           // the type, if it is one of Fortran; likewise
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

// What a pointer points to, or NULL for void.
const struct shape *shapes_target(struct shapes *shapes, const struct shape *pointer);

// An array of `size` bytes, which borrows its element.
struct shape shape_of_elements(const struct shape *element, uint64_t size);

// What an array of any number of dimensions is made of. Any other shape is that itself.
const struct shape *shape_innermost(const struct shape *shape);

// What is asked of a number. Any sign suits SIGN_NONE.
struct number_type {
  enum shape_kind kind;
  uint64_t width;
  enum sign sign;
};

struct number {
  const struct shape *shape; // NULL if there is none
  uint64_t offset;
};

// The first number, among those that overlap the bytes from `first` to `end`, that isn't of this type.
struct number shape_find_unlike(const struct shape *shape, uint64_t first, uint64_t end, struct number_type type);

// The number that has bytes both before an offset and from it on.
struct number shape_find_cut(const struct shape *shape, uint64_t offset);

// The member that covers an offset, or NULL.
const struct member *shape_member_at(const struct shape *shape, uint64_t offset);

// The pointer that starts at an offset, or NULL.
const struct shape *shape_pointer_at(const struct shape *shape, uint64_t offset);

// Prints the way to the number at an offset, such as ".mass[1]". The members of the standard library, whose names are
// reserved, are left out.
void shape_print_path(const struct shape *shape, uint64_t offset, FILE *out);

#endif
