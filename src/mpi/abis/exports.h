// What the libraries of foreign ABIs export besides the standard's functions. Their tables give these their names.
#ifndef AISLINN_MPI_EXPORTS_H
#define AISLINN_MPI_EXPORTS_H

#include <stddef.h>
#include <stdnoreturn.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

// Ends the search as incomplete, since the program has used something that only its own MPI library has.
noreturn void exports_refuse(const char *name);

#define UNMODELLED(name)                                                                                               \
  EXPORTED void name(void) {                                                                                           \
    exports_refuse(#name);                                                                                             \
  }

// What gfortran makes for each derived type of a module, and uses when one becomes polymorphic.
struct type_table {
  int hash;
  size_t size;
  const struct type_table *extends;
  const void *initial;
  void (*copy)(const void *from, void *to);
  const void *finalize, *deallocate;
};

#define MODULE_TYPE(module, name, size, hash)                                                                          \
  EXPORTED char __##module##_MOD___def_init_##module##_##name[size];                                                   \
  EXPORTED void __##module##_MOD___copy_##module##_##name(const void *from, void *to) {                                \
    memcpy(to, from, size);                                                                                            \
  }                                                                                                                    \
  EXPORTED struct type_table __##module##_MOD___vtab_##module##_##name = {                                             \
      hash, size, .initial = __##module##_MOD___def_init_##module##_##name,                                            \
      .copy = __##module##_MOD___copy_##module##_##name};

#endif
