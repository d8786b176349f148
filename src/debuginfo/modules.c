// Finds a worker's modules in /proc, and indexes the functions and static variables of the user's own.
//
// libdw's own lookups by address need .debug_aranges, which clang doesn't write, and miss functions that are nested
// in others, such as lambdas. One walk over the entries serves instead.
#include "debuginfo/modules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "debuginfo/entries.h"
#include "debuginfo/scripts.h"
#include "support/invariant.h"

struct modules {
  Dwfl *session;
  char *prefix, *executable; // without symbolic links, as in /proc; NULL if they don't exist
  struct module **items;
  size_t count;
};

// Those of system libraries are slow to read, and tell nothing about the user's code.
static int find_separate_file(Dwfl_Module *handle, void **data, const char *name, Dwarf_Addr base, const char *file,
                              const char *link, GElf_Word checksum, char **found) {
  const struct module *module = *data;
  if (!module || module->origin != MODULE_USER) return -1;
  return dwfl_standard_find_debuginfo(handle, data, name, base, file, link, checksum, found);
}

static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf, .find_debuginfo = find_separate_file};

struct modules *modules_open(const char *prefix, const char *executable) {
  struct modules *modules = alloc_zeroed(1, sizeof *modules);
  unsetenv("DEBUGINFOD_URLS"); // or libdw would ask the network for separate files
  modules->session = alloc_checked(dwfl_begin(&callbacks));
  modules->prefix = realpath(prefix, NULL);
  modules->executable = realpath(executable, NULL);
  return modules;
}

void modules_close(struct modules *modules) {
  for (size_t i = 0; i < modules->count; i++) {
    free(modules->items[i]->functions.all.items);
    free(modules->items[i]->variables.all.items);
    free(modules->items[i]->definitions.items);
    free(modules->items[i]->common_blocks.all.items);
    free(modules->items[i]->fortran_modules.items);
    free(modules->items[i]);
  }
  dwfl_end(modules->session);
  free(modules->items);
  free(modules->prefix);
  free(modules->executable);
  free(modules);
}

static bool starts_with_any(const char *text, const char *const *starts) {
  for (; *starts; starts++)
    if (!strncmp(text, *starts, strlen(*starts))) return true;
  return false;
}

static bool is_executable(const struct modules *modules, const char *path) {
  return modules->executable && !strcmp(path, modules->executable);
}

static enum module_origin origin_of(const struct modules *modules, const char *path) {
  static const char *const own_names[] = {"libmpi_abi.", "libaislinn-", "vgpreload_", NULL};
  static const char *const own_folders[] = {"/libexec/", NULL};
  static const char *const system_folders[] = {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/", NULL};
  static const char *const system_names[] = {"libc.so",    "libm.so",   "libstdc++.so",   "libc++", "libgcc_s.",
                                             "libgomp.so", "libomp.so", "libgfortran.so", NULL};
  if (is_executable(modules, path)) return MODULE_USER;
  const char *name = basename(path);
  if (starts_with_any(name, own_names)) return MODULE_INTERNAL;
  size_t length = modules->prefix ? strlen(modules->prefix) : 0;
  if (length && !strncmp(path, modules->prefix, length) && starts_with_any(path + length, own_folders))
    return MODULE_INTERNAL;
  if (scripts_is_installed(path)) return MODULE_SYSTEM;
  return starts_with_any(path, system_folders) || starts_with_any(name, system_names) ? MODULE_SYSTEM : MODULE_USER;
}

static int adopt(Dwfl_Module *handle, void **data, const char *path, Dwarf_Addr start, void *argument) {
  struct modules *modules = argument;
  if (*data) return DWARF_CB_OK;
  struct module *module = *data = alloc_zeroed(1, sizeof *module);
  *module = (struct module){.handle = handle, .path = path, .start = start, .origin = origin_of(modules, path)};
  dwfl_module_info(handle, NULL, NULL, &module->end, NULL, NULL, NULL, NULL);
  assert(module->start <= module->end);
  modules->items = alloc_resize(modules->items, modules->count + 1, sizeof(struct module *));
  modules->items[modules->count++] = module;
  return DWARF_CB_OK;
}

void modules_read(struct modules *modules, pid_t worker) {
  char path[32];
  snprintf(path, sizeof path, "/proc/%d/maps", (int)worker);
  FILE *maps = fopen(path, "re");
  if (!maps) return; // The worker has ended: its addresses stay unknown.
  dwfl_report_begin_add(modules->session);
  dwfl_linux_proc_maps_report(modules->session, maps);
  dwfl_report_end(modules->session, NULL, NULL);
  fclose(maps);
  dwfl_getmodules(modules->session, adopt, modules, 0);
}

void modules_add(struct modules *modules, const char *path, uint64_t start, uint64_t end) {
  const struct module *known = modules_find_data(modules, start);
  if (known && known->start == start) return;
  dwfl_report_begin_add(modules->session);
  dwfl_report_module(modules->session, path, start, end);
  dwfl_report_end(modules->session, NULL, NULL);
  dwfl_getmodules(modules->session, adopt, modules, 0);
}

struct module *modules_find_code(struct modules *modules, uint64_t address) {
  struct module *module = modules_find_data(modules, address);
  return module && address < module->end ? module : NULL;
}

// Zeroed variables lie past the end of what is mapped from the file.
struct module *modules_find_data(struct modules *modules, uint64_t address) {
  struct module *nearest = NULL;
  for (size_t i = 0; i < modules->count; i++) {
    struct module *module = modules->items[i];
    if (module->start <= address && (!nearest || module->start >= nearest->start)) nearest = module;
  }
  return nearest;
}

struct module *modules_executable(struct modules *modules) {
  for (size_t i = 0; i < modules->count; i++)
    if (is_executable(modules, modules->items[i]->path)) return modules->items[i];
  return NULL;
}

size_t modules_count(const struct modules *modules) {
  return modules->count;
}

struct module *modules_at(const struct modules *modules, size_t index) {
  return index < modules->count ? modules->items[index] : NULL;
}

bool module_has_debug_info(struct module *module) {
  Dwarf_Addr bias;
  return dwfl_module_getdwarf(module->handle, &bias);
}

static void add_span(struct spans *spans, uint64_t start, uint64_t end, Dwarf_Die *die) {
  if (start && start < end)
    array_push(&spans->all, {start, end, *die, 0}); // The linker gives address 0 to what it drops.
}

static void index_function(struct module *module, Dwarf_Die *function) {
  Dwarf_Addr base, start, end;
  if (!dwarf_hasattr(function, DW_AT_abstract_origin)) array_push(&module->definitions, *function);
  for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;)
    add_span(&module->functions, start, end, function);
}

uint64_t variable_static_address(Dwarf_Die *variable) {
  Dwarf_Attribute location, indirect;
  Dwarf_Op *operations;
  size_t count;
  if (!dwarf_attr(variable, DW_AT_location, &location)) return 0;
  if (dwarf_getlocation(&location, &operations, &count) || count != 1) return 0;
  if (operations->atom == DW_OP_addr) return operations->number;
  if (operations->atom != DW_OP_addrx && operations->atom != DW_OP_GNU_addr_index) return 0;
  Dwarf_Addr address;
  return dwarf_getlocation_attr(&location, operations, &indirect) || dwarf_formaddr(&indirect, &address) ? 0 : address;
}

static void index_variable(struct module *module, Dwarf_Die *variable) {
  uint64_t address = variable_static_address(variable);
  Dwarf_Die type;
  if (address && entry_type(variable, &type))
    add_span(&module->variables, address, address + entry_size(&type), variable);
}

// Its members are the variables from this index on.
static void index_common_block(struct module *module, Dwarf_Die *block, size_t first) {
  uint64_t start = UINT64_MAX, end = 0;
  for (size_t i = first; i < module->variables.all.count; i++) {
    const struct span *member = &module->variables.all.items[i];
    if (member->start < start) start = member->start;
    if (member->end > end) end = member->end;
  }
  add_span(&module->common_blocks, start, end, block);
}

static void index_children(struct module *module, Dwarf_Die *parent) {
  Dwarf_Die die;
  EACH_CHILD(die, parent) {
    int tag = dwarf_tag(&die);
    if (tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_declaration)) continue;
    if (tag == DW_TAG_subprogram) index_function(module, &die);
    if (tag == DW_TAG_variable) index_variable(module, &die);
    if (tag == DW_TAG_module && !dwarf_hasattr(&die, DW_AT_declaration)) array_push(&module->fortran_modules, die);
    size_t variables = module->variables.all.count;
    index_children(module, &die);
    if (tag == DW_TAG_common_block) index_common_block(module, &die, variables);
  }
}

static int compare_spans(const void *left, const void *right) {
  const struct span *a = left, *b = right;
  if (a->start != b->start) return a->start < b->start ? -1 : 1;
  return (a->end > b->end) - (a->end < b->end);
}

static void sort_spans(struct spans *spans) {
  if (spans->all.count) qsort(spans->all.items, spans->all.count, sizeof *spans->all.items, compare_spans);
  uint64_t reach = 0;
  array_each(span, &spans->all) span->reach = reach = span->end > reach ? span->end : reach;
}

void module_index(struct module *module) {
  if (module->indexed) return;
  module->indexed = true;
  if (module->origin != MODULE_USER) return;
  module->dwarf = dwfl_module_getdwarf(module->handle, &module->bias);
  if (!module->dwarf) return;
  Dwarf_Die root, split;
  uint8_t type;
  for (Dwarf_CU *unit = NULL; !dwarf_get_units(module->dwarf, unit, &unit, NULL, &type, &root, &split);)
    index_children(module, type == DW_UT_skeleton && split.addr ? &split : &root);
  sort_spans(&module->functions);
  sort_spans(&module->variables);
  sort_spans(&module->common_blocks);
}

const struct span *spans_find(const struct spans *spans, uint64_t address) {
  size_t behind = array_first_from(&spans->all, start, address + 1);
  return behind && address < spans->all.items[behind - 1].end ? &spans->all.items[behind - 1] : NULL;
}

const struct span *spans_next(const struct spans *spans, uint64_t address, const struct span *after) {
  size_t index = after ? (size_t)(after - spans->all.items) : array_first_from(&spans->all, start, address + 1);
  while (index-- && address < spans->all.items[index].reach)
    if (address < spans->all.items[index].end) return &spans->all.items[index];
  return NULL;
}
