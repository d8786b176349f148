// The names (support/name.h) of what the overlay numbers, called hashes here, where a name is a place in the tree.
#ifndef AISLINN_FILES_HASHES_H
#define AISLINN_FILES_HASHES_H

#include "files/overlay.h"

struct name hashes_of_name(const struct overlay *overlay, uint32_t name);
struct name hashes_of_node(const struct overlay *overlay, uint32_t node);
struct name hashes_of_changes(const struct overlay *overlay, uint32_t changes);

// What a rank knows it by (aliases.h). That of NO_NODE is 0.
uint32_t hashes_name_alias(struct overlay *overlay, uint32_t name);
uint32_t hashes_node_alias(struct overlay *overlay, uint32_t node);

// The node of an alias that a rank was given.
uint32_t hashes_aliased_node(const struct overlay *overlay, uint32_t alias);

#endif
