#include "debuginfo/scene.h"

#include "support/invariant.h"

const struct layout *scene_layout(const struct scene *scene, size_t frame) {
  assert(frame < scene->depth);
  return locals_at(scene->locals, scene->frames[frame].pc);
}

uint64_t scene_frame_end(const struct scene *scene, size_t frame) {
  return frame + 1 < scene->depth ? scene->frames[frame + 1].sp : 0;
}

size_t scene_frame_at(const struct scene *scene, uint64_t address) {
  size_t frame = 0;
  while (frame < scene->depth && (address < scene->frames[frame].sp || address >= scene_frame_end(scene, frame)))
    frame++;
  return frame;
}

bool scene_read(const struct scene *scene, uint64_t address, size_t size, uint64_t *value) {
  if (size > sizeof *value) return false;
  struct excerpt excerpt;
  for (size_t at = 0; at < scene->memory_size; at += excerpt.size) {
    memcpy(&excerpt, scene->memory + at, sizeof excerpt);
    at += sizeof excerpt;
    assert(at + excerpt.size <= scene->memory_size);
    uint64_t offset = address - excerpt.address;
    if (offset >= excerpt.size || size > excerpt.size - offset) continue;
    *value = 0;
    memcpy(value, scene->memory + at + offset, size);
    return true;
  }
  return false;
}

bool scene_register_address(const struct scene *scene, size_t frame, uint64_t number, uint64_t *address) {
  if (number >= GENERAL_REGISTERS) return false;
  while (frame--) {
    struct kept_register kept = scene_layout(scene, frame)->unwinding.registers[number];
    switch (kept.keeping) {
    case KEPT_NOWHERE: return false;
    case KEPT_IN_PLACE: break;
    case KEPT_FROM_END: *address = scene_frame_end(scene, frame) + (uint64_t)kept.offset; return true;
    case KEPT_FROM_FP: *address = scene->frames[frame].fp + (uint64_t)kept.offset; return true;
    }
  }
  *address = number * sizeof(uint64_t);
  return true;
}

bool scene_register(const struct scene *scene, size_t frame, uint64_t number, uint64_t *value) {
  const struct layout *layout = scene_layout(scene, frame);
  if (number == REGISTER_SP && layout->liberties.ignores_pushes) {
    *value = scene_frame_end(scene, frame) - layout->fixed_size;
    return layout->fixed_size && scene_frame_end(scene, frame);
  }
  if (number == REGISTER_SP || number == REGISTER_FP) {
    *value = number == REGISTER_SP ? scene->frames[frame].sp : scene->frames[frame].fp;
    return true;
  }
  uint64_t address;
  return scene_register_address(scene, frame, number, &address) && scene_read(scene, address, sizeof *value, value);
}
