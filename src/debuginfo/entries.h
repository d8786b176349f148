// Short forms for reading DWARF's entries.
#ifndef AISLINN_DEBUGINFO_ENTRIES_H
#define AISLINN_DEBUGINFO_ENTRIES_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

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

static inline bool entry_is_fortran(Dwarf_Die *entry) {
  Dwarf_Die unit = entry_unit(entry);
  int language = dwarf_srclang(&unit);
  return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95 ||
         language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08;
}

// The entry that an inlined or optimised one is an instance of; any other is that itself.
static inline Dwarf_Die entry_origin(Dwarf_Die entry) {
  while (dwarf_hasattr(&entry, DW_AT_abstract_origin) && entry_follow(&entry, DW_AT_abstract_origin, &entry)) continue;
  return entry;
}

// gfortran's descriptor of an allocatable, a pointer or an assumed shape: a head, and three words for each dimension.
enum { DESCRIPTOR_HEAD = 40, DESCRIPTOR_DIMENSION = 24 };

static inline bool entry_is_descriptor(Dwarf_Die *type) {
  return dwarf_hasattr(type, DW_AT_data_location);
}

// Of a variable of this type; 0 if it is no constant.
static inline uint64_t entry_size(Dwarf_Die *type) {
  Dwarf_Word size = DESCRIPTOR_HEAD;
  Dwarf_Die dimension;
  if (!entry_is_descriptor(type)) return dwarf_aggregate_size(type, &size) ? 0 : size;
  EACH_CHILD(dimension, type) size += DESCRIPTOR_DIMENSION;
  return size;
}

#endif
