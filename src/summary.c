#include "summary.h"

#include "debuginfo/modules.h"
#include "findings/report.h"
#include "findings/rules_json.h"
#include "findings/wording.h"
#include "search/outputs.h"
#include "search/runs.h"
#include "support/invariant.h"
#include "support/text_json.h"
#include "tactics/apart.h"

enum { MOST_CHOICE_SITES = 5, MOST_MESSAGE_SIZES = 100 };

struct choice_site {
  uint32_t site;
  uint64_t choices;
};

static int compare_choices(const void *left, const void *right) {
  const struct choice_site *first = left, *second = right;
  if (first->choices != second->choices) return first->choices < second->choices ? 1 : -1;
  return (first->site > second->site) - (first->site < second->site);
}

// Sites with one stack count together, whatever their arguments.
static json_t *choice_sites_json(const struct search *search, struct report *report) {
  const struct store *store = search->expansion.findings->store;
  struct tuples stacks;
  tuples_init(&stacks, 1);
  ARRAY(struct choice_site) sites = {0};
  for (uint32_t site = 1; site < search->expansion.choices_by_site.count; site++) {
    if (!search->expansion.choices_by_site.items[site]) continue;
    uint32_t index = tuples_add(&stacks, &(uint32_t){site_stack(store, site)});
    if (index == sites.count) array_push(&sites, {site, 0});
    assert(index < sites.count);
    sites.items[index].choices += search->expansion.choices_by_site.items[site];
  }
  if (sites.count) qsort(sites.items, sites.count, sizeof *sites.items, compare_choices);
  json_t *list = json_array();
  for (size_t i = 0; i < sites.count && i < MOST_CHOICE_SITES; i++) {
    struct location location = {.rank = NO_RANK, .stack = site_stack(store, sites.items[i].site)};
    json_array_append_new(list, json_pack("{soss?sI}", "location", report_location(report, location), "function",
                                          wording_function(store, sites.items[i].site, NULL), "choices",
                                          (json_int_t)sites.items[i].choices));
  }
  tuples_free(&stacks);
  free(sites.items);
  return list;
}

static json_t *tried_json(const struct bounds *bounds) {
  json_t *contraries = json_array(), *layouts = json_array();
  array_each(text, &bounds->contraries) json_array_append_new(contraries, json_string(*text));
  array_each(text, &bounds->layouts) json_array_append_new(layouts, json_string(*text));
  return json_pack("{soso}", "contraries", contraries, "layouts", layouts);
}

static json_t *bounds_json(const struct bounds *bounds, struct report *report, uint32_t max_polls) {
  json_t *all = json_array();
  for (enum bound_kind kind = 0; kind < BOUND_KINDS; kind++) {
    if (kind == BOUND_UNLISTED ? !report->unlisted : !bounds_have(bounds, kind)) continue;
    if (kind == BOUND_DEBUG_INFO && bounds_have(bounds, BOUND_PYTHON)) continue; // which includes it
    json_t *entry = report_bound(report, bounds, kind);
    if (kind == BOUND_POLLING) json_object_set_new(entry, "value", json_integer(max_polls));
    if (kind == BOUND_UNLISTED) json_object_set_new(entry, "value", json_integer((json_int_t)report->unlisted));
    json_array_append_new(all, entry);
  }
  json_t *of_libraries = report_library_bounds(report);
  json_array_extend(all, of_libraries);
  json_decref(of_libraries);
  return all;
}

static json_t *message_sizes_json(const struct store *store) {
  words sizes = {0};
  for (uint32_t i = 0; i < store->message_sizes.count; i++) array_push(&sizes, *tuples_get(&store->message_sizes, i));
  words_sort(&sizes);
  json_t *list = json_array();
  for (size_t i = 0; i < sizes.count && i < MOST_MESSAGE_SIZES; i++)
    json_array_append_new(list, json_integer(sizes.items[i]));
  free(sizes.items);
  return list;
}

static json_t *stats_json(const struct search *search, const struct ranks *ranks, double boot_seconds) {
  struct extent extent = search_extent(search);
  const struct {
    const char *name;
    uint64_t value;
  } counts[] = {{"states", extent.states},       {"transitions", extent.transitions},
                {"steps_run", ranks->steps_run}, {"steps_cached", ranks->steps_cached},
                {"depth", extent.deepest},       {"mpi_calls", extent.calls},
                {"restarts", search->restarts}};
  json_t *stats = json_pack("{sososf}", "schedules", runs_count(search), "message_sizes",
                            message_sizes_json(ranks->store), "init_seconds", boot_seconds);
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
    json_object_set_new(stats, counts[i].name, json_integer((json_int_t)counts[i].value));
  return stats;
}

struct first_search summary_note(const struct search *search, const struct ranks *ranks, double boot_seconds) {
  return (struct first_search){stats_json(search, ranks, boot_seconds),
                               search->finished ? NULL : search->expansion.watch->reason};
}

static json_t *with_cost(json_t *stats, struct watch *watch) {
  watch_measure_memory(watch);
  json_object_set_new(stats, "peak_memory", json_integer((json_int_t)watch->peak_memory));
  json_object_set_new(stats, "seconds", json_real(watch_seconds(watch)));
  return stats;
}

// For the command line, which takes them out of the report again.
static json_t *loaded_files(const struct modules *modules) {
  json_t *paths = json_array();
  for (size_t i = 0; modules_at(modules, i); i++)
    json_array_append_new(paths, string_json(modules_at(modules, i)->path));
  return paths;
}

json_t *summary_report(const struct search *search, struct ranks *ranks, const struct model_options *model,
                       const size_t samples[STREAMS], struct first_search first) {
  const char *stopped = first.stopped;
  locations where = {0};
  if (stopped) cursor_locate_ranks(search->expansion.cursor, &where);
  ranks_refresh_places(ranks);
  runs_classify_leaks(search);
  struct report report;
  report_init(&report, search->expansion.findings, search->finished, stopped, &where);
  free(where.items);
  json_t *document = report.document;
  bool has_lines = places_has_debug_info(ranks->places) || ranks->pool.launch->is_python;
  json_object_set_new(document, "program", json_pack("{sb}", "debug_info", has_lines));
  json_object_set_new(document, "loaded", loaded_files(places_modules(ranks->places)));
  json_object_set_new(document, "rules", rules_to_json(model_rules(search->expansion.model)));
  json_object_set_new(document, "bounds", bounds_json(&search->expansion.findings->bounds, &report, model->max_polls));
  json_object_set_new(document, "tried", tried_json(&search->expansion.findings->bounds));
  json_object_set_new(document, "outputs", outputs_report(search, model->size, samples));
  json_object_set_new(document, "choice_sites", choice_sites_json(search, &report));
  if (stopped) json_object_set_new(document, "kept_apart", apart_report(search, ranks, &report));
  if (ranks->pool.launch->profile) json_object_set_new(document, "profile", runs_profile(search, model->size));
  json_object_set_new(document, "stats", with_cost(first.stats, search->expansion.watch));
  return report_finish(&report);
}
