#include "explorers/states/claims.h"

#define IS_GRANTED (1U << 31)

enum { NAME_WORDS = sizeof(struct name) / sizeof(uint32_t), PREFETCHED = 8, DENIALS = 1 << 13 };

struct claim {
  struct name name;
  uint32_t edge, from, depth;
  struct arrival arrival;
};

enum { CLAIM_WORDS = sizeof(struct claim) / sizeof(uint32_t) };

void claims_init(struct claims *claims, struct post *post, struct expansion *expansion) {
  *claims = (struct claims){post, expansion, exchange_new(expansion->cursor), naming_new(expansion->model),
                            .dockets = alloc_zeroed(post->links->count, sizeof *claims->dockets)};
  claims->denials = alloc_zeroed(DENIALS, sizeof *claims->denials);
  tuples_init(&claims->names, NAME_WORDS);
  array_push(&claims->numbers, ROOT);
  claims->first_number = ROOT + 1;
}

void claims_free(struct claims *claims) {
  for (uint32_t i = 0; i < claims->post->links->count; i++) {
    free(claims->dockets[i].unsent.items);
    free(claims->dockets[i].waiting.items);
  }
  free(claims->dockets);
  free(claims->denials);
  exchange_free(claims->exchange);
  naming_free(claims->naming);
  tuples_free(&claims->names);
  free(claims->inherited.items);
  free(claims->numbers.items);
}

static void point(struct graph *graph, uint32_t edge, uint32_t number) {
  graph->edges.items[edge] = EDGE_IS_NUMBERED | number << 1 | edge_is_refusable(graph, edge);
}

static bool is_of(const struct denial *denial, struct name name) {
  return denial->number != ROOT && name_equals(denial->name, name);
}

void claims_make(struct claims *claims, uint32_t from, const struct arrival *arrival) {
  struct expansion *expansion = claims->expansion;
  size_t width = expansion->graph.states.width;
  struct name name = naming_state(claims->naming, expansion->state);
  struct claim claim = {name, (uint32_t)expansion->graph.edges.count - 1, from, expansion->depth + 1, *arrival};
  const struct denial *denial = &claims->denials[name.low % DENIALS];
  if (is_of(denial, name)) {
    point(&expansion->graph, claim.edge, denial->number);
    return;
  }
  struct docket *docket = &claims->dockets[claims_registrar(name, claims->post->links->count)];
  array_push(&docket->unsent, name);
  array_reserve(&docket->waiting, docket->waiting.count + CLAIM_WORDS + width);
  memcpy(docket->waiting.items + docket->waiting.count, &claim, sizeof claim);
  memcpy(docket->waiting.items + docket->waiting.count + CLAIM_WORDS, expansion->state, width * sizeof(uint32_t));
  docket->waiting.count += CLAIM_WORDS + width;
  claims->open++;
}

void claims_send(struct claims *claims) {
  for (uint32_t to = 0; to < claims->post->links->count; to++) {
    name_list *unsent = &claims->dockets[to].unsent;
    if (!unsent->count) continue;
    pack_bytes(post_to_peer(claims->post, to, PEER_CLAIMS),
               (struct bytes){unsent->items, unsent->count * sizeof *unsent->items});
    unsent->count = 0;
  }
}

void claims_register(struct claims *claims, uint32_t from, struct unpacker *letter) {
  const struct links *links = claims->post->links;
  struct word_list names = unpack_words(letter);
  size_t count = names.count / NAME_WORDS;
  struct packer *answer = post_to_peer(claims->post, from, PEER_GRANTS);
  pack_word(answer, (uint32_t)count);
  for (size_t i = 0; i < count; i++) {
    if (i + PREFETCHED < count) tuples_prefetch(&claims->names, names.items + (i + PREFETCHED) * NAME_WORDS);
    size_t known = claims->names.count;
    uint64_t place = tuples_add(&claims->names, names.items + i * NAME_WORDS);
    uint64_t number = place < claims->inherited.count
                          ? claims->inherited.items[place]
                          : claims->first_number + (place - claims->inherited.count) * links->count + links->own;
    if (number >= ID_LIMIT) graph_stop_as_full(claims->expansion->watch);
    pack_word(answer, number < ID_LIMIT ? (uint32_t)number | (place == known ? IS_GRANTED : 0) : ROOT);
  }
}

uint32_t claims_add_state(struct claims *claims, uint32_t from, const struct arrival *arrival, uint32_t number) {
  array_push(&claims->numbers, number);
  uint32_t state = expansion_add_state(claims->expansion, from, arrival);
  assert(state + 1 == claims->numbers.count);
  return state;
}

void claims_hold(struct claims *claims, struct pending pending) {
  struct node *node = &claims->expansion->graph.nodes.items[pending.state];
  assert(!(node->flags & NODE_HELD));
  node->flags |= NODE_HELD;
  claims->held++;
  claims->expansion->strategy->add(claims->expansion->strategy, pending);
}

void claims_inherit(struct claims *claims, struct unpacker *letter) {
  assert(!claims->names.count);
  claims->first_number = unpack_word(letter);
  for (uint32_t number; (number = unpack_word(letter)) != ROOT;) {
    tuples_add(&claims->names, unpack_words(letter).items);
    array_push(&claims->inherited, number);
  }
  assert(claims->names.count == claims->inherited.count);
}

static void take_answer(struct claims *claims, const uint32_t *waiting, uint32_t answer) {
  struct expansion *expansion = claims->expansion;
  struct claim claim;
  memcpy(&claim, waiting, sizeof claim);
  uint32_t number = answer & ~IS_GRANTED;
  point(&expansion->graph, claim.edge, number);
  claims->open--;
  if (!(answer & IS_GRANTED)) {
    struct denial *denial = &claims->denials[claim.name.low % DENIALS];
    claims->denied += !is_of(denial, claim.name);
    *denial = (struct denial){claim.name, number};
    return;
  }
  claims->granted++;
  memcpy(expansion->state, waiting + CLAIM_WORDS, expansion->graph.states.width * sizeof(uint32_t));
  uint32_t state = claims_add_state(claims, claim.from, &claim.arrival, number);
  claims_hold(claims, (struct pending){state, claim.depth});
}

void claims_take_answers(struct claims *claims, uint32_t registrar, struct unpacker *letter) {
  struct docket *docket = &claims->dockets[registrar];
  size_t size = CLAIM_WORDS + claims->expansion->graph.states.width;
  for (uint32_t left = unpack_word(letter); left; left--, docket->first += size) {
    assert(docket->first + size <= docket->waiting.count);
    take_answer(claims, docket->waiting.items + docket->first, unpack_word(letter));
  }
  size_t rest = docket->waiting.count - docket->first;
  if (rest > docket->first) return;
  memmove(docket->waiting.items, docket->waiting.items + docket->first, rest * sizeof(uint32_t));
  docket->waiting.count = rest;
  docket->first = 0;
}
