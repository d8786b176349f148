#include "explorers/states/guide.h"

#include "explorers/states/open_work.h"
#include "search/planning.h"

// A way has led to a state, which gets into the graph when its claim is granted.
struct waypoint {
  uint32_t way, words, depth;
};

struct guide {
  struct strategy strategy;
  struct claims *claims;
  struct strategy *other;
  ARRAY(struct pending) withheld; // from the other
  bool has_arrived;

  // Until then.
  struct open_work work;
  struct tuples words; // of the waypoints' states
  ARRAY(struct waypoint) waypoints;
  size_t next;
  struct plan plan;
  words branch_ways;   // by branch of the plan
  ARRAY(bool) is_open; // by state
};

static void note_waypoint(struct guide *guide, uint32_t way, const uint32_t *state, uint32_t depth) {
  if (way != NO_WAY) array_push(&guide->waypoints, {way, tuples_add(&guide->words, state), depth});
}

static void add(struct strategy *strategy, struct pending pending) {
  struct guide *guide = (struct guide *)strategy;
  if (guide->has_arrived) {
    guide->other->add(guide->other, pending);
    return;
  }
  if (!guide->waypoints.count)
    note_waypoint(guide, 0, graph_state(&guide->claims->expansion->graph, pending.state), pending.depth);
  array_push(&guide->withheld, pending);
}

static void note_end(void *context, size_t branch, const uint32_t *state) {
  struct guide *guide = context;
  note_waypoint(guide, guide->branch_ways.items[branch], state, guide->plan.from.depth + 1);
}

static void expand(struct guide *guide, struct expansion *expansion, uint32_t way, struct pending from) {
  if (!planning_choose(expansion, &guide->plan, from)) {
    note_waypoint(guide, way, expansion->state, from.depth + 1);
    return;
  }
  guide->branch_ways.count = 0;
  array_each(branch, &guide->plan.branches) {
    array_push(&guide->branch_ways, open_work_next(&guide->work, way, expansion->cursor, &branch->transition));
  }
  expansion_follow_and_tell(expansion, &guide->plan, note_end, guide);
}

// False if it must wait for a claim's answer.
static bool pass_waypoint(struct guide *guide, struct expansion *expansion) {
  struct waypoint waypoint = guide->waypoints.items[guide->next];
  uint32_t state = tuples_find(&expansion->graph.states, tuples_get(&guide->words, waypoint.words));
  if (state == NO_TUPLE && guide->claims->open) return false;
  guide->next++;
  if (state == NO_TUPLE || expansion->graph.nodes.items[state].flags & NODE_EXPANDED) return true;
  array_extend(&guide->is_open, (size_t)state + 1);
  guide->is_open.items[state] = true;
  if (guide->work.goes_on.items[waypoint.way])
    expand(guide, expansion, waypoint.way, (struct pending){state, waypoint.depth});
  return true;
}

static void hand_over(struct guide *guide, const struct graph *graph, bool only_open) {
  size_t kept = 0;
  array_extend(&guide->is_open, graph->nodes.count);
  array_each(pending, &guide->withheld) {
    if (graph->nodes.items[pending->state].flags & NODE_EXPANDED) continue;
    if (only_open && !guide->is_open.items[pending->state])
      guide->withheld.items[kept++] = *pending;
    else
      guide->other->add(guide->other, *pending);
  }
  guide->withheld.count = kept;
}

static bool advance(struct strategy *strategy, struct expansion *expansion) {
  struct guide *guide = (struct guide *)strategy;
  if (guide->next < guide->waypoints.count) return pass_waypoint(guide, expansion);
  if (guide->has_arrived && guide->other->advance(guide->other, expansion)) return true;
  if (guide->claims->open || !guide->withheld.count) return false;
  hand_over(guide, &expansion->graph, !guide->has_arrived);
  guide->has_arrived = true;
  return true;
}

static size_t count(const struct strategy *strategy) {
  const struct strategy *other = ((const struct guide *)strategy)->other;
  return other->count(other);
}

static struct pending give_away(struct strategy *strategy) {
  struct strategy *other = ((struct guide *)strategy)->other;
  return other->give_away(other);
}

static void clear(struct strategy *strategy) {
  struct guide *guide = (struct guide *)strategy;
  assert(!guide->waypoints.count);
  guide->other->clear(guide->other);
}

static void release(struct strategy *strategy) {
  struct guide *guide = (struct guide *)strategy;
  open_work_free(&guide->work);
  tuples_free(&guide->words);
  free(guide->withheld.items);
  free(guide->waypoints.items);
  free(guide->plan.branches.items);
  free(guide->branch_ways.items);
  free(guide->is_open.items);
  free(guide);
}

struct strategy *guide_strategy(struct claims *claims, struct strategy *other, struct bytes lines) {
  struct guide *guide = alloc_zeroed(1, sizeof *guide);
  *guide = (struct guide){{add, advance, count, give_away, clear, release}, claims, .other = other};
  open_work_read(&guide->work, claims->expansion->model, lines);
  tuples_init(&guide->words, claims->expansion->graph.states.width);
  return &guide->strategy;
}
