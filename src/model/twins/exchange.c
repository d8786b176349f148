#include "model/twins/exchange.h"

#include "model/twins/comparing.h"
#include "ranks/shipping.h"

enum item { ITEM_END, ITEM_WANT, ITEM_WANT_ALL, ITEM_TWIN, ITEM_STEP, ITEM_VARIATION, ITEM_UNION };
enum { LOCAL_HASH_BYTES = 16 };

struct exchange {
  const struct cursor *cursor;
  struct ranks *ranks;
  struct twins *twins;
  struct tables *tables;
  enum { WANTS_SOME, NEWLY_WANTS_ALL, WANTS_ALL } appetite; // of any explorer
  words newly_wanted;                                       // families
  size_t next_edge;                                         // those before it that are still to be sent are overdue
  words overdue;
  struct tuples sides; // of the variations that were exchanged, and the steps that lead elsewhere in another explorer
};

struct exchange *exchange_new(const struct cursor *cursor) {
  struct exchange *exchange = alloc_zeroed(1, sizeof *exchange);
  struct twins *twins = cursor->model->twins;
  *exchange = (struct exchange){cursor, cursor->model->ranks, twins, .tables = &twins->tables};
  tuples_init(&exchange->sides, 4);
  twins->is_divided = true;
  if (cursor->model->serves) exchange_want_all(exchange); // a variant concerns a rank that may have no twin
  return exchange;
}

void exchange_free(struct exchange *exchange) {
  free(exchange->overdue.items);
  free(exchange->newly_wanted.items);
  tuples_free(&exchange->sides);
  free(exchange);
}

// Says whether that is new.
static bool note_wanted(struct exchange *exchange, uint32_t id) {
  struct family *family = &exchange->tables->families.items[id];
  if (family->is_wanted || exchange->appetite != WANTS_SOME) return false;
  for (uint32_t edge = family->first_edge; edge != END; edge = exchange->tables->edges.items[edge].next)
    array_push(&exchange->overdue, edge);
  return family->is_wanted = true;
}

void exchange_want(struct exchange *exchange, uint32_t family) {
  if (note_wanted(exchange, family)) array_push(&exchange->newly_wanted, family);
}

void exchange_want_all(struct exchange *exchange) {
  if (exchange->appetite != WANTS_SOME) return;
  exchange->appetite = NEWLY_WANTS_ALL;
  exchange->next_edge = 0;
}

// NULL if none is to be sent.
static struct edge *next_edge(struct exchange *exchange) {
  const struct tables *tables = exchange->tables;
  for (words *overdue = &exchange->overdue; overdue->count; overdue->count--) {
    struct edge *edge = &tables->edges.items[overdue->items[overdue->count - 1]];
    if (!edge->is_exchanged) return edge;
  }
  for (; exchange->next_edge < tables->edges.count; exchange->next_edge++) {
    struct edge *edge = &tables->edges.items[exchange->next_edge];
    if (!edge->is_exchanged && (exchange->appetite != WANTS_SOME || tables->families.items[edge->from].is_wanted))
      return edge;
  }
  return NULL;
}

// Once the search has to start again, an edge may be wrong, and so may one that a limit has cut short.
static bool is_void(const struct exchange *exchange) {
  return exchange->twins->needs_restart || exchange->cursor->watch->reason;
}

bool exchange_has_news(struct exchange *exchange) {
  return !is_void(exchange) && (exchange->appetite == NEWLY_WANTS_ALL || exchange->newly_wanted.count ||
                                exchange->twins->unsent.count || next_edge(exchange));
}

// What an explorer can't work out without the state in which the family was found.
struct pedigree {
  uint32_t rank, depth;
  struct history history;
  uint32_t has_look, look[2];
};

void exchange_pack_family(const struct exchange *exchange, struct packer *packer, uint32_t id) {
  if (pack_reference(packer, PACKED_FAMILY, id)) return;
  const struct family *family = &exchange->tables->families.items[id];
  struct pedigree pedigree = {(uint32_t)families_rank(exchange->tables, id), family->depth, family->history,
                              .has_look = family->look != 0};
  if (family->look)
    memcpy(pedigree.look, tuples_get(&exchange->tables->looks, family->look - 1) + 2, sizeof pedigree.look);
  pack_plain(packer, pedigree);
  shipping_pack_local(exchange->ranks, packer, family->local);
  packer_note(packer, PACKED_FAMILY, id);
}

static const uint32_t *hash_of(const struct exchange *exchange, uint32_t family) {
  return ranks_local_hash(exchange->ranks, exchange->tables->families.items[family].local);
}

// Of two families that explorers have found with one look at the same time, all prefer the same from now on.
static void take_look(struct exchange *exchange, uint32_t id, const struct pedigree *pedigree) {
  struct tables *tables = exchange->tables;
  struct family *family = &tables->families.items[id];
  uint32_t key[] = {pedigree->rank, ranks_call(exchange->ranks, family->local), pedigree->look[0], pedigree->look[1]};
  uint32_t look = tuples_add(&tables->looks, key);
  if (look == tables->by_look.count) array_push(&tables->by_look, id);
  if (memcmp(hash_of(exchange, id), hash_of(exchange, tables->by_look.items[look]), LOCAL_HASH_BYTES) < 0)
    tables->by_look.items[look] = id;
  family->look = look + 1;
  if (family->stands_as == END) family->stands_as = id;
}

uint32_t exchange_unpack_family(struct exchange *exchange, struct unpacker *unpacker) {
  uint32_t id;
  if (unpack_reference(unpacker, &id)) return id;
  struct pedigree pedigree;
  unpack_plain(unpacker, pedigree);
  uint32_t local = shipping_unpack_local(exchange->ranks, unpacker);
  id = families_add(exchange->tables, (int)pedigree.rank, local, pedigree.depth, pedigree.history);
  if (pedigree.has_look) take_look(exchange, id, &pedigree);
  return unpacker_note(unpacker, id);
}

static void pack_twin(struct exchange *exchange, struct packer *packer, const struct twin *twin) {
  exchange_want(exchange, twin->family);
  pack_word(packer, ITEM_TWIN);
  exchange_pack_family(exchange, packer, twin->family);
  shipping_pack_local(exchange->ranks, packer, twin->local);
}

// Its sender watches it, so nobody else needs to.
static void unpack_twin(struct exchange *exchange, struct unpacker *unpacker) {
  struct tables *tables = exchange->tables;
  uint32_t family = exchange_unpack_family(exchange, unpacker),
           local = shipping_unpack_local(exchange->ranks, unpacker);
  uint32_t id = families_pair(tables, family, local);
  tables->families.items[family].twin_count += !tables->twins.items[id].counts;
  tables->twins.items[id].counts = true;
}

static struct step_request request_of(const struct exchange *exchange, const struct edge *edge) {
  return state_request(exchange->cursor, families_rank(exchange->tables, edge->from),
                       exchange->tables->families.items[edge->from].local, edge->reply & UNION ? 0 : edge->reply);
}

// Variations beget variations, so explorers would never stop sending them if they didn't notice the same one.
static bool is_new_side(struct exchange *exchange, const struct edge *edge) {
  size_t count = exchange->sides.count;
  return tuples_add(&exchange->sides, (uint32_t[]){edge->from, edge->to, edge->reply, edge->effects}) == count;
}

static enum item item_of(const struct edge *edge) {
  return edge->is_step ? ITEM_STEP : edge->reply & UNION ? ITEM_UNION : ITEM_VARIATION;
}

static void pack_edge(struct exchange *exchange, struct packer *packer, const struct edge *edge) {
  enum item item = item_of(edge);
  pack_word(packer, item);
  exchange_pack_family(exchange, packer, edge->from);
  exchange_pack_family(exchange, packer, edge->to);
  if (item == ITEM_UNION) return;
  shipping_pack_reply(exchange->ranks, packer, edge->reply);
  shipping_pack_effects(exchange->ranks, packer, edge->effects);
  shipping_pack_step(exchange->ranks, packer, request_of(exchange, edge));
}

// Adds its key to the steps, unless it is nothing new. A step that leads elsewhere here becomes an edge beside that.
static bool admit(struct exchange *exchange, struct edge *edge, enum item item) {
  struct tables *tables = exchange->tables;
  struct step_request request = request_of(exchange, edge);
  if (item != ITEM_VARIATION) {
    uint32_t id = tuples_add(&tables->steps, (uint32_t[]){(uint32_t)request.rank, request.local, edge->reply});
    edge->is_step = item == ITEM_STEP && id == tables->edges.count;
    if (id == tables->edges.count || tables->edges.items[id].to == edge->to) return id == tables->edges.count;
  }
  if (edge->is_foreign && !is_new_side(exchange, edge)) return false;
  tuples_add(&tables->steps, (uint32_t[]){END, END, (uint32_t)tables->edges.count});
  return true;
}

static void note_rival(struct tables *tables, struct step_request request, uint32_t id) {
  uint32_t step = tuples_find(&tables->steps, (uint32_t[]){(uint32_t)request.rank, request.local, request.reply});
  if (step == NO_TUPLE || step == id) return;
  tables->edges.items[id].rival = tables->edges.items[step].rival;
  tables->edges.items[step].rival = id + 1;
}

bool exchange_detour(struct exchange *exchange, uint32_t detour) {
  bool has_fitted = !exchange->twins->detour;
  exchange->twins->detour = detour;
  exchange->twins->diversions.count = 0;
  return has_fitted;
}

static void unpack_edge(struct exchange *exchange, struct unpacker *unpacker, enum item item, bool is_foreign) {
  struct edge edge = {
      .from = exchange_unpack_family(exchange, unpacker), .is_foreign = is_foreign, .is_exchanged = is_foreign};
  edge.to = exchange_unpack_family(exchange, unpacker);
  edge.reply = item == ITEM_UNION ? UNION | edge.to : shipping_unpack_reply(exchange->ranks, unpacker);
  if (item != ITEM_UNION) {
    edge.effects = shipping_unpack_effects(exchange->ranks, unpacker);
    shipping_unpack_step(exchange->ranks, unpacker);
  }
  if (is_void(exchange) || !admit(exchange, &edge, item)) return;
  uint32_t id = families_connect(exchange->tables, edge);
  struct step_request request = request_of(exchange, &edge);
  if (item != ITEM_UNION) note_rival(exchange->tables, request, id);
  struct twin itself = {exchange->tables->families.items[edge.to].local, .family = edge.to};
  comparing_part(exchange->twins, comparing_settle(exchange->cursor, request, id, itself));
  if (exchange->cursor->model->serves && item != ITEM_UNION)
    variants_note_reply(&exchange->tables->variants, exchange->cursor,
                        (struct variation){request.rank, id, .reply = edge.reply});
  comparing_variations(exchange->cursor);
}

void exchange_pack(struct exchange *exchange, struct packer *packer) {
  assert(!is_void(exchange));
  array_each(twin, &exchange->twins->unsent) pack_twin(exchange, packer, &exchange->tables->twins.items[*twin]);
  array_each(family, &exchange->newly_wanted) {
    pack_word(packer, ITEM_WANT);
    exchange_pack_family(exchange, packer, *family);
  }
  if (exchange->appetite == NEWLY_WANTS_ALL) {
    pack_word(packer, ITEM_WANT_ALL);
    exchange->appetite = WANTS_ALL;
  }
  exchange->twins->unsent.count = exchange->newly_wanted.count = 0;
  for (struct edge *edge; (edge = next_edge(exchange)); edge->is_exchanged = true)
    if (item_of(edge) != ITEM_VARIATION || is_new_side(exchange, edge)) pack_edge(exchange, packer, edge);
  pack_word(packer, ITEM_END);
}

void exchange_unpack(struct exchange *exchange, struct unpacker *unpacker) {
  for (;;) {
    enum item item = unpack_word(unpacker);
    switch (item) {
    case ITEM_END: return;
    case ITEM_WANT: note_wanted(exchange, exchange_unpack_family(exchange, unpacker)); break;
    case ITEM_WANT_ALL:
      exchange_want_all(exchange);
      exchange->appetite = WANTS_ALL;
      break;
    case ITEM_TWIN: unpack_twin(exchange, unpacker); break;
    case ITEM_STEP:
    case ITEM_VARIATION:
    case ITEM_UNION: unpack_edge(exchange, unpacker, item, true); break;
    }
  }
}

void exchange_pack_own_edges(struct exchange *exchange, struct packer *packer) {
  assert(!is_void(exchange));
  array_each(edge, &exchange->tables->edges) {
    if (!edge->is_foreign) pack_edge(exchange, packer, edge);
  }
  pack_word(packer, ITEM_END);
}

void exchange_unpack_own_edges(struct exchange *exchange, struct unpacker *unpacker) {
  for (enum item item; (item = unpack_word(unpacker)) != ITEM_END;) unpack_edge(exchange, unpacker, item, false);
}
