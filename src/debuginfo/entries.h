// Short forms for reading DWARF's entries.
#ifndef AISLINN_DEBUGINFO_ENTRIES_H
#define AISLINN_DEBUGINFO_ENTRIES_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>

// `child` is a Dwarf_Die that the caller has declared.
#define EACH_CHILD(child, parent)                                                                                      \
  for (int end = dwarf_child(parent, &(child)); !end; end = dwarf_siblingof(&(child), &(child)))

// NULL if neither the entry nor the one that it completes has the attribute.
static inline const char *entry_text(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static inline bool entry_constant(Dwarf_Die *entry, unsigned name, Dwarf_Word *value) {
  Dwarf_Attribute attribute;
  return !dwarf_formudata(dwarf_attr(entry, name, &attribute), value);
}

static inline bool entry_follow(Dwarf_Die *entry, unsigned name, Dwarf_Die *target) {
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(entry, name, &attribute), target);
}

// The entry's type, without typedefs and qualifiers. There is none for void.
static inline bool entry_type(Dwarf_Die *entry, Dwarf_Die *type) {
  if (!entry_follow(entry, DW_AT_type, type) || dwarf_peel_type(type, type)) return false;
  Dwarf_Die whole;
  if (dwarf_hasattr(type, DW_AT_signature) && entry_follow(type, DW_AT_signature, &whole)) *type = whole;
  return true;
}

static inline Dwarf_Die entry_unit(Dwarf_Die *entry) {
  Dwarf_Die root;
  dwarf_diecu(entry, &root, NULL, NULL);
  return root;
}

#endif
