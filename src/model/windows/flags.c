#include "model/windows/flags.h"

#include <ctype.h>

#include "findings/frames.h"
#include "model/windows/mirrors.h"

enum { IS_KNOWN = 0x80 };

struct flags {
  ARRAY(uint8_t) by_stack;
  struct tuples places;
};

struct flags *flags_new(void) {
  struct flags *flags = alloc_zeroed(1, sizeof *flags);
  tuples_init(&flags->places, SHARED_PLACE_WORDS);
  return flags;
}

void flags_free(struct flags *flags) {
  tuples_free(&flags->places);
  free(flags->by_stack.items);
  free(flags);
}

static bool has_any(const char *text, const char *const *pieces) {
  for (; text && *pieces; pieces++)
    if (strstr(text, *pieces)) return true;
  return false;
}

// The column is that of the name of a call, of its bracket, or of a member's.
static bool calls_atomic(const char *line, int column) {
  static const char *const names[] = {"atomic_load",  "atomic_store",      "__sync_lock_release",
                                      "atomic_clear", "atomic_flag_clear", NULL};
  if (column <= 0 || (size_t)column > strlen(line)) return has_any(line, names);
  const char *at = line + column - 1;
  size_t length = 0;
  while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
  char *name = alloc_format("%.*s", (int)length, at);
  bool is_atomic = has_any(name, names);
  free(name);
  return is_atomic;
}

static unsigned read_wording(const struct cursor *cursor, uint32_t stack) {
  static const char *const headers[] = {"/atomic_base.h", "/atomic", "/stdatomic.h", NULL};
  static const char *const arithmetic[] = {"++", "--", "+=", "-=", "|=", "&=", "^=", "fetch", NULL};
  cursor->findings->refresh_places(cursor->findings->context);
  place_list frames = frames_of(cursor->store, cursor->model->places, stack);
  const struct place *own = frames_own(&frames);
  char *line = own ? frames_line(own) : NULL;
  bool is_atomic = frames.count && (frames.items == own ? line && calls_atomic(line, own->column)
                                                        : has_any(frames.items->file, headers));
  bool is_loop = line && strstr(line, "for") && strstr(line, ";") != strrchr(line, ';');
  unsigned wording =
      (is_atomic ? WORDING_ATOMIC : 0) | (!is_loop && has_any(line, arithmetic) ? WORDING_ARITHMETIC : 0);
  free(line);
  free(frames.items);
  return wording;
}

unsigned flags_wording(const struct cursor *cursor, uint32_t stack) {
  __auto_type known = &cursor->model->flags->by_stack;
  array_extend(known, (size_t)stack + 1);
  if (!known->items[stack]) known->items[stack] = (uint8_t)(IS_KNOWN | read_wording(cursor, stack));
  return known->items[stack] & ~IS_KNOWN;
}

void flags_note(const struct cursor *cursor, int rank, uint64_t address) {
  uint32_t place[SHARED_PLACE_WORDS];
  struct tuples *places = &cursor->model->flags->places;
  size_t count = places->count;
  if (mirrors_name_place(cursor, rank, address, place)) tuples_add(places, place);
  cursor->model->insights += places->count - count;
}

bool flags_have(const struct cursor *cursor, int rank, uint64_t address) {
  uint32_t place[SHARED_PLACE_WORDS];
  return mirrors_name_place(cursor, rank, address, place) &&
         tuples_find(&cursor->model->flags->places, place) != NO_TUPLE;
}
