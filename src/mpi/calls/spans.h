// Sets of spans of memory, which may overlap. Each is a treap whose priorities are hashes, so its shape depends on its
// members alone, and not on the order in which they came.
#ifndef AISLINN_MPI_SPANS_H
#define AISLINN_MPI_SPANS_H

#include <stdbool.h>
#include <stdint.h>

// Its user embeds it, and sets the first three members.
struct span {
  uintptr_t first, end;  // not empty
  uint64_t number;       // unlike that of any other span with the same `first`
  uintptr_t highest_end; // in its subtree
  struct span *children[2];
};

void spans_insert(struct span **root, struct span *span);
void spans_remove(struct span **root, const struct span *span);

typedef bool span_filter(const struct span *span, const void *context);

// The lowest that overlaps the bytes and that the filter accepts, or NULL. The filter may be NULL.
struct span *spans_find(struct span *root, uintptr_t first, uintptr_t end, span_filter *accepts, const void *context);

#endif
