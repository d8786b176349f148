#include "step/python.h"

#include <pub_tool_hashtable.h>

#include "base/bytes.h"
#include "rank/frames.h"
#include "step/places.h"

// These offsets are alike in all versions.
enum { OB_TYPE = 8, OB_SIZE = 16, BYTES_START = 32, UNICODE_STATE = 32, PREVIOUS_THREAD = 0 };
enum { KIND_SHIFT = 2, KIND_MASK = 7, IS_COMPACT = 1 << 5, IS_ASCII = 1 << 6 };
enum { CODE_UNIT = 2, REFERENCE_TAGS = 3, MOST_LETTERS = 1024, MOST_VISITED = 4096, RECENTS = 251 };

// The forms of an entry of co_linetable that change the line.
enum { ONE_LINE = 10, NO_COLUMNS = 13, LONG_FORM = 14, OPENS_ENTRY = 0x80, CONTINUES = 0x40 };

struct span {
  const uint8_t *start;
  size_t count, width;
};

// Begins like a VgHashNode. Code objects come and go, so the key is a hash of what one holds.
struct code_unit {
  struct code_unit *next;
  UWord key;
  Addr place; // 0 if tracebacks leave it out
};

static VgHashTable *units;

void python_init(void) {
  units = VG_(HT_construct)("aislinn.python");
}

static bool is_readable(Addr start, size_t size) {
  if (is_between(start, HEAP_ZONE, HEAP_END)) return start < heap_ends.program && size <= heap_ends.program - start;
  struct stack stack = frames_of_first_thread();
  if (is_between(start, stack.bottom, stack.top)) return size <= stack.top - start;
  const NSegment *segment = VG_(am_find_nsegment)(start);
  return segment && segment->kind & (SkAnonC | SkFileC) && segment->hasR &&
         (size <= segment->end + 1 - start || is_readable(segment->end + 1, size - (segment->end + 1 - start)));
}

static Addr member(Addr object, size_t offset) {
  return *(const Addr *)(object + offset);
}

static Addr word_at(Addr object, size_t offset) {
  return object && is_readable(object + offset, sizeof(Addr)) ? member(object, offset) : 0;
}

static struct span span_at(Addr start, size_t count, size_t width) {
  return count < GIGABYTE && is_readable(start, count * width) ? (struct span){(const uint8_t *)start, count, width}
                                                               : (struct span){0};
}

static struct span letters_of(Addr text) {
  const struct python_layout *layout = &rank->python->layout;
  Addr state = word_at(text, UNICODE_STATE);
  if (!(state & IS_COMPACT)) return (struct span){0};
  return span_at(text + (state & IS_ASCII ? layout->ascii_size : layout->compact_size),
                 least(word_at(text, OB_SIZE), MOST_LETTERS), least(state >> KIND_SHIFT & KIND_MASK, sizeof(uint32_t)));
}

// A byte of a path that isn't UTF-8 is held as a low surrogate.
static char *put_letter(char *to, uint32_t letter) {
  if (letter < 0x80 || is_between(letter, 0xdc80, 0xdd00)) {
    *to = (char)letter;
    return to + 1;
  }
  int more = letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
  *to++ = (char)(0xff80U >> more | letter >> 6 * more);
  while (more--) *to++ = (char)(0x80 | (letter >> 6 * more & 0x3f));
  return to;
}

static const char *encode(struct span letters, char *text) {
  char *end = text;
  for (size_t i = 0; i < letters.count; i++) {
    uint32_t letter = 0;
    bytes_copy(&letter, letters.start + i * letters.width, letters.width);
    end = put_letter(end, letter);
  }
  *end = 0;
  return text;
}

static int32_t signed_number(struct span table, size_t at) {
  uint32_t number = 0;
  for (int shift = 0; at < table.count && shift < 32; at++, shift += 6) {
    number |= (table.start[at] & (CONTINUES - 1U)) << shift;
    if (!(table.start[at] & CONTINUES)) break;
  }
  return number & 1 ? -(int32_t)(number >> 1) : (int32_t)(number >> 1);
}

// Only the first byte of an entry has its high bit set. It holds the form, and the code units that the entry covers.
static uint32_t line_of(struct span table, uint32_t line, int64_t unit) {
  for (size_t at = 0; at < table.count && unit >= 0; at++) {
    if (!(table.start[at] & OPENS_ENTRY)) continue;
    unsigned form = table.start[at] >> 3 & 15;
    if (form == NO_COLUMNS || form == LONG_FORM) line += signed_number(table, at + 1);
    if (form >= ONE_LINE && form < NO_COLUMNS) line += form - ONE_LINE;
    unit -= (table.start[at] & 7) + 1;
  }
  return line;
}

static Addr name_place(struct span file, struct span function, uint32_t line) {
  static char texts[2][4 * MOST_LETTERS + 1];
  struct python_place place = {encode(file, texts[0]), encode(function, texts[1]), line};
  return starts_with(place.file, "<frozen importlib") || starts_with(place.file, "<shim>") ? 0 : places_name(&place);
}

static hash128 hash_of(struct span span) {
  return span.count ? bytes_hash(span.start, span.count * span.width) : 0;
}

static Addr place_of(Addr code, Addr instruction) {
  const struct python_layout *layout = &rank->python->layout;
  struct span file = letters_of(word_at(code, layout->co_filename)),
              function = letters_of(word_at(code, layout->co_qualname));
  Addr lines = word_at(code, layout->co_linetable);
  struct span table = span_at(lines + BYTES_START, word_at(lines, OB_SIZE), 1);
  uint32_t first_line = (uint32_t)word_at(code, layout->co_firstlineno);
  int64_t unit = (int64_t)(instruction - code - layout->co_code_adaptive) / CODE_UNIT;
  hash128 parts[] = {hash_of(file), hash_of(function), hash_of(table), (hash128)first_line << 64 | (uint64_t)unit};
  UWord key = (UWord)bytes_hash(parts, sizeof parts);
  struct code_unit *known = VG_(HT_lookup)(units, key);
  if (known) return known->place;
  known = VG_(malloc)("aislinn.unit", sizeof *known);
  *known = (struct code_unit){.key = key, .place = name_place(file, function, line_of(table, first_line, unit))};
  VG_(HT_add_node)(units, known);
  return known->place;
}

// Most frames are those of the last time. What is kept lasts for one step, so that it is the same in every worker.
static Addr recent_place(Addr code, Addr instruction, uint64_t step) {
  static struct recent {
    uint64_t step;
    Addr instruction, file, function, lines, place;
  } recents[RECENTS];
  const struct python_layout *layout = &rank->python->layout;
  if (!code || !is_readable(code, layout->co_code_adaptive) || member(code, OB_TYPE) != rank->python->code_type)
    return 0;
  struct recent *recent = &recents[instruction % RECENTS], now = {step,
                                                                  instruction,
                                                                  member(code, layout->co_filename),
                                                                  member(code, layout->co_qualname),
                                                                  member(code, layout->co_linetable),
                                                                  recent->place};
  if (bytes_equal(recent, &now, sizeof now)) return now.place;
  now.place = place_of(code, instruction);
  return (*recent = now).place;
}

static Addr frame_of(Addr thread) {
  const struct python_layout *layout = &rank->python->layout;
  return word_at(layout->cframe ? word_at(thread, layout->cframe) : thread, layout->current_frame);
}

// Each call of the interpreter keeps something on its thread's stack: its _PyCFrame, or else a frame.
static bool is_running(Addr thread) {
  const struct python_layout *layout = &rank->python->layout;
  if (layout->cframe) return is_between(word_at(thread, layout->cframe), frames_bottom(), frames_top());
  Addr frame = frame_of(thread);
  for (int visited = 0; frame && visited < MOST_VISITED; visited++, frame = word_at(frame, layout->previous))
    if (is_between(frame, frames_bottom(), frames_top())) return true;
  return false;
}

// The states of later threads come before the first's in a list.
static Addr innermost_frame(void) {
  Addr thread = rank->python->thread;
  for (int visited = 0; rank->thread_stack.top && thread && !is_running(thread); visited++)
    thread = visited < MOST_THREADS ? word_at(thread, PREVIOUS_THREAD) : 0;
  return frame_of(thread);
}

bool python_is_importing(void) {
  static char text[4 * MOST_LETTERS + 1];
  if (!rank->python) return false;
  Addr code = word_at(innermost_frame(), rank->python->layout.f_code) & ~(Addr)REFERENCE_TAGS;
  return starts_with(encode(letters_of(word_at(code, rank->python->layout.co_filename)), text), "<frozen importlib");
}

size_t python_frames(Addr *frames, size_t room, uint64_t step) {
  const struct python_layout *layout = &rank->python->layout;
  Addr frame = innermost_frame();
  size_t count = 0;
  for (int visited = 0; frame && count < room && visited < MOST_VISITED; visited++) {
    Addr code = word_at(frame, layout->f_code) & ~(Addr)REFERENCE_TAGS;
    Addr place = recent_place(code, word_at(frame, layout->instr), step);
    if (place) frames[count++] = place;
    frame = word_at(frame, layout->previous);
  }
  return count;
}
