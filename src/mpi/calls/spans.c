#include "mpi/calls/spans.h"

#include <stddef.h>

#include "support/invariant.h"

static uint64_t priority(const struct span *span) {
  const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
  uint64_t mixed = (span->first + span->number * mixer) * mixer;
  return (mixed ^ mixed >> 32) * mixer;
}

// The side of the node on which the span belongs.
static int side_of(const struct span *span, const struct span *node) {
  return span->first != node->first ? span->first > node->first : span->number > node->number;
}

static struct span *updated(struct span *node) {
  node->highest_end = node->end;
  for (int side = 0; side < 2; side++) {
    const struct span *child = node->children[side];
    if (child && child->highest_end > node->highest_end) node->highest_end = child->highest_end;
  }
  return node;
}

static void lift_child(struct span **link, int side) {
  struct span *node = *link, *child = node->children[side];
  node->children[side] = child->children[!side];
  child->children[!side] = updated(node);
  *link = child;
}

void spans_insert(struct span **root, struct span *span) {
  assert(span->first < span->end);
  if (*root) {
    int side = side_of(span, *root);
    spans_insert(&(*root)->children[side], span);
    if (priority((*root)->children[side]) > priority(*root)) lift_child(root, side);
  } else {
    span->children[0] = span->children[1] = NULL;
    *root = span;
  }
  updated(*root);
}

void spans_remove(struct span **root, const struct span *span) {
  assert(*root);
  if (*root == span) {
    struct span *const *children = span->children;
    if (!children[0] || !children[1]) {
      *root = children[!children[0]];
      return;
    }
    lift_child(root, priority(children[1]) > priority(children[0]));
  }
  spans_remove(&(*root)->children[side_of(span, *root)], span);
  updated(*root);
}

struct span *spans_find(struct span *root, uintptr_t first, uintptr_t end, span_filter *accepts, const void *context) {
  if (!root || root->highest_end <= first) return NULL;
  struct span *found = spans_find(root->children[0], first, end, accepts, context);
  if (found || root->first >= end) return found;
  if (root->end > first && (!accepts || accepts(root, context))) return root;
  return spans_find(root->children[1], first, end, accepts, context);
}
