// A rank's stack at one moment, as far as a record shows it. Frames are numbered from the innermost.
#ifndef AISLINN_DEBUGINFO_SCENE_H
#define AISLINN_DEBUGINFO_SCENE_H

#include "debuginfo/locals.h"

// It borrows all that it points to.
struct scene {
  struct locals *locals;
  const struct frame *frames;
  size_t depth;
  const uint8_t *memory; // as in BUFFER_MEMORY
  size_t memory_size;
};

const struct layout *scene_layout(const struct scene *scene, size_t frame);

// The caller's stack pointer, or 0 for the outermost frame that is shown.
uint64_t scene_frame_end(const struct scene *scene, size_t frame);

// The frame that holds an address, or scene->depth if none does.
size_t scene_frame_at(const struct scene *scene, uint64_t address);

// Each of these returns false if the scene doesn't tell.

// Reads a number of up to 8 bytes.
bool scene_read(const struct scene *scene, uint64_t address, size_t size, uint64_t *value);

// Where the value lies that a register has in a frame: in an inner frame that has saved it, or still in the register.
bool scene_register_address(const struct scene *scene, size_t frame, uint64_t number, uint64_t *address);

// The value that the frame's debug information means by a register.
bool scene_register(const struct scene *scene, size_t frame, uint64_t number, uint64_t *value);

#endif
