#include "python/layouts.h"

// tests/unit/python_layout.c prints a version's row, from its headers. Debugging and free-threaded builds differ.
static const struct {
  unsigned long version;
  struct python_layout layout;
} layouts[] = {{0x030b, {56, 8, 32, 48, 56, 72, 112, 128, 136, 184, 48, 72}},
               {0x030c, {56, 0, 0, 8, 56, 68, 112, 128, 136, 192, 40, 56}},
               {0x030d, {0, 72, 0, 8, 56, 68, 112, 128, 136, 200, 40, 56}},
               {0x030e, {0, 72, 0, 8, 56, 68, 112, 128, 136, 208, 40, 56}}};

const struct python_layout *layouts_find(unsigned long version) {
  for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
    if (layouts[i].version == version >> 16) return &layouts[i].layout;
  return NULL;
}
