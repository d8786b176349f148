#include "step/scenes.h"

#include "amd64/machine.h"
#include "rank/frames.h"
#include "step/output.h"
#include "step/stacks.h"

enum { BYTES_OF_FRAME = 8 << 10 }; // at each end: saved registers, the lengths of arrays, and parameters lie there

void scenes_add_excerpt(Addr address, const void *bytes, size_t size) {
  output_append(&(struct excerpt){address, size}, sizeof(struct excerpt));
  output_append(bytes, size);
}

void scenes_add(bool with_memory) {
  struct frame frames[MOST_FRAMES];
  size_t depth = stacks_frames(frames);
  output_field(frames, depth * sizeof *frames);
  output_field(NULL, 0);
  if (!with_memory) return;
  uint64_t general[GENERAL_REGISTERS];
  machine_dwarf_registers(general);
  scenes_add_excerpt(0, general, sizeof general);
  for (size_t i = 1; i < depth; i++) {
    Addr start = frames[i - 1].sp, end = frames[i].sp;
    if (start < frames_bottom() || start >= end || end > frames_base()) continue;
    size_t size = least(end - start, BYTES_OF_FRAME) & -sizeof(Addr);
    scenes_add_excerpt(end - size, (const void *)(end - size), size);
    size_t rest = least(end - start - size, BYTES_OF_FRAME) & -sizeof(Addr);
    if (rest) scenes_add_excerpt(start, (const void *)start, rest);
  }
}
