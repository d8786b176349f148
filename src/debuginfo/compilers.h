// What a compiler may have done to a function, beyond what its debug information says.
#ifndef AISLINN_DEBUGINFO_COMPILERS_H
#define AISLINN_DEBUGINFO_COMPILERS_H

#include "debuginfo/entries.h"

// GCC's parameter min-size-for-stack-sharing.
enum { LARGE_SLOT = 32 };

struct liberties {
  // A variable's slot may hold a temporary that DWARF doesn't list, while the variable is in scope but not in use.
  bool shares_slots;
  bool shares_large_slots; // only those of variables in inner blocks, from LARGE_SLOT bytes on
  // The call may stand for several equal ones, of which DWARF tells the line and the scope of only one.
  bool merges_calls;
  // Arguments may have been pushed, and the stack pointer in a location means the one without them.
  bool ignores_pushes;
};

// For the call at an address in the file.
struct liberties compilers_liberties(Dwarf_Die *function, uint64_t pc);

// How gfortran has read the source of a function.
struct source_form {
  bool is_fixed, is_preprocessed;
  size_t line_length;     // in fixed form
  uint64_t integer_width; // of the default kind
  bool promotes_reals;    // so their literals don't tell their kinds
};

struct source_form compilers_form(Dwarf_Die *function);

#endif
