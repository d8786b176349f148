// A persistent array of pages. Versions share their nodes, so comparing two costs only as much as they differ.
#ifndef AISLINN_TOOL_TREE_H
#define AISLINN_TOOL_TREE_H

#include "snapshot/pages.h"

// A zeroed one holds NULL everywhere.
struct tree {
  struct node *root;
  unsigned height;
};

void tree_init(void);

struct page *tree_get(const struct tree *tree, size_t index);

// Takes over the caller's reference to the page, which may be NULL.
void tree_set(struct tree *tree, size_t index, struct page *page);

void tree_retain(struct tree tree);
void tree_release(struct tree tree);

// Releases one level with each tree_carry_on, and meanwhile has the processor fetch the next.
void tree_release_soon(struct tree tree);
void tree_carry_on(void);

// Calls `visit` with each index at which they differ, and the page of `to`.
typedef void tree_visitor(void *context, size_t index, struct page *page);
void tree_compare(struct tree *from, struct tree *to, tree_visitor *visit, void *context);

// Whether they differ in more than so many pages, which is all that it looks at.
bool tree_differs_by(struct tree *one, struct tree *other, size_t pages);

size_t tree_memory(void);

#endif
