// What libaislinn-python.so (src/python/) tells the process around it, so that stacks show a script's own frames. The
// functions come from the same library as those of guest.h.
#ifndef AISLINN_PROTOCOL_PYTHON_H
#define AISLINN_PROTOCOL_PYTHON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The offsets of members in CPython's structures, under their names there.
struct python_layout {
  uint16_t cframe;                  // in PyThreadState; 0 if that has the next member itself
  uint16_t current_frame;           // in _PyCFrame
  uint16_t f_code, previous, instr; // in _PyInterpreterFrame
  uint16_t co_firstlineno, co_filename, co_qualname, co_linetable, co_code_adaptive;
  uint16_t ascii_size, compact_size; // of PyASCIIObject and PyCompactUnicodeObject, which the letters follow
};

// It lies in the rank's memory, and the library keeps it up to date.
struct python_state {
  uintptr_t start, end; // of the interpreter's machine code
  uintptr_t code_type;  // PyCode_Type
  uintptr_t thread;     // 0 until the script begins, and for ever if the layout is unknown
  uint64_t exit_stack;  // of a call of sys.exit, which stands for what happens after the script; or 0
  struct python_layout layout;
};

void guest_python(const struct python_state *state);

struct python_place {
  const char *file, *function; // in UTF-8
  uint32_t line;
};

// As guest_stack, for these places, innermost first.
uint64_t guest_python_stack(const struct python_place *places, size_t count);

#endif
