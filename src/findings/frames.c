#include "findings/frames.h"

#include <inttypes.h>

#include "debuginfo/scripts.h"
#include "debuginfo/sources.h"

static place_list list_frames(const struct store *store, struct places *places, uint32_t stack) {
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

// A script that is itself installed, as one that `python3 -m` finds, has only the frames of packages.
place_list frames_of(const struct store *store, struct places *places, uint32_t stack) {
  place_list frames = list_frames(store, places, stack);
  struct place *installed = NULL;
  array_each(frame, &frames) {
    if (!frame->file) continue;
    if (frame->user) return frames;
    if (frame->in_script && !installed && (scripts_package(frame->file) || !strcmp(frame->file, "<string>")))
      installed = frame;
  }
  if (installed) installed->user = true;
  return frames;
}

char *frames_text(const struct store *store, struct places *places, uint32_t stack) {
  struct bytes field = store_field(store, stack);
  const uint64_t *addresses = field.bytes;
  struct text text;
  FILE *out = text_open(&text);
  for (size_t i = 0; i < field.size / sizeof *addresses; i++) {
    struct inlining inlining = places_at(places, addresses[i]);
    for (size_t j = inlining.count; j--;) {
      const struct place *place = &inlining.places[j];
      if (place->internal) continue;
      if (place->file && place->line)
        fprintf(out, "%s:%d:%d\n", place->file, place->line, place->column);
      else
        fprintf(out, "%" PRIx64 "\n", addresses[i]);
    }
  }
  text_close(&text);
  return text.bytes;
}

const struct place *frames_own(const place_list *frames) {
  const struct place *without_line = NULL;
  array_each(frame, frames) {
    if (frame->user && frame->file) return frame;
    if (frame->user && (!without_line || (without_line->in_library && !frame->in_library))) without_line = frame;
  }
  return without_line;
}

char *frames_line(const struct place *frame) {
  char *text = frame->line ? sources_read(frame->file) : NULL;
  if (!text) return NULL;
  const char *at = text;
  for (int line = 1; line < frame->line && *at; line += *at++ == '\n') continue;
  char *own = alloc_format("%.*s", (int)strcspn(at, "\n"), at);
  free(text);
  return own;
}
