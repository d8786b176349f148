// Turns addresses into functions, files and lines. Each address is looked up once.
#include "debuginfo/places.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "debuginfo/entries.h"
#include "debuginfo/fortran_names.h"
#include "debuginfo/modules.h"
#include "debuginfo/scripts.h"
#include "support/alloc.h"
#include "support/invariant.h"

// The C++ ABI's demangler, which has no C header.
char *demangle(const char *name, char *buffer, size_t *size, int *status) __asm__("__cxa_demangle");

// The places of one address, outermost first. It owns their functions and files.
struct answer {
  uint64_t address;
  struct place *places;
  size_t count;
};

struct places {
  struct modules *modules;
  struct scripts scripts;
  void *answers; // a tsearch tree
};

struct places *places_open(pid_t worker, const char *prefix, const char *executable) {
  struct places *places = alloc_zeroed(1, sizeof *places);
  places->modules = modules_open(prefix, executable);
  places_refresh(places, worker);
  return places;
}

static void free_answer(void *item) {
  struct answer *answer = item;
  for (size_t i = 0; i < answer->count; i++) {
    free((char *)answer->places[i].function);
    free((char *)answer->places[i].file);
  }
  free(answer->places);
  free(answer);
}

void places_close(struct places *places) {
  tdestroy(places->answers, free_answer);
  modules_close(places->modules);
  scripts_free(&places->scripts);
  free(places);
}

void places_refresh(struct places *places, pid_t worker) {
  modules_read(places->modules, worker);
}

struct modules *places_modules(struct places *places) {
  return places->modules;
}

struct scripts *places_scripts(struct places *places) {
  return &places->scripts;
}

static char *readable_name(const char *symbol) {
  if (!symbol) return NULL;
  char *name = alloc_checked(strndup(symbol, strcspn(symbol, "@")));
  char *demangled = strncmp(name, "_Z", 2) ? fortran_names_of_symbol(name) : demangle(name, NULL, NULL, NULL);
  if (!demangled) return name;
  free(name);
  return demangled;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
  Dwarf_Word number;
  return entry_constant(die, name, &number) ? number : 0;
}

static char *absolute_file(Dwarf_Die *unit, const char *file) {
  if (!file) return NULL;
  const char *folder = entry_text(unit, DW_AT_comp_dir);
  if (file[0] == '/' || !folder) return alloc_checked(strdup(file));
  while (!strncmp(file, "./", 2)) file += 2;
  return alloc_format("%s/%s", folder, file);
}

static bool is_main(const char *symbol) {
  return !strcmp(symbol, "main") || !strcmp(symbol, FORTRAN_MAIN_SYMBOL);
}

static struct place *add_place(struct answer *answer, const char *symbol) {
  answer->places = alloc_resize(answer->places, answer->count + 1, sizeof *answer->places);
  answer->places[answer->count] =
      (struct place){.function = readable_name(symbol), .is_main = symbol && is_main(symbol)};
  return &answer->places[answer->count++];
}

static struct place *add_function(struct answer *answer, Dwarf_Die *function) {
  const char *mangled = entry_text(function, DW_AT_linkage_name);
  char *fortran = fortran_names_of_function(function);
  const char *plain = fortran ? fortran : entry_text(function, DW_AT_name);
  struct place *place = add_place(answer, mangled && !strncmp(mangled, "_Z", 2) ? mangled : plain);
  place->is_main |= fortran_names_is_main_program(function);
  free(fortran);
  return place;
}

static void place_at_call(struct place *place, Dwarf_Die *unit, Dwarf_Die *inlined) {
  Dwarf_Files *files;
  if (!dwarf_hasattr(inlined, DW_AT_call_file) || dwarf_getsrcfiles(unit, &files, NULL)) return;
  place->file = absolute_file(unit, dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL));
  place->line = (int)number_of(inlined, DW_AT_call_line);
  place->column = (int)number_of(inlined, DW_AT_call_column);
}

static void place_at_line(struct place *place, Dwarf_Die *unit, uint64_t address) {
  Dwarf_Line *line = dwarf_getsrc_die(unit, address);
  if (!line) return;
  place->file = absolute_file(unit, dwarf_linesrc(line, NULL, NULL));
  dwarf_lineno(line, &place->line);
  dwarf_linecol(line, &place->column);
}

// Moves to the block or inlined call, directly in this scope, that covers the address.
static bool enter_scope(Dwarf_Die *scope, uint64_t address) {
  Dwarf_Die die;
  EACH_CHILD(die, scope) {
    if (dwarf_haspc(&die, address) <= 0) continue;
    *scope = die;
    return true;
  }
  return false;
}

static void add_from_debug_info(struct answer *answer, Dwarf_Die scope, uint64_t address) {
  Dwarf_Die unit = entry_unit(&scope);
  struct place *place = add_function(answer, &scope);
  while (enter_scope(&scope, address))
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
      place_at_call(place, &unit, &scope);
      place = add_function(answer, &scope);
    }
  place_at_line(place, &unit, address);
}

static bool is_system_code(const struct place *place) {
  if (!place->file) return place->function && !strcmp(place->function, "_start");
  return strstr(place->file, "/usr/include/") || strstr(place->file, "/include/c++/") ||
         strstr(place->file, "/lib/gcc/") || strstr(place->file, "/lib/clang/");
}

// The attributes may stand in another unit than the entry, and the file's number is one of that unit.
struct place places_declaration(Dwarf_Die *entry) {
  struct place place = {0};
  Dwarf_Attribute attribute;
  Dwarf_Word number;
  Dwarf_Files *files;
  Dwarf_Die unit;
  if (dwarf_formudata(dwarf_attr_integrate(entry, DW_AT_decl_file, &attribute), &number)) return place;
  dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL);
  if (!dwarf_getsrcfiles(&unit, &files, NULL))
    place.file = absolute_file(&unit, dwarf_filesrc(files, number, NULL, NULL));
  dwarf_decl_line(entry, &place.line);
  dwarf_decl_column(entry, &place.column);
  place.user = !is_system_code(&place);
  return place;
}

static struct answer *look_up(struct modules *modules, struct module *module, uint64_t address) {
  struct answer *answer = alloc_zeroed(1, sizeof *answer);
  answer->address = address;
  module_index(module);
  const struct span *function = spans_find(&module->functions, address - module->bias);
  if (function)
    add_from_debug_info(answer, function->die, address - module->bias);
  else
    add_place(answer, dwfl_module_addrname(module->handle, address));
  for (struct place *place = answer->places; place < answer->places + answer->count; place++) {
    place->module = module->path;
    place->in_library = module != modules_executable(modules);
    place->internal = module->origin == MODULE_INTERNAL;
    place->user = module->origin == MODULE_USER && !is_system_code(place);
  }
  return answer;
}

static struct answer *from_script(const struct script_line *line) {
  struct answer *answer = alloc_zeroed(1, sizeof *answer);
  answer->address = line->address;
  *add_place(answer, NULL) =
      (struct place){alloc_format("%s", line->function), alloc_format("%s", line->file), .line = line->line,
                     .user = !scripts_is_installed(line->file), .in_script = true};
  return answer;
}

static int compare_answers(const void *left, const void *right) {
  const struct answer *a = left, *b = right;
  return (a->address > b->address) - (a->address < b->address);
}

struct inlining places_at(struct places *places, uint64_t address) {
  static const struct place unknown;
  struct module *module = modules_find_code(places->modules, address);
  const struct script_line *line = module ? NULL : scripts_find(&places->scripts, address);
  if (!module && !line) return (struct inlining){&unknown, 1};
  struct answer **known = tfind(&(struct answer){.address = address}, &places->answers, compare_answers);
  if (!known)
    known = alloc_checked(tsearch(line ? from_script(line) : look_up(places->modules, module, address),
                                  &places->answers, compare_answers));
  assert((*known)->count > 0);
  return (struct inlining){(*known)->places, (*known)->count};
}

uint32_t places_key(struct places *places, const uint64_t *stack, size_t depth) {
  uint64_t key = 0;
  for (size_t i = 0; i < depth; i++) {
    const struct module *module = modules_find_code(places->modules, stack[i]);
    if (!module && scripts_find(&places->scripts, stack[i])) key = XXH3_64bits_withSeed(&stack[i], sizeof *stack, key);
    if (!module || module->origin != MODULE_USER) continue;
    const char *name = basename(module->path);
    uint64_t frame[] = {key, stack[i] - module->start};
    key = XXH3_64bits_withSeed(name, strlen(name), XXH3_64bits(frame, sizeof frame));
  }
  return (uint32_t)key;
}

bool places_has_debug_info(struct places *places) {
  struct module *executable = modules_executable(places->modules);
  return executable && module_has_debug_info(executable);
}

static uint64_t find_symbol(struct module *executable, const char *wanted) {
  int count = executable ? dwfl_module_getsymtab(executable->handle) : 0;
  for (int i = count - 1; i > 0; i--) {
    GElf_Sym symbol;
    GElf_Addr address;
    GElf_Word section;
    const char *name = dwfl_module_getsym_info(executable->handle, i, &symbol, &address, &section, NULL, NULL);
    if (name && section != SHN_UNDEF && !strcmp(name, wanted)) return address;
  }
  return 0;
}

uint64_t places_main(struct places *places) {
  struct module *executable = modules_executable(places->modules);
  uint64_t main_program = find_symbol(executable, FORTRAN_MAIN_SYMBOL);
  return main_program ? main_program : find_symbol(executable, "main");
}
