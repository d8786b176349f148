// Writes what the ranks have made or changed into a real folder.
#ifndef AISLINN_FILES_EXPORT_H
#define AISLINN_FILES_EXPORT_H

#include <jansson.h>

#include "files/overlay.h"

// Paths within the working folder keep their place, and others lie under "outside". Nothing is overwritten. Returns
// the number of `files`, and the first `failure` if there was one.
json_t *export_changes(struct overlay *overlay, int folder);

#endif
