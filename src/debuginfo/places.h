// Source places of the addresses in a worker, from the debug information of the files that it has mapped.
#ifndef AISLINN_DEBUGINFO_PLACES_H
#define AISLINN_DEBUGINFO_PLACES_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// Its strings belong to the struct places, and are NULL where unknown.
struct place {
  const char *function; // demangled
  const char *file;     // absolute, if the debug information allows
  const char *module;   // the path of the executable or library
  int line, column;
  bool user;       // the user's own code: neither Aislinn's, nor a system library's, nor inlined from a system header
  bool internal;   // inside Aislinn's or Valgrind's libraries
  bool in_library; // a shared one, and not the executable
  bool in_script;  // a line of Python, which has no module
  bool is_main;    // C's main, or Fortran's main program
};

// Reads which files the process has mapped; the files themselves are read only when needed. Never asks the network.
struct places *places_open(pid_t worker, const char *prefix, const char *executable);
void places_close(struct places *places);

// Reads the mappings again, from any worker of the same launch, to learn of libraries that were loaded since.
void places_refresh(struct places *places, pid_t worker);

// The places of one address, outermost first: several where calls were inlined, and never none.
struct inlining {
  const struct place *places; // they belong to the struct places
  size_t count;
};

struct inlining places_at(struct places *places, uint64_t address);

// Where a variable or function is declared. The caller frees the place's file.
struct place places_declaration(Dwarf_Die *entry);

// A number for a stack that depends only on its frames outside Aislinn and the system's libraries, and not on where
// they were loaded. Needs no debug information.
uint32_t places_key(struct places *places, const uint64_t *stack, size_t depth);

// Whether the executable has debug information.
bool places_has_debug_info(struct places *places);

// The worker's modules (modules.h), which belong to the struct places.
struct modules *places_modules(struct places *places);

// Likewise the places in scripts (scripts.h), to which others add.
struct scripts *places_scripts(struct places *places);

// Where main or the main program is defined, or 0.
uint64_t places_main(struct places *places);

#endif
