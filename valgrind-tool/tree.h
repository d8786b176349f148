// A persistent array of pages. Versions share their nodes, so comparing two costs only as much as they differ.
#ifndef AISLINN_TOOL_TREE_H
#define AISLINN_TOOL_TREE_H

#include "pages.h"

// A zeroed one holds NULL everywhere.
struct tree {
  struct node *root;
  unsigned height;
};

void tree_init(void);

// Takes over the caller's reference to the page, which may be NULL.
void tree_set(struct tree *tree, size_t index, struct page *page);

struct tree tree_share(struct tree tree);
void tree_release(struct tree tree);

// Calls `visit` with each index at which they differ, and the page of `to`.
void tree_compare(struct tree *from, struct tree *to, void (*visit)(size_t index, struct page *page));

size_t tree_memory(void);

#endif
