#include "model/twins/comparing.h"

enum {
  MOST_TWINS = 2048,      // of one state
  MOST_VARIATIONS = 1024, // of one edge
  ANNOUNCED = 8,          // comparisons
  MOST_LAPS = 12,         // a state that is new each time round a loop counts something
};

void comparing_ask_for_more(struct twins *twins, uint32_t place) {
  if (*families_likeness(twins, place) == LIKE_NEVER) return;
  ++*families_likeness(twins, place);
  twins->escalations++;
}

static void enlist(struct tables *tables, uint32_t id, struct twin twin) {
  struct family *family = &tables->families.items[twin.family];
  twin.next = family->first_twin;
  twin.counts = true;
  tables->twins.items[family->first_twin = id] = twin;
  family->twin_count++;
}

void comparing_trust(struct twins *twins, struct twin twin) {
  uint32_t id = families_pair(&twins->tables, twin.family, twin.local);
  if (twins->tables.twins.items[id].counts) return;
  enlist(&twins->tables, id, twin);
  array_push(&twins->unsent, id);
}

// False if the family has no room for it.
static bool add_twin(struct twins *twins, struct twin twin) {
  struct tables *tables = &twins->tables;
  struct family *family = &tables->families.items[twin.family];
  if (twin.local == family->local) return true;
  uint32_t id = families_pair(tables, twin.family, twin.local);
  if (tables->twins.items[id].counts) return true;
  twins->has_overflowed |= family->twin_count >= MOST_TWINS;
  if (family->twin_count >= MOST_TWINS || twin.laps > MOST_LAPS) return false;
  enlist(tables, id, twin);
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
  if (place != families_place(place / 2, true) || !likeness_but_for_data(cursor, step, known)) return false;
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

// Takes the last of the comparisons that are due.
static struct comparison take_due(const struct cursor *cursor, struct step_request request,
                                  struct step_request next[ANNOUNCED]) {
  struct twins *twins = cursor->model->twins;
  size_t count = 0;
  for (size_t i = 1; i <= twins->due.count && i <= ANNOUNCED; i++) {
    struct comparison due = twins->due.items[twins->due.count - i];
    request.local = twins->tables.twins.items[due.twin].local;
    request.reply = twins->tables.edges.items[due.edge].reply;
    if (!(request.reply & UNION)) next[count++] = request;
  }
  if (count) ranks_announce(cursor->model->ranks, next, count);
  return twins->due.items[--twins->due.count];
}

uint32_t comparing_settle(const struct cursor *cursor, struct step_request request, uint32_t edge,
                          struct twin arrival) {
  struct twins *twins = cursor->model->twins;
  const struct tables *tables = &twins->tables;
  twins->due.count = twins->added.count = 0;
  for (uint32_t twin = tables->families.items[tables->edges.items[edge].from].first_twin; twin != END;
       twin = tables->twins.items[twin].next)
    array_push(&twins->due, {twin, edge});
  uint32_t culprit = add_twin(twins, arrival) ? END : arrival.place;
  struct step_request next[ANNOUNCED];
  bool compares = twins->due.count;
  while (twins->due.count && culprit == END) {
    struct comparison comparison = take_due(cursor, request, next);
    if (watch_glance(cursor->watch) || !keeps_step(cursor, request, comparison))
      culprit = tables->twins.items[comparison.twin].place;
  }
  if (compares) ranks_announce(cursor->model->ranks, NULL, 0);
  if (culprit != END) take_back(twins);
  for (size_t i = 0; twins->is_divided && i < twins->added.count; i++)
    array_push(&twins->unsent, twins->added.items[i]);
  return culprit;
}

void comparing_part(struct twins *twins, uint32_t culprit) {
  if (culprit == END) return;
  comparing_ask_for_more(twins, culprit);
  twins->needs_restart = true;
}

// It becomes an edge beside the one that it varies, with the same end. Returns the place to blame, or END.
static uint32_t add_variation(const struct cursor *cursor, struct variation variation) {
  struct tables *tables = &cursor->model->twins->tables;
  struct edge edge = tables->edges.items[variation.edge];
  if (tuples_add(&tables->steps, (uint32_t[]){END, variation.edge, variation.reply}) < tables->edges.count) return END;
  edge.reply = variation.reply;
  edge.rival = 0;
  edge.is_foreign = edge.is_step = edge.is_exchanged = false;
  uint32_t id = families_connect(tables, edge), local = tables->families.items[edge.from].local;
  if (++tables->edges.items[variation.edge].variations > MOST_VARIATIONS) return variation.place;
  variants_note_reply(&tables->variants, cursor, variation);
  struct step_request request = state_request(cursor, variation.rank, local, variation.reply);
  ranks_keep(cursor->model->ranks, local);
  struct step step = ranks_attempt_step(cursor->model->ranks, request);
  if (!has_effects_of(cursor, step, &edge, variation.place)) return variation.place;
  return comparing_settle(cursor, request, id, (struct twin){step.next, edge.to, .place = variation.place});
}

void comparing_variations(const struct cursor *cursor) {
  struct twins *twins = cursor->model->twins;
  struct variants *variants = &twins->tables.variants;
  while (variants->due.count && !twins->needs_restart && !cursor->watch->reason)
    comparing_part(twins, add_variation(cursor, variants->due.items[--variants->due.count]));
}
