// The executable and the libraries that a worker has mapped, and an index of their debug information.
#ifndef AISLINN_DEBUGINFO_MODULES_H
#define AISLINN_DEBUGINFO_MODULES_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "support/array.h"

enum module_origin { MODULE_USER, MODULE_SYSTEM, MODULE_INTERNAL };

// A function's code or a static variable, by its addresses in the file.
struct span {
  uint64_t start, end;
  Dwarf_Die die;
  uint64_t reach; // the highest end of this span and those before it
};

struct spans {
  ARRAY(struct span) all; // sorted by start
};

// Belongs to its struct modules, and lives as long.
struct module {
  Dwfl_Module *handle;
  const char *path;
  uint64_t start, end; // of what is mapped from the file
  enum module_origin origin;

  bool indexed; // the rest is set by module_index
  Dwarf *dwarf;
  uint64_t bias; // loaded address minus address in the file
  struct spans functions, variables, common_blocks;
  ARRAY(Dwarf_Die) definitions; // of functions, also of those that were inlined everywhere
  ARRAY(Dwarf_Die) fortran_modules;
};

struct modules *modules_open(const char *prefix, const char *executable);
void modules_close(struct modules *modules);

// Adds what a process has mapped.
void modules_read(struct modules *modules, pid_t worker);

// Adds one that another explorer has read, unless one begins there already.
void modules_add(struct modules *modules, const char *path, uint64_t start, uint64_t end);

// The module whose code is at an address, or NULL.
struct module *modules_find_code(struct modules *modules, uint64_t address);

// The only module that can have a static variable at an address, or NULL.
struct module *modules_find_data(struct modules *modules, uint64_t address);

struct module *modules_executable(struct modules *modules);

size_t modules_count(const struct modules *modules);

// NULL past the last one.
struct module *modules_at(const struct modules *modules, size_t index);

// Whether the module has debug information. Reads nothing but its headers.
bool module_has_debug_info(struct module *module);

// Fills the index on the first call. It stays empty for all but the user's own modules.
void module_index(struct module *module);

// The address in the file, or 0 if the variable isn't static.
uint64_t variable_static_address(Dwarf_Die *variable);

// The last of the spans that start at or before an address in the file, if it covers that address.
const struct span *spans_find(const struct spans *spans, uint64_t address);

// Walks down over all spans that cover an address. `after` is NULL at first, and then the last result.
const struct span *spans_next(const struct spans *spans, uint64_t address, const struct span *after);

#endif
