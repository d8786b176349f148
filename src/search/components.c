#include "search/components.h"

// While a state is on the stack, its entry in `of` is its place there plus 1, with this bit.
#define ON_STACK (1U << 31)
#define UNSEEN UINT32_MAX

struct visit {
  uint32_t state, edge, end;
  uint32_t low; // the lowest entry that it reaches on the stack
};

struct walk {
  const struct graph *graph;
  struct components *found;
  ARRAY(struct visit) visits;
  words stack;
};

static void enter(struct walk *walk, uint32_t state) {
  const struct node *node = &walk->graph->nodes.items[state];
  array_push(&walk->stack, state);
  uint32_t entry = walk->found->of.items[state] = ON_STACK | (uint32_t)walk->stack.count;
  array_push(&walk->visits, {state, node->first_edge, node->first_edge + node->edge_count, entry});
}

static void leave(struct walk *walk) {
  struct components *found = walk->found;
  struct visit visit = walk->visits.items[--walk->visits.count];
  if (visit.low != found->of.items[visit.state]) {
    struct visit *parent = &walk->visits.items[walk->visits.count - 1];
    if (visit.low < parent->low) parent->low = visit.low;
    return;
  }
  while (walk->stack.count >= (visit.low & ~ON_STACK)) {
    uint32_t member = walk->stack.items[--walk->stack.count];
    found->of.items[member] = (uint32_t)found->ends.count;
    array_push(&found->states, member);
  }
  array_push(&found->ends, (uint32_t)found->states.count);
}

static void walk_from(struct walk *walk, uint32_t start, bool refusing) {
  for (enter(walk, start); walk->visits.count;) {
    struct visit *visit = &walk->visits.items[walk->visits.count - 1];
    if (visit->edge == visit->end) {
      leave(walk);
      continue;
    }
    uint32_t edge = visit->edge++, target = edge_target(walk->graph, edge), entry = walk->found->of.items[target];
    if (refusing && edge_is_refusable(walk->graph, edge)) continue;
    if (entry == UNSEEN) {
      enter(walk, target);
    } else if (entry & ON_STACK) {
      walk->found->has_cycle = true;
      if (entry < visit->low) visit->low = entry;
    }
  }
}

void components_find(struct components *components, const struct graph *graph, bool refusing) {
  size_t count = graph->nodes.count;
  array_extend(&components->of, count);
  memset(components->of.items, 0xff, count * sizeof(uint32_t));
  components->states.count = components->ends.count = 0;
  components->has_cycle = false;
  struct walk walk = {.graph = graph, .found = components};
  for (uint32_t state = 0; state < count; state++)
    if (components->of.items[state] == UNSEEN) walk_from(&walk, state, refusing);
  free(walk.visits.items);
  free(walk.stack.items);
}

void components_free(struct components *components) {
  free(components->of.items);
  free(components->states.items);
  free(components->ends.items);
}
