// What a name means at a place in a Fortran procedure: by its own declarations, its modules' and its host's.
#ifndef AISLINN_DEBUGINFO_SCOPES_H
#define AISLINN_DEBUGINFO_SCOPES_H

#include "debuginfo/locals.h"
#include "debuginfo/phrases.h"

enum { MOST_SCOPES = 32 };

struct scopes {
  const struct module *module;
  Dwarf_Die function;           // which may be an inlined call
  Dwarf_Die items[MOST_SCOPES]; // from the outermost
  size_t count;
};

// Those of the innermost function at a place that is described.
void scopes_read(struct scopes *scopes, const struct layout *layout);

// Finds a variable, a constant or a function. Not so if the name may mean things of several types.
bool scopes_find(const struct scopes *scopes, struct phrase name, Dwarf_Die *entry);

// Whether they use the whole of a module, also through others.
bool scopes_use(const struct scopes *scopes, const char *module);

#endif
