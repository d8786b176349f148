// Whose code lies at an address.
#ifndef AISLINN_TOOL_CODE_H
#define AISLINN_TOOL_CODE_H

#include "base/base.h"

enum code_owner {
  CODE_PROGRAM,   // the executable, and the libraries that aren't the system's
  CODE_C_LIBRARY, // with the dynamic linker
  CODE_SYSTEM,    // another library under /usr/lib or /lib
  CODE_AISLINN,   // the guest library, and those in its folder
};

// The last is known once the rank has booted.
enum code_owner code_owner(Addr pc);

// The name of its file, without the folder. Empty if it has none.
const char *code_file_name(Addr pc);

#endif
