#include "search/search.h"

#include "search/cycles.h"
#include "search/planning.h"

void search_init(struct search *search, struct search_options options, struct model *model, struct findings *findings,
                 struct watch *watch, struct strategy *strategy) {
  *search = (struct search){0};
  expansion_init(&search->expansion, options, model, findings, watch, strategy);
}

void search_free(struct search *search) {
  search->expansion.strategy->free(search->expansion.strategy);
  expansion_free(&search->expansion);
  components_free(&search->components);
}

static void expand_fully(void *expansion, uint32_t state) {
  planning_expand_fully(expansion, state);
}

static void report_livelock(void *expansion, uint32_t state) {
  expansion_report_livelock(expansion, state);
}

static bool must_stop(void *expansion) {
  return expansion_must_stop(expansion);
}

// A long run without choices stores states too, but has nothing to merge or to divide.
static bool has_reached(const struct expansion *expansion, uint64_t states) {
  enum { STATES_PER_BRANCHING = 8 };
  return states && graph_states(&expansion->graph) >= states && expansion->branchings >= states / STATES_PER_BRANCHING;
}

enum halt { HALT_ENDED, HALT_PAUSED, HALT_STOPPED };

static enum halt expand_pending(struct expansion *expansion, uint64_t pause_at) {
  while (!expansion_must_stop(expansion) && !watch_glance(expansion->watch)) {
    if (has_reached(expansion, expansion->options.twins_from) && !model_twinning(expansion->model).has_begun) {
      model_begin_twins(expansion->model);
      break;
    }
    if (has_reached(expansion, pause_at) || (pause_at && expansion->walked >= pause_at)) return HALT_PAUSED;
    if (!expansion->strategy->advance(expansion->strategy, expansion)) return HALT_ENDED;
    expansion->watch->advances += !expansion->watch->has_stopped;
  }
  return HALT_STOPPED;
}

static enum halt explore(struct search *search, uint64_t pause_at) {
  struct expansion *expansion = &search->expansion;
  struct cycle_actions actions = {expand_fully, report_livelock, must_stop, expansion};
  if (!search->has_paused) expansion_start(expansion);
  search->has_paused = false;
  enum halt halt;
  while ((halt = expand_pending(expansion, pause_at)) == HALT_ENDED)
    if (!cycles_examine(&search->components, &expansion->graph, actions))
      return expansion_must_stop(expansion) ? HALT_STOPPED : HALT_ENDED;
  return halt;
}

void search_run_until(struct search *search, uint64_t states) {
  struct expansion *expansion = &search->expansion;
  enum halt halt;
  while ((halt = explore(search, states)) == HALT_STOPPED) {
    if (cursor_interrupted(expansion->cursor)) return;
    assert(model_has_learnt(expansion->model));
    model_adopt(expansion->model);
    search->restarts++;
  }
  search->has_paused = halt == HALT_PAUSED;
  if (!search->has_paused) search_finish(search);
}

void search_finish(struct search *search) {
  assert(graph_is_closed(&search->expansion.graph) && !expansion_must_stop(&search->expansion));
  search->finished = true;
}

struct extent search_extent(const struct search *search) {
  const struct expansion *expansion = &search->expansion;
  if (search->is_divided) return search->divided;
  return (struct extent){graph_states(&expansion->graph), expansion->graph.edges.count, cursor_calls(expansion->cursor),
                         expansion->depth, expansion->deepest};
}
