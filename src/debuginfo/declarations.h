// Writes variables as Fortran does. A bound that the scene doesn't tell is a colon.
#ifndef AISLINN_DEBUGINFO_DECLARATIONS_H
#define AISLINN_DEBUGINFO_DECLARATIONS_H

#include "debuginfo/lengths.h"

// Such as "real(8), allocatable :: a(0:9,3)".
void declarations_print(const struct scene *scene, const struct declaration *declaration, const char *name, FILE *out);

// Such as "real(8)".
void declarations_print_number(const struct shape *number, FILE *out);

// Those of an array's element, by its place from 0, such as "(0,2)".
void declarations_print_subscripts(const struct scene *scene, const struct declaration *array, uint64_t index,
                                   FILE *out);

// The way to the number at an offset in a shape, such as "(2)%mass".
void declarations_print_path(const struct scene *scene, size_t frame, const struct shape *shape, uint64_t offset,
                             FILE *out);

#endif
