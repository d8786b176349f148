// One use of a buffer, as its record shows it, and what the program's code says at that moment.
#ifndef AISLINN_VARIABLES_USE_H
#define AISLINN_VARIABLES_USE_H

#include "debuginfo/places.h"
#include "debuginfo/scene.h"
#include "debuginfo/statements.h"
#include "protocol/function_table.h"
#include "variables/verdict.h"

// It borrows all that it points to.
struct use {
  struct buffer_head head;
  const char *function, *parameter; // such as "MPI_Send" and "buf". For a lifetime, the present and the first call
  const struct function_row *row;   // of the present call, or NULL
  const struct buffer_run *runs;
  size_t run_count;
  struct scene scene;
  struct places *places;
  struct statements *statements;
  bool ignores_types;      // of the variables: only their sizes count
  bool searches_arguments; // for variables whose locations are lost, which takes reading the source
  bool first_edition;      // only what the first edition's rules would find is a finding
};

// "reads" or "writes".
const char *use_verb(const struct use *use);

// The verdict on a buffer in a module, which may be NULL, that has no debug information for it.
struct verdict use_undescribed(const struct module *module);

// The innermost frame outside Aislinn's libraries, or the scene's depth.
size_t use_calling_frame(const struct use *use);

// Where the variable's own function is, which may have called others that were inlined. NULL if it is out of scope.
const struct place *use_place(const struct use *use, size_t frame, const struct local *local);

// The statement at that place, if it is Fortran and can be read; or NULL.
const struct statement *use_statement(const struct use *use, size_t frame, const struct local *local);

// Whether control has passed the variable's declaration, by its line. Its scope begins with its block.
bool use_has_declared(const struct use *use, size_t frame, const struct local *local);

// Whether the source of a frame's call takes the variable's address, or names it as an array or struct; and
// whether the functions that are inlined there hand a pointer on.
bool use_names(const struct use *use, size_t frame, const struct local *local);

// Likewise for the value of a pointer.
bool use_passes(const struct use *use, size_t frame, const struct local *pointer);

#endif
