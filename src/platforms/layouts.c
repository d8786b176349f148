#include "platforms/layouts.h"

#include "findings/rules_json.h"
#include "findings/wording.h"
#include "search/strategies/depth_first.h"

struct layouts layouts_list(int size, uint64_t fixed) {
  if (fixed) return (struct layouts){size, {fixed}, .count = 1};
  return (struct layouts){size, {0, 1, 2}, .count = size < MOST_LAYOUTS ? (size_t)size : MOST_LAYOUTS};
}

// The caller frees it.
static char *describe(const struct layouts *layouts) {
  int nodes = (int)layouts_present(layouts), size = layouts->size;
  if (!nodes || nodes == size) return alloc_format("one rank on each node");
  if (nodes == 1) return alloc_format("all ranks on one node");
  if (nodes == 2) return alloc_format("two nodes, of %d ranks and %d", size - size / 2, size / 2);
  return alloc_format("the ranks on %d nodes", nodes);
}

// Whether the last thing that the rank has done with others was to find out about its node.
static bool has_just_split(const struct findings *findings, const struct finding *error) {
  for (size_t i = error->trace.events.count; i--;) {
    const struct event *event = &error->trace.events.items[i];
    if (event->kind != EVENT_CALL || event->rank != error->locations.items[0].rank) continue;
    const char *function = wording_function(findings->store, event->site, "");
    if (strcmp(function, "MPI_Abort") != 0 && strcmp(function, "MPI_Comm_free") != 0)
      return !strcmp(function, "MPI_Comm_split_type");
  }
  return false;
}

// The error by which the program shows that it can't run on the layout, or NULL.
static struct finding *find_refusal(const struct findings *findings) {
  array_each(each, &findings->all) {
    struct finding *error = *each;
    if (!error->is_error || error->ignored || !error->locations.count) continue;
    bool gives_up =
        error->kind == FINDING_MPI_ABORT || error->kind == FINDING_EXIT_CODE || error->kind == FINDING_ERROR_STOP;
    return error->kind == FINDING_NOT_SHARED || (gives_up && has_just_split(findings, error)) ? error : NULL;
  }
  return NULL;
}

bool layouts_pass_over(struct layouts *layouts, const struct findings *findings) {
  const struct finding *refusal = find_refusal(findings);
  if (!refusal || layouts->present + 1 == layouts->count) return false;
  layouts->refusals[layouts->present++] = (struct location){NO_RANK, .stack = refusal->locations.items[0].stack};
  return true;
}

static void note_unfit(const struct layouts *layouts, const struct lab *lab, uint32_t stack) {
  char *layout = describe(layouts);
  findings_bound(lab->findings, BOUND_LAYOUT, (struct location){NO_RANK, .stack = stack}, layout);
  free(layout);
}

static void say_layout(const struct layouts *layouts, struct finding *finding) {
  if (!finding->message) return;
  char *layout = describe(layouts);
  lab_add_sentence(finding, alloc_format("This happens with %s.", layout));
  free(layout);
}

static void adopt(const struct layouts *layouts, const struct lab *lab, struct run *run) {
  for (uint32_t i = 0; i < run->findings.all.count; i++) {
    struct finding *finding =
        run->findings.all.items[i]->ignored ? NULL : findings_adopt(lab->findings, &run->findings, i);
    if (!finding) continue;
    say_layout(layouts, finding);
    finding->platform = json_pack("{s[s]so}", "differences", "nodes", "rules", rules_to_json(model_rules(run->model)));
  }
  array_each(bound, &run->findings.bounds.all) findings_take_bound(lab->findings, *bound);
}

static void give_up(const struct layouts *layouts, const struct lab *lab, const struct run *run) {
  const struct findings *own = &run->findings;
  char *layout = describe(layouts);
  findings_undecided(lab->findings,
                     alloc_format("with %s, %s", layout, own->undecided ? own->undecided : lab->watch->reason),
                     own->undecided_at.count ? own->undecided_at.items[0] : (struct location){.rank = NO_RANK});
  free(layout);
}

static void search_layout(const struct layouts *layouts, const struct lab *lab, const struct search *first,
                          struct searcher searcher) {
  struct rules rules = lab_first_rules(lab);
  rules.nodes = layouts_present(layouts);
  rules.still_clock = false; // nothing would confirm its errors
  struct run run;
  run_open(&run, lab, rules);
  struct search search;
  struct search_options options = first->expansion.options;
  options.order = ORDER_DEPTH;
  search_init(&search, options, run.model, &run.findings, lab->watch, depth_first_new());
  searcher.run(searcher.context, &(struct lab){run.model, lab->ranks, lab->watch, &run.findings}, &search);
  const struct finding *refusal = find_refusal(&run.findings);
  if (refusal) {
    note_unfit(layouts, lab, refusal->locations.items[0].stack);
  } else {
    if (run.findings.undecided || (!search.finished && lab->watch->reason)) give_up(layouts, lab, &run);
    adopt(layouts, lab, &run);
    array_push(&lab->findings->bounds.layouts, describe(layouts));
  }
  search_free(&search);
  run_close(&run);
}

// A program that gives up on every layout has an error after all. One that only needs another has none.
static void judge_first(struct layouts *layouts, const struct lab *lab) {
  size_t first = layouts->present;
  for (layouts->present = 0; layouts->present < first; layouts->present++)
    note_unfit(layouts, lab, layouts->refusals[layouts->present].stack);
  struct finding *refusal = find_refusal(lab->findings);
  if (refusal && refusal->kind == FINDING_NOT_SHARED) {
    array_each(finding, &lab->findings->all)(*finding)->ignored = true;
    findings_undecided(lab->findings,
                       alloc_format("the program needs ranks to share a node that do on no layout that was tried: "
                                    "choose one with --nodes"),
                       refusal->locations.items[0]);
  }
  array_each(finding, &lab->findings->all) {
    if ((*finding)->is_error || layouts_present(layouts)) say_layout(layouts, *finding);
  }
}

void layouts_search_others(struct layouts *layouts, const struct lab *lab, const struct search *first, bool all,
                           struct searcher searcher) {
  if (!bounds_have(&lab->findings->bounds, BOUND_NODES)) return;
  judge_first(layouts, lab);
  array_push(&lab->findings->bounds.layouts, describe(layouts));
  bool stops = !first->finished || lab->findings->undecided;
  while (all && !stops && ++layouts->present < layouts->count) {
    search_layout(layouts, lab, first, searcher);
    stops = lab_must_stop(lab);
  }
  if (stops || (all && layouts->count > 1)) bounds_lift(&lab->findings->bounds, BOUND_NODES);
}
