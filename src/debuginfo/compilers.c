// GCC records its options. Clang marks the functions that it has optimised, and records its options on request.
#include "debuginfo/compilers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Optimisation at link time keeps each function's own options, which stand in the unit that it came from.
static const char *producer_of(Dwarf_Die *function) {
  Dwarf_Die origin = entry_origin(*function), unit;
  const char *producer = entry_text(dwarf_diecu(&origin, &unit, NULL, NULL), DW_AT_producer);
  return producer ? producer : entry_text(dwarf_diecu(function, &unit, NULL, NULL), DW_AT_producer);
}

// What follows the last option that starts so, which is the one that counts; or NULL.
static const char *last_option(const char *producer, const char *start) {
  const char *last = NULL;
  for (const char *at = producer; (at = strstr(at, start)); at++) last = at + strlen(start);
  return last;
}

static bool turns_off(const char *producer, const char *off, const char *on) {
  const char *last_off = last_option(producer, off), *last_on = last_option(producer, on);
  return last_off && (!last_on || last_on < last_off);
}

static struct liberties of_gcc(const char *producer) {
  const char *level = last_option(producer, " -O"), *reuse = last_option(producer, " -fstack-reuse=");
  bool reuses = !reuse || strncmp(reuse, "none", strlen("none"));
  if (!level || *level == '0') return (struct liberties){.shares_large_slots = reuses};
  return (struct liberties){.shares_slots = reuses,
                            .merges_calls = !turns_off(producer, " -fno-crossjumping", " -fcrossjumping") ||
                                            !turns_off(producer, " -fno-tree-tail-merge", " -ftree-tail-merge")};
}

// Clang gives a merged call line 0. Options for its back end have no effect where the linker generates the code.
static struct liberties of_clang(const char *producer, Dwarf_Die *function, uint64_t pc) {
  if (!dwarf_hasattr(function, DW_AT_call_all_calls) && !dwarf_hasattr(function, DW_AT_GNU_all_call_sites))
    return (struct liberties){0};
  Dwarf_Die unit = entry_unit(function);
  int line = 0;
  dwarf_lineno(dwarf_getsrc_die(&unit, pc), &line);
  bool linked = strstr(producer, " -flto");
  return (struct liberties){.shares_slots = linked || !strstr(producer, " -no-stack-coloring"),
                            .merges_calls = !line,
                            .ignores_pushes = linked || !strstr(producer, " -no-x86-call-frame-opt")};
}

struct liberties compilers_liberties(Dwarf_Die *function, uint64_t pc) {
  const char *producer = producer_of(function);
  if (producer && strstr(producer, "clang")) return of_clang(producer, function, pc);
  if (producer && !strncmp(producer, "GNU ", strlen("GNU ")) && strstr(producer, " -g")) return of_gcc(producer);
  return (struct liberties){.shares_slots = true, .merges_calls = true};
}

// The driver adds -ffixed-form for the extensions that mean it. Preprocessing isn't recorded, but .F90 and .fpp mean
// it.
struct source_form compilers_form(Dwarf_Die *function) {
  enum { STANDARD_LENGTH = 72 };
  Dwarf_Die origin = entry_origin(*function), unit = entry_unit(&origin);
  const char *producer = producer_of(function) ?: "", *extension = strrchr(dwarf_diename(&unit) ?: "", '.') ?: ".";
  const char *length = last_option(producer, " -ffixed-line-length-");
  bool has_long_integers = strstr(producer, " -fdefault-integer-8") || strstr(producer, " -finteger-4-integer-8");
  return (struct source_form){.is_fixed = turns_off(producer, " -ffixed-form", " -ffree-form"),
                              .is_preprocessed = isupper((unsigned char)extension[1]) || !strcmp(extension, ".fpp"),
                              .line_length = length ? strtoul(length, NULL, 10) ?: SIZE_MAX : STANDARD_LENGTH,
                              .integer_width = has_long_integers ? sizeof(int64_t) : sizeof(int32_t),
                              .promotes_reals = strstr(producer, " -fdefault-real-") || strstr(producer, " -freal-")};
}
