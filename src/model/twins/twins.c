#include "model/twins/twins.h"

#include "model/twins/likeness.h"
#include "model/twins/variants.h"

enum {
  MOST_TWINS = 2048,      // of one state
  MOST_VARIATIONS = 1024, // of one edge
  MOST_LAPS = 12,         // a state that is new each time round a loop counts something
};

#define END UINT32_MAX   // of a list
#define UNION (1U << 31) // with a family, in place of a reply: the edge is no step, and its twins are that family's too

// A local state that the search has come to.
struct family {
  uint32_t local;
  uint32_t stands_as; // itself, or the family in which it is a twin; END while only nos have led to it
  uint32_t first_edge, first_twin, twin_count;
  uint32_t depth; // in steps that could have made twins
  struct history history;
};

struct edge {
  uint32_t reply, effects;
  uint32_t from, to; // families
  uint32_t next;
  uint32_t variations; // how many edges have come of its reply's variants
};

struct twin {
  uint32_t local, family, next;
  uint32_t place; // where it, or what it comes from, was taken for a twin
  uint8_t laps;
  bool only_spins; // in this lap
  bool counts;     // it wasn't taken back
};

struct comparison {
  uint32_t twin, edge;
};

// Each set numbers the entries of the array beside it.
struct tables {
  struct tuples locals; // rank, local state
  ARRAY(struct family) families;
  struct tuples steps; // rank, local state, reply; or for a variation, END, its edge and its reply
  ARRAY(struct edge) edges;
  struct tuples pairs; // family, local state
  ARRAY(struct twin) twins;
  struct tuples looks; // rank, call, likeness_hash
  words by_look;       // families
  struct variants variants;
};

struct twins {
  bool has_begun, needs_restart, has_overflowed, was_cut;
  ARRAY(uint8_t) likeness; // by place
  struct tables tables;

  // While an edge is added.
  ARRAY(struct comparison) due;
  words added; // twins
};

static void init_tables(struct tables *tables) {
  *tables = (struct tables){0};
  tuples_init(&tables->locals, 2);
  tuples_init(&tables->steps, 3);
  tuples_init(&tables->pairs, 2);
  tuples_init(&tables->looks, 4);
  variants_init(&tables->variants);
}

static void free_tables(struct tables *tables) {
  tuples_free(&tables->locals);
  tuples_free(&tables->steps);
  tuples_free(&tables->pairs);
  tuples_free(&tables->looks);
  variants_free(&tables->variants);
  free(tables->families.items);
  free(tables->edges.items);
  free(tables->twins.items);
  free(tables->by_look.items);
}

struct twins *twins_new(void) {
  struct twins *twins = alloc_zeroed(1, sizeof *twins);
  init_tables(&twins->tables);
  return twins;
}

void twins_free(struct twins *twins) {
  free_tables(&twins->tables);
  free(twins->likeness.items);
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

bool twins_need_restart(const struct twins *twins) {
  return twins->needs_restart;
}

void twins_restart(struct twins *twins) {
  free_tables(&twins->tables);
  init_tables(&twins->tables);
  twins->needs_restart = false;
}

bool twins_have_overflowed(const struct twins *twins) {
  return twins->has_overflowed;
}

bool twins_were_cut(const struct twins *twins) {
  return twins->was_cut;
}

// A place is the stack of a call at which twins are guessed, or that of a message whose services unite them.
static uint32_t place_of(uint32_t stack, bool unites) {
  return 2 * stack + unites;
}

static uint8_t *likeness_at(struct twins *twins, uint32_t place) {
  array_extend(&twins->likeness, (size_t)place + 1);
  return &twins->likeness.items[place];
}

static void ask_for_more(struct twins *twins, uint32_t place) {
  if (*likeness_at(twins, place) < LIKE_NEVER) ++*likeness_at(twins, place);
}

static uint32_t family_of(struct tables *tables, int rank, uint32_t local, uint32_t depth, struct history history) {
  uint32_t id = tuples_add(&tables->locals, (uint32_t[]){(uint32_t)rank, local});
  if (id == tables->families.count) array_push(&tables->families, {local, END, END, END, 0, depth, history});
  return id;
}

// False if the family has no room for it.
static bool add_twin(struct twins *twins, struct twin twin) {
  struct tables *tables = &twins->tables;
  struct family *family = &tables->families.items[twin.family];
  if (twin.local == family->local) return true;
  uint32_t id = tuples_add(&tables->pairs, (uint32_t[]){twin.family, twin.local});
  array_extend(&tables->twins, (size_t)id + 1);
  if (tables->twins.items[id].counts) return true;
  twins->has_overflowed |= family->twin_count == MOST_TWINS;
  if (family->twin_count == MOST_TWINS || twin.laps > MOST_LAPS) return false;
  twin.next = family->first_twin;
  twin.counts = true;
  tables->twins.items[family->first_twin = id] = twin;
  family->twin_count++;
  array_push(&twins->added, id);
  for (uint32_t edge = family->first_edge; edge != END; edge = tables->edges.items[edge].next)
    array_push(&twins->due, {id, edge});
  return true;
}

static void take_back(struct twins *twins) {
  while (twins->added.count) {
    struct twin *twin = &twins->tables.twins.items[twins->added.items[--twins->added.count]];
    struct family *family = &twins->tables.families.items[twin->family];
    family->first_twin = twin->next;
    family->twin_count--;
    twin->counts = false;
  }
}

// A spin that counts its tries has endless twins. They are bounded as polls are.
static bool is_cut(const struct cursor *cursor, int rank, struct twin twin) {
  const struct model_options *options = &cursor->model->options;
  if (!options->cuts_spins || !twin.only_spins || twin.laps <= options->max_polls + 1 ||
      tuples_find(&cursor->model->twins->tables.pairs, (uint32_t[]){twin.family, twin.local}) != NO_TUPLE)
    return false;
  cursor->model->twins->was_cut = true;
  findings_bound(cursor->findings, BOUND_POLLING,
                 record_location(cursor, rank, ranks_call(cursor->model->ranks, twin.local), 0, "spins"), NULL);
  return true;
}

// Whether the model would make the same of a twin's step as of the edge, or can be shown to through variants.
static bool has_effects_of(const struct cursor *cursor, struct step step, const struct edge *edge, uint32_t place) {
  struct step known = {.effects = edge->effects};
  if (!step.effects) return false;
  if (likeness_of_effects(cursor, step, known)) return true;
  if (place != place_of(place / 2, true) || !likeness_but_for_data(cursor, step, known)) return false;
  struct word_list own = ranks_effects(cursor->model->ranks, step), seen = ranks_effects(cursor->model->ranks, known);
  for (size_t i = 0; i < own.count; i++)
    if (record_kind(cursor->store, effect_record(own.items[i])) == RECORD_SEND)
      variants_add(&cursor->model->twins->tables.variants, cursor, effect_record(seen.items[i]),
                   effect_record(own.items[i]), place);
  return true;
}

static bool keeps_step(const struct cursor *cursor, struct step_request request, struct comparison comparison) {
  struct twins *twins = cursor->model->twins;
  struct twin twin = twins->tables.twins.items[comparison.twin];
  struct edge edge = twins->tables.edges.items[comparison.edge];
  const struct family *families = twins->tables.families.items;
  if (edge.reply & UNION) {
    twin.family = edge.to;
    return add_twin(twins, twin);
  }
  request.local = twin.local;
  request.reply = edge.reply;
  ranks_keep(cursor->model->ranks, twin.local);
  struct step step = ranks_attempt_step(cursor->model->ranks, request);
  if (!has_effects_of(cursor, step, &edge, twin.place)) return false;
  twin.local = step.next;
  twin.family = edge.to;
  twin.only_spins = twin.only_spins && likeness_is_spin(cursor, step);
  if (twin.local == families[edge.to].local) return true;
  if (edge.to <= edge.from && families[edge.to].depth <= families[edge.from].depth) {
    twin.laps++;
    if (is_cut(cursor, request.rank, twin)) return true;
    twin.only_spins = true;
  }
  return add_twin(twins, twin);
}

// Runs all that a new edge calls for: it on the twins of its start, and all edges on those that come of that, or of
// `arrival`. Returns the place to blame, after taking the new twins back; or END.
static uint32_t settle(const struct cursor *cursor, struct step_request request, uint32_t edge, struct twin arrival) {
  struct twins *twins = cursor->model->twins;
  const struct tables *tables = &twins->tables;
  twins->due.count = twins->added.count = 0;
  for (uint32_t twin = tables->families.items[tables->edges.items[edge].from].first_twin; twin != END;
       twin = tables->twins.items[twin].next)
    array_push(&twins->due, {twin, edge});
  uint32_t culprit = add_twin(twins, arrival) ? END : arrival.place;
  while (twins->due.count && culprit == END) {
    struct comparison comparison = twins->due.items[--twins->due.count];
    if (watch_glance(cursor->watch) || !keeps_step(cursor, request, comparison))
      culprit = tables->twins.items[comparison.twin].place;
  }
  if (culprit != END) take_back(twins);
  return culprit;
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
  if (id == tables->by_look.count) array_push(&tables->by_look, own);
  return tables->by_look.items[id];
}

// Returns the family that stands for the step's end. A guess that fails at once has misled nobody, and needs no
// restart.
static uint32_t connect(const struct cursor *cursor, struct step_request request, uint32_t edge, struct twin arrival) {
  struct twins *twins = cursor->model->twins;
  uint32_t own = twins->tables.edges.items[edge].to;
  bool is_guess = arrival.family != own;
  twins->tables.edges.items[edge].to = arrival.family;
  if (is_guess && settle(cursor, request, edge, arrival) == END) return arrival.family;
  twins->tables.edges.items[edge].to = arrival.family = own;
  uint32_t culprit = settle(cursor, request, edge, arrival);
  if (culprit != END || is_guess) ask_for_more(twins, culprit == END ? arrival.place : culprit);
  twins->needs_restart |= culprit != END;
  return own;
}

// For an edge that isn't a step of the search, and whose key is new.
static uint32_t add_side_edge(struct tables *tables, struct edge edge) {
  uint32_t id = (uint32_t)tables->edges.count;
  edge.next = tables->families.items[edge.from].first_edge;
  tables->families.items[edge.from].first_edge = id;
  array_push(&tables->edges, edge);
  return id;
}

static void part(struct twins *twins, uint32_t culprit) {
  if (culprit == END) return;
  ask_for_more(twins, culprit);
  twins->needs_restart = true;
}

// It becomes an edge beside the one that it varies, with the same end. Returns the place to blame, or END.
static uint32_t add_variation(const struct cursor *cursor, struct variation variation) {
  struct tables *tables = &cursor->model->twins->tables;
  struct edge edge = tables->edges.items[variation.edge];
  if (tuples_add(&tables->steps, (uint32_t[]){END, variation.edge, variation.reply}) < tables->edges.count) return END;
  edge.reply = variation.reply;
  uint32_t id = add_side_edge(tables, edge), local = tables->families.items[edge.from].local;
  if (++tables->edges.items[variation.edge].variations > MOST_VARIATIONS) return variation.place;
  variants_note_reply(&tables->variants, cursor, variation);
  struct step_request request = state_request(cursor, variation.rank, local, variation.reply);
  ranks_keep(cursor->model->ranks, local);
  struct step step = ranks_attempt_step(cursor->model->ranks, request);
  if (!has_effects_of(cursor, step, &edge, variation.place)) return variation.place;
  return settle(cursor, request, id, (struct twin){step.next, edge.to, .place = variation.place});
}

static void settle_variations(const struct cursor *cursor) {
  struct twins *twins = cursor->model->twins;
  struct variants *variants = &twins->tables.variants;
  while (variants->due.count && !twins->needs_restart && !cursor->watch->reason)
    part(twins, add_variation(cursor, variants->due.items[--variants->due.count]));
}

static void add_edge(const struct cursor *cursor, struct step_request request, bool is_present) {
  struct twins *twins = cursor->model->twins;
  struct tables *tables = &twins->tables;
  struct step step = state_step(cursor, request);
  bool applies = is_present && likeness_applies(cursor, request, step);
  uint32_t from = family_of(tables, request.rank, request.local, 0, (struct history){0});
  struct family start = tables->families.items[from];
  struct history history = applies ? likeness_extend(cursor, start.history, request) : start.history;
  uint32_t own = family_of(tables, request.rank, step.next, start.depth + applies, history);
  uint32_t edge = tables->families.items[from].first_edge = (uint32_t)tables->edges.count;
  array_push(&tables->edges, {request.reply, step.effects, from, own, start.first_edge, 0});
  struct twin arrival = {step.next, applies ? tables->families.items[own].stands_as : own, .only_spins = true,
                         .place =
                             place_of(record_stack(cursor->store, ranks_call(cursor->model->ranks, step.next)), false)};
  if (arrival.family == END)
    arrival.family = find_like(cursor, request.rank, step, own, *likeness_at(twins, arrival.place));
  uint32_t to = connect(cursor, request, edge, arrival);
  if (applies) tables->families.items[own].stands_as = to;
  if (!cursor->model->serves) return;
  variants_note_reply(&tables->variants, cursor, (struct variation){request.rank, edge, .reply = request.reply});
  settle_variations(cursor);
}

struct step twins_step(const struct cursor *cursor, struct step_request request, bool is_present) {
  struct tables *tables = &cursor->model->twins->tables;
  if (!cursor->model->twins->has_begun) return state_step(cursor, request);
  uint32_t id = tuples_add(&tables->steps, (uint32_t[]){(uint32_t)request.rank, request.local, request.reply});
  if (id == tables->edges.count)
    add_edge(cursor, request, is_present);
  else if (cursor->model->options.self_check)
    state_step(cursor, request);
  else
    ranks_count_cached(cursor->model->ranks);
  const struct edge *edge = &tables->edges.items[id];
  return (struct step){tables->families.items[edge->to].local, edge->effects};
}

void twins_unite(const struct cursor *cursor, int rank, uint32_t local, uint32_t other, uint32_t stack) {
  struct twins *twins = cursor->model->twins;
  struct tables *tables = &twins->tables;
  assert(twins->has_begun && ranks_call(cursor->model->ranks, local) == ranks_call(cursor->model->ranks, other));
  uint32_t to = family_of(tables, rank, local, 0, (struct history){0});
  uint32_t from = family_of(tables, rank, other, 0, (struct history){0});
  if (from == to || tuples_add(&tables->steps, (uint32_t[]){(uint32_t)rank, other, UNION | to}) < tables->edges.count)
    return;
  uint32_t edge = add_side_edge(tables, (struct edge){UNION | to, .from = from, .to = to});
  part(twins, settle(cursor, state_request(cursor, rank, other, 0), edge,
                     (struct twin){other, to, .place = place_of(stack, true)}));
  settle_variations(cursor);
}

void twins_vary(const struct cursor *cursor, uint32_t send, uint32_t other, uint32_t stack) {
  variants_add(&cursor->model->twins->tables.variants, cursor, send, other, place_of(stack, true));
  settle_variations(cursor);
}

bool twins_may_unite(struct twins *twins, uint32_t stack) {
  return !*likeness_at(twins, place_of(stack, true));
}

void twins_never_unite(struct twins *twins, uint32_t stack) {
  part(twins, place_of(stack, true));
}
