#include "debuginfo/fortran_names.h"

#include <stdlib.h>
#include <string.h>

#include "debuginfo/entries.h"
#include "support/alloc.h"

static bool is_fortran(Dwarf_Die *entry) {
  Dwarf_Die unit = entry_unit(entry);
  int language = dwarf_srclang(&unit);
  return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95 ||
         language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08;
}

static char *qualified(char *name, Dwarf_Die *scope) {
  int tag = dwarf_tag(scope);
  const char *outer = tag == DW_TAG_module || tag == DW_TAG_subprogram ? entry_text(scope, DW_AT_name) : NULL;
  if (!outer) return name;
  char *longer = alloc_format("%s::%s", outer, name);
  free(name);
  return longer;
}

// An inlined or specialised copy stands elsewhere than the procedure that it was made from.
char *fortran_names_of_function(Dwarf_Die *function) {
  Dwarf_Die origin = *function, *scopes = NULL;
  while (dwarf_hasattr(&origin, DW_AT_abstract_origin) && entry_follow(&origin, DW_AT_abstract_origin, &origin))
    continue;
  const char *own = entry_text(&origin, DW_AT_name);
  if (!own || !is_fortran(&origin)) return NULL;
  char *name = alloc_checked(strdup(own));
  int count = dwarf_getscopes_die(&origin, &scopes);
  for (int i = 1; i < count; i++) name = qualified(name, &scopes[i]);
  free(scopes);
  return name;
}

// gfortran writes __solver_MOD_exchange, and no other capitals. What follows a dot tells copies apart.
char *fortran_names_of_symbol(const char *symbol) {
  const char *module = symbol + 2, *mark = strncmp(symbol, "__", 2) ? NULL : strstr(module, "_MOD_");
  if (!mark) return NULL;
  const char *procedure = mark + strlen("_MOD_");
  return alloc_format("%.*s::%.*s", (int)(mark - module), module, (int)strcspn(procedure, "."), procedure);
}

bool fortran_names_is_main_program(Dwarf_Die *function) {
  return dwarf_hasattr_integrate(function, DW_AT_main_subprogram);
}
