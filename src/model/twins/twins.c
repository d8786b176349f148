#include "model/twins/twins.h"

#include "model/twins/comparing.h"

struct twins *twins_new(void) {
  struct twins *twins = alloc_zeroed(1, sizeof *twins);
  families_init(&twins->tables);
  return twins;
}

void twins_free(struct twins *twins) {
  families_free(&twins->tables);
  free(twins->likeness.items);
  free(twins->diversions.items);
  free(twins->inherited.items);
  free(twins->inherited_variants.items);
  free(twins->unsent.items);
  free(twins->due.items);
  free(twins->added.items);
  free(twins);
}

void twins_begin(struct twins *twins) {
  twins->has_begun = twins->needs_restart = true;
}

bool twins_have_begun(const struct twins *twins) {
  return twins->has_begun;
}

void twins_rest(struct twins *twins, bool rests) {
  twins->rests = rests;
}

bool twins_are_resting(const struct twins *twins) {
  return twins->rests;
}

bool twins_need_restart(const struct twins *twins) {
  return twins->needs_restart;
}

void twins_restart(struct twins *twins) {
  families_free(&twins->tables);
  families_init(&twins->tables);
  twins->needs_restart = false;
}

bool twins_have_overflowed(const struct twins *twins) {
  return twins->has_overflowed;
}

bool twins_were_cut(const struct twins *twins) {
  return twins->was_cut;
}

// The first family that has looked like this one.
static uint32_t find_like(const struct cursor *cursor, int rank, struct step step, uint32_t own,
                          enum likeness likeness) {
  struct tables *tables = &cursor->model->twins->tables;
  if (likeness == LIKE_NEVER) return own;
  uint64_t hash = likeness_hash(cursor, rank, step, likeness, tables->families.items[own].history);
  uint32_t look[] = {(uint32_t)rank, ranks_call(cursor->model->ranks, step.next), (uint32_t)hash,
                     (uint32_t)(hash >> 32)};
  uint32_t id = tuples_add(&tables->looks, look);
  if (id == tables->by_look.count) {
    array_push(&tables->by_look, own);
    tables->families.items[own].look = id + 1;
  }
  return tables->by_look.items[id];
}

// Returns the family that stands for the step's end. A guess that fails at once has misled nobody, and needs no
// restart.
static uint32_t connect(const struct cursor *cursor, struct step_request request, uint32_t edge, struct twin arrival) {
  struct twins *twins = cursor->model->twins;
  uint32_t own = twins->tables.edges.items[edge].to;
  bool is_guess = arrival.family != own;
  twins->tables.edges.items[edge].to = arrival.family;
  if (is_guess && comparing_settle(cursor, request, edge, arrival) == END) return arrival.family;
  twins->tables.edges.items[edge].to = arrival.family = own;
  uint32_t culprit = comparing_settle(cursor, request, edge, arrival);
  if (culprit == END && is_guess) comparing_ask_for_more(twins, arrival.place);
  comparing_part(twins, culprit);
  return own;
}

static void add_edge(const struct cursor *cursor, struct step_request request, bool is_present) {
  struct twins *twins = cursor->model->twins;
  struct tables *tables = &twins->tables;
  struct step step = state_step(cursor, request);
  bool applies = is_present && likeness_applies(cursor, request, step);
  uint32_t from = families_add(tables, request.rank, request.local, 0, (struct history){0});
  struct family start = tables->families.items[from];
  struct history history = applies ? likeness_extend(cursor, start.history, request) : start.history;
  uint32_t own = families_add(tables, request.rank, step.next, start.depth + applies, history);
  uint32_t edge = families_connect(tables, (struct edge){request.reply, step.effects, from, own, .is_step = true});
  struct twin arrival = {
      step.next, applies ? tables->families.items[own].stands_as : own, .only_spins = true,
      .place = families_place(record_stack(cursor->store, ranks_call(cursor->model->ranks, step.next)), false)};
  if (arrival.family == END)
    arrival.family = find_like(cursor, request.rank, step, own, *families_likeness(twins, arrival.place));
  uint32_t to = connect(cursor, request, edge, arrival);
  if (applies) tables->families.items[own].stands_as = to;
  if (!cursor->model->serves) return;
  variants_note_reply(&tables->variants, cursor, (struct variation){request.rank, edge, .reply = request.reply});
  comparing_variations(cursor);
}

// The detour has a digit for each step that has rivals.
static uint32_t choose_rival(struct twins *twins, uint32_t step) {
  const struct edge *edges = twins->tables.edges.items;
  array_each(known, &twins->diversions) {
    if (known->step == step) return known->rival;
  }
  uint32_t count = 1, rival = step;
  for (uint32_t at = step; edges[at].rival; at = edges[at].rival - 1) count++;
  for (uint32_t digit = twins->detour % count; digit; digit--) rival = edges[rival].rival - 1;
  twins->detour /= count;
  if (count > 1) array_push(&twins->diversions, {step, rival});
  return rival;
}

struct step twins_step(const struct cursor *cursor, struct step_request request, bool is_present) {
  struct tables *tables = &cursor->model->twins->tables;
  if (!cursor->model->twins->has_begun || cursor->model->twins->rests) return state_step(cursor, request);
  uint32_t id = tuples_add(&tables->steps, (uint32_t[]){(uint32_t)request.rank, request.local, request.reply});
  if (id == tables->edges.count)
    add_edge(cursor, request, is_present);
  else if (cursor->model->options.self_check)
    state_step(cursor, request);
  else
    ranks_count_cached(cursor->model->ranks);
  if (cursor->model->twins->detour || cursor->model->twins->diversions.count)
    id = choose_rival(cursor->model->twins, id);
  const struct edge *edge = &tables->edges.items[id];
  return (struct step){tables->families.items[edge->to].local, edge->effects};
}

void twins_unite(const struct cursor *cursor, int rank, uint32_t local, uint32_t other, uint32_t stack) {
  struct twins *twins = cursor->model->twins;
  struct tables *tables = &twins->tables;
  assert(twins->has_begun && ranks_call(cursor->model->ranks, local) == ranks_call(cursor->model->ranks, other));
  uint32_t to = families_add(tables, rank, local, 0, (struct history){0});
  uint32_t from = families_add(tables, rank, other, 0, (struct history){0});
  if (from == to || tuples_add(&tables->steps, (uint32_t[]){(uint32_t)rank, other, UNION | to}) < tables->edges.count)
    return;
  uint32_t edge = families_connect(tables, (struct edge){UNION | to, .from = from, .to = to});
  comparing_part(twins, comparing_settle(cursor, state_request(cursor, rank, other, 0), edge,
                                         (struct twin){other, to, .place = families_place(stack, true)}));
  comparing_variations(cursor);
}

void twins_vary(const struct cursor *cursor, uint32_t send, uint32_t other, uint32_t stack) {
  variants_add(&cursor->model->twins->tables.variants, cursor, send, other, families_place(stack, true));
  comparing_variations(cursor);
}

bool twins_may_unite(struct twins *twins, uint32_t stack) {
  return !*families_likeness(twins, families_place(stack, true));
}

void twins_never_unite(struct twins *twins, uint32_t stack) {
  comparing_part(twins, families_place(stack, true));
}
