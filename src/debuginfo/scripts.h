// The places in Python scripts, which workers name with made-up addresses, and what a path says about a Python file.
#ifndef AISLINN_DEBUGINFO_SCRIPTS_H
#define AISLINN_DEBUGINFO_SCRIPTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/array.h"

// Zeroed, it is empty.
struct scripts {
  void *lines;                           // a tsearch tree
  ARRAY(const struct script_line *) all; // in the order of their arrival
};

struct script_line {
  uint64_t address;
  const char *file, *function;
  int line;
};

void scripts_free(struct scripts *scripts);

// The texts are copied. Another worker may have named the address before.
void scripts_add(struct scripts *scripts, struct script_line line);
const struct script_line *scripts_find(const struct scripts *scripts, uint64_t address); // or NULL

// Whether a file belongs to Python itself or to an installed package, or is none at all, as "<frozen os>".
bool scripts_is_installed(const char *path);

// Where the name of the installed package begins in the path, or NULL. It ends at a slash or a dot.
const char *scripts_package(const char *path);

#endif
