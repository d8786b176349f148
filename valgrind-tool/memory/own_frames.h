// Checks the accesses of one of Aislinn's libraries to its own frame. It keeps a stretch of the stack, in the spare
// registers, whose pages are marked and whose shadow objects to nothing: translated code needn't ask about that again.
#ifndef AISLINN_TOOL_OWN_FRAMES_H
#define AISLINN_TOOL_OWN_FRAMES_H

#include "base/base.h"

struct own_access {
  int16_t offset;
  uint8_t size;
  enum __attribute__((packed)) own_use { OWN_LOAD, OWN_STORE, OWN_PUSH } use;
};

struct own_accesses {
  int16_t start, end; // of all
  bool is_pushing;    // the instruction of the first
  uint32_t count;
  struct own_access members[];
};

void own_frames_check(Addr base, const struct own_accesses *accesses);

#endif
