#include "findings/wording.h"

place_list wording_frames(const struct findings *findings, uint32_t stack) {
  struct bytes field = store_field(findings->store, stack);
  const uint64_t *addresses = field.bytes;
  place_list frames = {0};
  for (size_t i = 0; i < field.size / sizeof *addresses; i++) {
    struct inlining inlining = places_at(findings->places, addresses[i]);
    for (size_t j = inlining.count; j--;) {
      const struct place *place = &inlining.places[j];
      if (place->function && !strcmp(place->function, "_start")) return frames;
      if (!place->internal) array_push(&frames, *place);
      if (place->user && place->function && !strcmp(place->function, "main")) return frames;
    }
  }
  return frames;
}

const struct place *wording_own_frame(const place_list *frames) {
  const struct place *without_line = NULL;
  array_each(frame, frames) {
    if (frame->user && frame->file) return frame;
    if (frame->user && !without_line) without_line = frame;
  }
  return without_line;
}

void wording_at(const struct findings *findings, uint32_t stack, FILE *out) {
  place_list frames = wording_frames(findings, stack);
  const struct place *own = wording_own_frame(&frames);
  if (own && own->file) fprintf(out, " at %s:%d", basename(own->file), own->line);
  free(frames.items);
}

void wording_ranks(const words *ranks, bool capital, FILE *out) {
  (void)capital;
  array_each(rank, ranks) fprintf(out, "%c%u", rank == ranks->items ? '\2' : ' ', *rank);
  fputc('\3', out);
}

const char *wording_function(const struct store *store, uint32_t site, const char *otherwise) {
  const struct call *call = site_call(store, site);
  return call ? function_name(call->function) : otherwise;
}

char *wording_arguments(const struct store *store, uint32_t site) {
  const struct call *call = site_call(store, site);
  struct text lines;
  text_open(&lines);
  for (size_t i = 0; call && i < function_value_count(call->function); i++) {
    struct text value;
    function_print_value(call, i, text_open(&value));
    if (*text_close(&value)) fprintf(lines.out, "%s=%s\n", function_value_name(call->function, i), value.bytes);
    free(value.bytes);
  }
  return text_close(&lines);
}

bool wording_next_line(struct bytes *lines, struct line *line) {
  const char *start = lines->bytes, *end = lines->size ? memchr(start, '\n', lines->size) : NULL;
  if (!end) return false;
  const char *sign = memchr(start, '=', (size_t)(end - start));
  line->name = (struct bytes){start, (size_t)((sign ? sign : end) - start)};
  line->value = sign ? (struct bytes){sign + 1, (size_t)(end - sign - 1)} : (struct bytes){end, 0};
  *lines = (struct bytes){end + 1, lines->size - (size_t)(end + 1 - start)};
  return true;
}

struct bytes wording_look_up(struct bytes lines, struct bytes name) {
  for (struct line line; wording_next_line(&lines, &line);)
    if (bytes_equal(line.name, name)) return line.value;
  return (struct bytes){0};
}

void wording_call(const char *function, const char *arguments, const char *names, FILE *out) {
  fputs(function, out);
  bool any = false;
  struct bytes wanted = label(names);
  for (struct line line; wording_next_line(&wanted, &line);) {
    struct bytes value = wording_look_up(label(arguments), line.name);
    if (!value.bytes) continue;
    fprintf(out, "%s%.*s=%.*s", any ? ", " : "(", (int)line.name.size, (const char *)line.name.bytes, (int)value.size,
            (const char *)value.bytes);
    any = true;
  }
  if (any) fputc(')', out);
}

void wording_site(const struct store *store, uint32_t site, FILE *out) {
  char *arguments = wording_arguments(store, site);
  bool in_world = bytes_equal(wording_look_up(label(arguments), label("comm")), label("MPI_COMM_WORLD"));
  char *names =
      alloc_format("dest\nsendtag\nsource\nrecvtag\ntag\nroot\nrank\ntarget_rank\n%s", in_world ? "" : "comm\n");
  wording_call(wording_function(store, site, "a system call"), arguments, names, out);
  free(names);
  free(arguments);
}
