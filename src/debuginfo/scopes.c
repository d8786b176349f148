// gfortran tells neither which names of a module are private, nor which constants a `use` with `only` takes. So unless
// a scope declares a name itself, all that it may stand for have to agree.
#include "debuginfo/scopes.h"

static void add_scope(struct scopes *scopes, Dwarf_Die scope) {
  if (scopes->count < MOST_SCOPES) scopes->items[scopes->count++] = scope;
}

// Moves to the child that covers an address in the file.
static bool enter_at(Dwarf_Die *scope, uint64_t pc) {
  Dwarf_Die child;
  EACH_CHILD(child, scope) {
    if (dwarf_haspc(&child, pc) <= 0) continue;
    *scope = child;
    return true;
  }
  return false;
}

// Moves to the child that is an entry, or holds it. Children lie in the order of their addresses.
static bool enter_towards(Dwarf_Die *scope, const Dwarf_Die *entry) {
  Dwarf_Die child, parent = *scope;
  EACH_CHILD(child, &parent) {
    if (child.addr > entry->addr) break;
    *scope = child;
  }
  return scope->addr != parent.addr;
}

void scopes_read(struct scopes *scopes, const struct layout *layout) {
  uint64_t pc = layout->pc - layout->module->bias;
  *scopes = (struct scopes){.module = layout->module, .function = layout->function};
  for (Dwarf_Die scope = layout->function; enter_at(&scope, pc);)
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) scopes->function = scope;
  Dwarf_Die origin = entry_origin(scopes->function);
  for (Dwarf_Die scope = entry_unit(&origin); scope.addr != origin.addr && enter_towards(&scope, &origin);)
    add_scope(scopes, scope);
  if (origin.addr != scopes->function.addr) add_scope(scopes, scopes->function);
  for (Dwarf_Die scope = scopes->function; enter_at(&scope, pc);) add_scope(scopes, scope);
}

struct search {
  const struct module *module;
  struct phrase name;
  const char *wanted_module; // or NULL
  bool uses_module, is_ambiguous;
  Dwarf_Die found; // its addr is NULL until then
  ARRAY(const void *) visited;
};

static bool is_named(Dwarf_Die *entry, struct phrase name) {
  const char *own = dwarf_diename(entry);
  return own && phrase_is(name, own);
}

static const char *type_name(Dwarf_Die entry) {
  while (entry_type(&entry, &entry) && !dwarf_diename(&entry)) continue;
  return dwarf_diename(&entry) ?: "";
}

static void note(struct search *search, Dwarf_Die *entry) {
  if (search->found.addr)
    search->is_ambiguous |= strcmp(type_name(search->found), type_name(*entry)) != 0;
  else
    search->found = *entry;
}

static bool search_scope(struct search *search, Dwarf_Die *scope);

static void search_module(struct search *search, const char *name) {
  search->uses_module |= search->wanted_module && !strcmp(name, search->wanted_module);
  array_each(module, &search->module->fortran_modules) {
    if (!is_named(module, phrase_of(name))) continue;
    array_each(visited, &search->visited) {
      if (*visited == module->addr) return;
    }
    array_push(&search->visited, module->addr);
    search_scope(search, module);
  }
}

// Returns whether the entry declares the name.
static bool search_entry(struct search *search, Dwarf_Die *entry) {
  Dwarf_Die target = *entry;
  switch (dwarf_tag(entry)) {
  case DW_TAG_common_block: return search_scope(search, entry);
  case DW_TAG_imported_declaration:
    if (!entry_follow(entry, DW_AT_import, &target)) return false;
    if (!is_named(dwarf_diename(entry) ? entry : &target, search->name)) return false;
    break;
  case DW_TAG_variable:
  case DW_TAG_formal_parameter:
  case DW_TAG_constant:
  case DW_TAG_subprogram:
    if (!is_named(entry, search->name)) return false;
    break;
  default: return false;
  }
  note(search, &target);
  return true;
}

static bool search_scope(struct search *search, Dwarf_Die *scope) {
  Dwarf_Die child, module;
  EACH_CHILD(child, scope) {
    if (search_entry(search, &child)) return true;
  }
  EACH_CHILD(child, scope) {
    if (dwarf_tag(&child) == DW_TAG_imported_module && entry_follow(&child, DW_AT_import, &module))
      search_module(search, dwarf_diename(&module) ?: "");
  }
  return false;
}

static bool search_scopes(struct search *search, const struct scopes *scopes) {
  bool is_declared = false;
  for (size_t i = scopes->count; i-- && !is_declared;) {
    Dwarf_Die scope = scopes->items[i];
    is_declared = search_scope(search, &scope);
  }
  free(search->visited.items);
  return is_declared;
}

static void search_constants(struct search *search) {
  array_each(module, &search->module->fortran_modules) {
    Dwarf_Die child;
    EACH_CHILD(child, module) {
      if (dwarf_tag(&child) == DW_TAG_constant && is_named(&child, search->name)) note(search, &child);
    }
  }
}

bool scopes_find(const struct scopes *scopes, struct phrase name, Dwarf_Die *entry) {
  struct search search = {.module = scopes->module, .name = name};
  if (!search_scopes(&search, scopes)) search_constants(&search);
  *entry = search.found;
  return search.found.addr && !search.is_ambiguous;
}

bool scopes_use(const struct scopes *scopes, const char *module) {
  struct search search = {.module = scopes->module, .name = phrase_of(""), .wanted_module = module};
  search_scopes(&search, scopes);
  return search.uses_module;
}
