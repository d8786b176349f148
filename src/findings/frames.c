#include "findings/frames.h"

place_list frames_of(const struct store *store, struct places *places, uint32_t stack) {
  struct bytes field = store_field(store, stack);
  const uint64_t *addresses = field.bytes;
  place_list frames = {0};
  for (size_t i = 0; i < field.size / sizeof *addresses; i++) {
    struct inlining inlining = places_at(places, addresses[i]);
    for (size_t j = inlining.count; j--;) {
      const struct place *place = &inlining.places[j];
      if (place->function && !strcmp(place->function, "_start")) return frames;
      if (!place->internal) array_push(&frames, *place);
      if (place->user && place->is_main) return frames;
    }
  }
  return frames;
}

const struct place *frames_own(const place_list *frames) {
  const struct place *without_line = NULL;
  array_each(frame, frames) {
    if (frame->user && frame->file) return frame;
    if (frame->user && !without_line) without_line = frame;
  }
  return without_line;
}
