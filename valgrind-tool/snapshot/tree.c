#include "snapshot/tree.h"

#define MOST_NODES (1UL << 28)

enum { BRANCH_BITS = 4, BRANCHES = 1 << BRANCH_BITS, MOST_HEIGHT = 32 / BRANCH_BITS };

// The children of a node at height 0 are pages.
struct node {
  size_t references;
  void *children[BRANCHES];
};

static struct node *unused, *freed;
static size_t count, capacity;

void tree_init(void) {
  capacity = base_capacity(MOST_NODES, sizeof *unused, SHARE_NODES);
  unused = base_reserve(0, capacity * sizeof *unused);
}

static struct node *new_node(void) {
  if (++count == capacity)
    base_fail("the snapshots' trees take more than %lu MB%s", tree_memory() >> 20, space_advice(channel->space_limit));
  struct node *node = freed ? freed : unused++;
  ASSERT(!node->references);
  freed = node->children[0];
  bytes_fill(node->children, 0, sizeof node->children);
  node->references = 1;
  return node;
}

static void free_node(struct node *node) {
  node->children[0] = freed;
  freed = node;
  count--;
}

static void release(struct node *node, unsigned height) {
  ASSERT(node->references);
  if (--node->references) return;
  for (int i = 0; i < BRANCHES; i++) __builtin_prefetch(node->children[i]);
  for (int i = 0; !height && i < BRANCHES; i++)
    if (node->children[i]) pages_expect_release(node->children[i]);
  for (int i = 0; i < BRANCHES; i++) {
    if (!node->children[i]) continue;
    if (height)
      release(node->children[i], height - 1);
    else
      pages_release(node->children[i]);
  }
  free_node(node);
}

// The node itself, or a copy if others share it.
static struct node *own(struct node *node, unsigned height) {
  if (node && node->references == 1) return node;
  struct node *copy = new_node();
  if (!node) return copy;
  ASSERT(node->references > 1);
  node->references--;
  for (int i = 0; i < BRANCHES; i++) {
    void *child = copy->children[i] = node->children[i];
    if (child) ++*(height ? &((struct node *)child)->references : &((struct page *)child)->references);
  }
  return copy;
}

static void grow(struct tree *tree) {
  ASSERT(tree->height < MOST_HEIGHT);
  struct node *root = new_node();
  root->children[0] = tree->root;
  *tree = (struct tree){root, tree->height + 1};
}

struct page *tree_get(const struct tree *tree, size_t index) {
  void *child = index >> BRANCH_BITS * (tree->height + 1) ? NULL : tree->root;
  for (unsigned height = tree->height + 1; child && height--;)
    child = ((struct node *)child)->children[(index >> BRANCH_BITS * height) % BRANCHES];
  return child;
}

void tree_set(struct tree *tree, size_t index, struct page *page) {
  while (index >> BRANCH_BITS * (tree->height + 1)) grow(tree);
  void **place = (void **)&tree->root;
  for (unsigned height = tree->height + 1; height--;) {
    struct node *node = *place = own(*place, height);
    place = &node->children[(index >> BRANCH_BITS * height) % BRANCHES];
  }
  if (*place) pages_release(*place);
  *place = page;
}

void tree_retain(struct tree tree) {
  ASSERT(!tree.root || tree.root->references);
  if (tree.root) tree.root->references++;
}

void tree_release(struct tree tree) {
  if (tree.root) release(tree.root, tree.height);
}

// A ring of references that are yet to be released.
enum { MOST_PARTING = 256, A_PAGE = -1, A_LAST_PAGE = -2 };

static struct parting {
  void *thing;
  int height; // of a node
} partings[MOST_PARTING];

static size_t first_parting, parting_end;

static void release_now(struct parting parting) {
  if (parting.height < 0)
    pages_release(parting.thing);
  else
    release(parting.thing, (unsigned)parting.height);
}

static void release_soon(struct parting parting) {
  if (parting_end - first_parting == MOST_PARTING) {
    release_now(parting);
    return;
  }
  partings[parting_end++ % MOST_PARTING] = parting;
  __builtin_prefetch(parting.thing, 1);
  if (parting.height < 0) return;
  __builtin_prefetch((char *)parting.thing + sizeof(struct node) / 2);
  __builtin_prefetch((char *)parting.thing + sizeof(struct node) - 1);
}

void tree_release_soon(struct tree tree) {
  if (tree.root) release_soon((struct parting){tree.root, (int)tree.height});
}

static void carry_on(struct parting parting) {
  ASSERT(parting.thing);
  struct node *node = parting.height < 0 ? NULL : parting.thing;
  if (parting.height == A_PAGE && pages_expect_release(parting.thing)) {
    release_soon((struct parting){parting.thing, A_LAST_PAGE});
  } else if (!node || node->references > 1) {
    release_now(parting);
  } else {
    for (int i = 0; i < BRANCHES; i++)
      if (node->children[i]) release_soon((struct parting){node->children[i], parting.height - 1});
    node->references = 0;
    free_node(node);
  }
}

void tree_carry_on(void) {
  for (size_t end = parting_end; first_parting < end;) carry_on(partings[first_parting++ % MOST_PARTING]);
}

static void *child_of(const struct node *node, size_t index) {
  return node ? node->children[index] : NULL;
}

static void compare(const struct node *from, const struct node *to, unsigned height, size_t first, tree_visitor *visit,
                    void *context) {
  for (size_t i = 0; i < BRANCHES; i++) {
    void *old = child_of(from, i), *new = child_of(to, i);
    if (old == new) continue;
    if (height)
      compare(old, new, height - 1, (first + i) * BRANCHES, visit, context);
    else
      visit(context, first + i, new);
  }
}

static void level(struct tree *one, struct tree *other) {
  while (one->height < other->height) grow(one);
  while (other->height < one->height) grow(other);
}

void tree_compare(struct tree *from, struct tree *to, tree_visitor *visit, void *context) {
  level(from, to);
  if (from->root != to->root) compare(from->root, to->root, to->height, 0, visit, context);
}

static size_t distance(const struct node *one, const struct node *other, unsigned height, size_t enough) {
  size_t sum = 0;
  for (size_t i = 0; i < BRANCHES && sum <= enough; i++) {
    void *left = child_of(one, i), *right = child_of(other, i);
    if (left != right) sum += height ? distance(left, right, height - 1, enough - sum) : 1;
  }
  return sum;
}

bool tree_differs_by(struct tree *one, struct tree *other, size_t pages) {
  level(one, other);
  return distance(one->root, other->root, one->height, pages) > pages;
}

size_t tree_memory(void) {
  return count * sizeof(struct node);
}
