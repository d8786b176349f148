#include "linux/fortran.h"

#include <pub_tool_debuginfo.h>

#include "memory/code.h"
#include "memory/kept.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/output.h"
#include "step/stacks.h"
#include "world/fill.h"

enum { MOST_LETTERS = 768, MOST_UNIT_LETTERS = 256 };

static const char *function_at(Addr pc) {
  const HChar *name;
  return VG_(get_fnname)(VG_(current_DiEpoch)(), pc, &name) ? name : "";
}

// The shared library names only what it exports. The static one has no file of its own.
static bool is_in_runtime(Addr pc) {
  return starts_with(code_file_name(pc), "libgfortran") || starts_with(function_at(pc), "_gfortran");
}

// The program's own handlers never lie in the library.
bool fortran_is_backtrace_handler(Addr handler) {
  return is_in_runtime(handler);
}

// On one line, with single spaces. A cut is marked.
static void join(const struct iovec *pieces, size_t count, char text[MOST_LETTERS]) {
  size_t length = 0;
  for (const struct iovec *piece = pieces; piece < pieces + count; piece++)
    for (size_t i = 0; i < piece->iov_len && length < MOST_LETTERS - 1; i++) {
      char letter = ((const char *)piece->iov_base)[i];
      bool is_blank = (uint8_t)letter <= ' ';
      if (!is_blank || (length && text[length - 1] != ' ')) text[length++] = is_blank ? ' ' : letter;
    }
  if (length == MOST_LETTERS - 1) VG_(strcpy)(text + MOST_LETTERS - sizeof "...", "...");
  text[length - (length && text[length - 1] == ' ')] = 0;
}

static bool is_stop(const char *text) {
  return starts_with(text, "STOP") || starts_with(text, "ERROR STOP");
}

// What the error says, without the line that the library may have put before it. NULL if it is none.
static const char *error_in(const char *text) {
  static const char usual[] = "Fortran runtime error: ";
  static const char *const others[] = {"Error allocating ", "Operating system error: ", "Internal Error: "};
  const char *found = VG_(strstr)(text, usual);
  if (found) return found + sizeof usual - 1;
  for (size_t i = 0; !found && i < COUNT(others); i++) found = VG_(strstr)(text, others[i]);
  return found;
}

// An error in input or output follows a line that ends as in " (unit = 10, file = 'mesh')".
static const char *unit_just_printed(void) {
  const char *words = output_last_words(), *unit = "";
  for (const char *next = words; (next = VG_(strstr)(next, " (unit = ")); next++) unit = next;
  return *unit && words[VG_(strlen)(words) - 1] == ')' ? unit : "";
}

// It is kept with the rank, since the files that are closed at the exit end steps.
void fortran_note_message(const struct iovec *pieces, size_t count) {
  char text[MOST_LETTERS], words[MOST_LETTERS + MOST_UNIT_LETTERS];
  join(pieces, count, text);
  const char *error = is_stop(text) ? NULL : error_in(text);
  if (!(error || is_stop(text)) || !is_in_runtime(stacks_caller())) return;
  VG_(snprintf)(words, sizeof words, "%s%s", error ? error : text, error ? unit_just_printed() : "");
  kept_free(rank->fortran_words);
  rank->fortran_words = kept_copy_text(words);
}

// The preconnected units are formatted, so all but FPUT's single characters comes from the start of the unit's buffer.
void fortran_forget_printed(Addr start, size_t size) {
  const struct block *block = size > 1 ? heap_find(&rank->program_heap, start) : NULL;
  if (block && block_start(block) == start && is_in_runtime(stacks_caller())) snapshots_fill(start, fill_byte(), size);
}

// A statement with QUIET prints nothing, and the program itself may have printed something that looks like a message.
struct fortran_end fortran_end(void) {
  const char *words = rank->fortran_words ? rank->fortran_words : "", *stop = is_stop(words) ? words : "";
  struct frame frames[MOST_FRAMES];
  bool is_within = false;
  for (size_t i = 0, depth = stacks_frames(frames); i < depth; i++) {
    const char *function = function_at(frames[i].pc);
    if (starts_with(function, "_gfortran_error_stop_")) return (struct fortran_end){FORTRAN_ERROR_STOP, stop};
    if (starts_with(function, "_gfortran_stop_")) return (struct fortran_end){FORTRAN_STOP, stop};
    if (starts_with(function, "_gfortran_exit_")) return (struct fortran_end){FORTRAN_STOP, ""};
    is_within |= is_in_runtime(frames[i].pc);
  }
  if (is_within && *words && !*stop) return (struct fortran_end){FORTRAN_RUNTIME_ERROR, words};
  return (struct fortran_end){FORTRAN_UNINVOLVED, ""};
}

bool fortran_waits_for_unit(void) {
  struct frame frames[MOST_FRAMES];
  for (size_t i = 0, depth = stacks_frames(frames); i < depth; i++)
    if (code_owner(frames[i].pc) != CODE_C_LIBRARY) return is_in_runtime(frames[i].pc);
  return false;
}
