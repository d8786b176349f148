#include "explorers/lead/leading.h"

#include <math.h>

#include "explorers/lead/heritage.h"
#include "model/briefing.h"
#include "search/cycles.h"

// A search is saved so often, or after so many times what that took. At a limit, its explorers have some seconds to
// finish the states that they are at.
static const double SAVING_SECONDS = 300, SAVING_TIMES = 10, GRACE_SECONDS = 10;

static double saving_seconds(const struct lead *lead) {
  return lead->search->expansion.options.scatters ? 0.001 : SAVING_SECONDS;
}

static bool is_ready(struct lead *lead) {
  return roster_is_ready(&lead->roster);
}

static bool is_saving_due(const struct lead *lead) {
  const struct watch *watch = lead->lab->watch;
  return lead->team->frontiers.on_saved && (watch->due || watch_seconds(watch) >= lead->saving_due);
}

static bool is_quiet_or_due(struct lead *lead) {
  if (is_saving_due(lead)) return true;
  if (lead->team->evens_out) roster_even_out(&lead->roster);
  roster_balance(&lead->roster);
  return roster_is_quiet(&lead->roster);
}

static bool save(struct lead *lead) {
  struct watch *watch = lead->lab->watch;
  double start = watch_seconds(watch);
  lead_command_all(lead, COMMAND_PAUSE, true);
  if (!lead_await_quiet(lead)) return false;
  watch->grace = INFINITY;
  bool goes_on = heritage_save(lead) && !watch->due;
  watch_end_grace(watch);
  watch->grace = GRACE_SECONDS;
  lead->saving_due = watch_seconds(watch) + fmax(saving_seconds(lead), SAVING_TIMES * (watch_seconds(watch) - start));
  lead_command_all(lead, COMMAND_PAUSE, false);
  return goes_on;
}

// Says false if the stint must stop.
static bool expand_pending(struct lead *lead) {
  for (;;) {
    roster_doubt(&lead->roster);
    if (!lead_await(lead, is_quiet_or_due)) return false;
    if (lead->roster.was_quiet) return true;
    if (!save(lead)) return false;
  }
}

static void command_holder(struct lead *lead, uint32_t node, enum command command) {
  struct holder holder = lead->whole.holders.items[node];
  if (holder.explorer == NOBODY)
    heritage_revive(lead, node, command, 0);
  else
    pack_word(post_command(lead->post, holder.explorer, command), holder.state);
}

static void expand_fully(void *lead, uint32_t node) {
  command_holder(lead, node, COMMAND_EXPAND);
}

static void report_livelock(void *lead, uint32_t node) {
  command_holder(lead, node, COMMAND_LIVELOCK);
}

static bool must_stop(void *lead) {
  return lead_must_stop(lead);
}

static void offer_open_work(struct lead *lead) {
  struct bytes open_work = lead->team->frontiers.open_work;
  if (!open_work.size) return;
  struct packer *packer = post_command(lead->post, LEAD, COMMAND_GUIDE);
  pack_word(packer, 0);
  pack_bytes(packer, open_work);
}

static bool start(struct lead *lead, struct unpacker *frontier) {
  if (!lead_await(lead, is_ready)) return false;
  if (frontier) return heritage_share_out(lead, frontier);
  offer_open_work(lead);
  for (uint32_t to = 0; to < lead->roster.count; to++)
    pack_word(post_command(lead->post, to, COMMAND_START), to == LEAD);
  return true;
}

// Says whether it has come to the end. If other layouts of nodes follow, a checkpoint keeps that.
static bool explore(struct lead *lead) {
  struct cycle_actions actions = {expand_fully, report_livelock, must_stop, lead};
  do {
    if (!expand_pending(lead) || !lead_gather(lead, false)) return false;
    assert(graph_is_closed(&lead->whole.graph));
  } while (cycles_examine(&lead->search->components, &lead->whole.graph, actions));
  if (!lead_await_quiet(lead)) return false;
  lead->lab->watch->grace = INFINITY;
  bool has_sequel = bounds_have(&lead->lab->findings->bounds, BOUND_NODES) ||
                    bounds_have(&lead->lab->ranks->decoder.bounds, BOUND_NODES);
  bool saves = lead->team->frontiers.on_saved && (has_sequel || lead->lab->watch->due);
  return (!saves || heritage_save(lead)) && !lead->lab->watch->due;
}

static void finish(struct lead *lead) {
  struct expansion *expansion = &lead->search->expansion;
  struct graph first_part = expansion->graph;
  expansion->graph = lead->whole.graph;
  lead->whole.graph = first_part;
  expansion->choices_by_site.count = 0;
  array_each(choices, &lead->whole.choices) array_push(&expansion->choices_by_site, *choices);
  assert(lead->search->divided.states == graph_states(&expansion->graph));
  search_finish(lead->search);
}

// A stint with the briefing of the one before would end as that did.
static void brief(struct lead *lead, struct name *last) {
  lead->obstacle = briefing_obstacle(lead->lab->first);
  for (uint32_t to = 0; to < lead->roster.count; to++) {
    struct packer *packer = post_command(lead->post, to, COMMAND_BRIEFING);
    assistant_brief(&lead->search->expansion, lead->lab->ranks, packer);
    if (to != LEAD) continue;
    struct name name = name_of_bytes(packer->out.items, packer->out.count * sizeof(uint32_t));
    if (name_equals(name, *last)) lead->obstacle = "the explorers have asked to start again, but learnt nothing";
    *last = name;
  }
}

// An explorer mostly finds what isn't there because of twins that another is about to part.
static void clear_up_doubt(struct lead *lead) {
  lead->bears_doubt = true;
  lead_command_all(lead, COMMAND_PAUSE, true);
  if (lead_await_quiet(lead)) lead->obstacle = "what an explorer has found did not recur in the lead";
}

// Returns an obstacle, or NULL. The frontier may be NULL.
static const char *run_stint(struct lead *lead, struct unpacker *frontier, struct name *briefing) {
  struct watch *watch = lead->lab->watch;
  if (frontier) heritage_take_knowledge(lead, frontier);
  brief(lead, briefing);
  bool has_started = start(lead, frontier);
  watch->awaits_frontier = false;
  if (lead->team->frontiers.on_saved) watch->grace = GRACE_SECONDS;
  lead->saving_due = watch_seconds(watch) + saving_seconds(lead);
  if (has_started && explore(lead)) finish(lead);
  if (lead->judging.has_doubt) clear_up_doubt(lead);
  watch_end_grace(watch);
  lead->team->frontiers.was_dropped |= lead->has_misfit;
  if (lead->has_misfit || !has_started) *briefing = (struct name){0};
  return lead->obstacle;
}

const char *leading_search(struct team *team, const struct lab *lab, struct search *search) {
  struct expansion *expansion = &search->expansion;
  struct unpacker frontier = {.store = lab->ranks->store};
  bool resumes = frontiers_find(&team->frontiers, lab->first, &frontier);
  struct name briefing = {0};
  const char *obstacle = NULL;
  search->has_paused = false;
  search->is_divided = true;
  team->own.hunting.given = expansion->strategy;
  expansion->strategy->clear(expansion->strategy);
  for (; !obstacle && !search->finished && !cursor_interrupted(expansion->cursor); resumes = false) {
    struct lead lead;
    briefing_make_judge(lab->first, true);
    lead_init(&lead, team, lab, search);
    obstacle = run_stint(&lead, resumes ? &frontier : NULL, &briefing);
    lead_free(&lead);
    search->restarts++;
  }
  unpacker_free(&frontier);
  expansion->explained = expansion->findings->all.count;
  team_dismiss(team);
  if (!obstacle || cursor_interrupted(expansion->cursor)) return NULL;
  search->is_divided = false;
  briefing_make_judge(lab->first, false);
  return obstacle;
}
