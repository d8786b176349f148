#include "explorers/states/jobs.h"

enum { MOST_DETOURS = 256 };

// How a state was first reached.
struct way {
  struct name name;
  uint32_t number, choice, rounds, flags;
};

static void pack_known_state(struct packer *packer, enum packed kind, uint32_t state) {
  pack_word(packer, state != ROOT);
  bool is_known = state == ROOT || pack_reference(packer, kind, state);
  assert(is_known);
}

static uint32_t unpack_known_state(struct unpacker *letter) {
  uint32_t state = ROOT;
  bool is_known = !unpack_word(letter) || unpack_reference(letter, &state);
  assert(is_known);
  return state;
}

void jobs_pack_way(const struct atlas *atlas, struct packer *packer, uint32_t state) {
  const struct node *nodes = atlas->graph->nodes.items;
  words path = {0};
  for (uint32_t at = state; at != ROOT && !packer_has_sent(packer, atlas->kind, at); at = nodes[at].parent)
    array_push(&path, at);
  pack_word(packer, (uint32_t)path.count);
  while (path.count) {
    uint32_t at = path.items[--path.count];
    struct way way = {atlas->name(atlas->context, at), atlas->numbers ? atlas->numbers->items[at] : at,
                      nodes[at].choice, nodes[at].rounds,
                      nodes[at].flags & (NODE_CHECKPOINT | NODE_ASSUMED | NODE_SERVED)};
    pack_known_state(packer, atlas->kind, nodes[at].parent);
    pack_plain(packer, way);
    packer_note(packer, atlas->kind, at);
  }
  pack_known_state(packer, atlas->kind, state);
  free(path.items);
}

static bool arrives(struct claims *claims, uint32_t from, const struct arrival *arrival, struct name name) {
  struct expansion *expansion = claims->expansion;
  for (uint32_t detour = 0; detour < MOST_DETOURS && !expansion_must_stop(expansion); detour++) {
    exchange_detour(claims->exchange, detour);
    bool has_moved = expansion_retrace(expansion, from, arrival);
    if (!exchange_detour(claims->exchange, 0)) return false;
    if (has_moved && name_equals(naming_state(claims->naming, expansion->state), name)) return true;
  }
  return false;
}

// The states on the way to a job stay in the graph, without edges, since its schedule leads through them.
static uint32_t reach(struct claims *claims, uint32_t from, const struct way *way) {
  struct expansion *expansion = claims->expansion;
  struct arrival arrival = {{way->choice, way->rounds}, .flags = (uint8_t)way->flags};
  if (from == UNREACHED || !arrives(claims, from, &arrival, way->name)) return UNREACHED;
  uint32_t state = tuples_find(&expansion->graph.states, expansion->state);
  if (state == NO_TUPLE) return claims_add_state(claims, from, &arrival, way->number);
  assert(claims->numbers.items[state] == way->number);
  return state;
}

uint32_t jobs_follow_way(struct claims *claims, struct unpacker *letter) {
  for (uint32_t left = unpack_word(letter); left; left--) {
    uint32_t from = unpack_known_state(letter);
    struct way way;
    unpack_plain(letter, way);
    unpacker_note(letter, reach(claims, from, &way));
  }
  return unpack_known_state(letter);
}

static struct name name_of_state(const void *context, uint32_t state) {
  const struct claims *claims = context;
  return naming_state(claims->naming, graph_state(&claims->expansion->graph, state));
}

void jobs_give(struct claims *claims, uint32_t count, struct packer *packer) {
  struct expansion *expansion = claims->expansion;
  assert(count <= expansion->strategy->count(expansion->strategy));
  pack_word(packer, expansion->has_unsettled);
  pack_word(packer, count);
  for (uint32_t i = 0; i < count; i++) {
    struct pending job = expansion->strategy->give_away(expansion->strategy);
    pack_plain(packer, job);
    jobs_pack_way(&(struct atlas){&expansion->graph, PACKED_STATE, &claims->numbers, name_of_state, claims}, packer,
                  job.state);
    expansion->graph.nodes.items[job.state].flags &= ~NODE_HELD;
    claims->held--;
  }
}

void jobs_take(struct claims *claims, uint32_t from, struct unpacker *letter) {
  struct expansion *expansion = claims->expansion;
  expansion->has_unsettled |= unpack_word(letter);
  for (uint32_t left = unpack_word(letter); left; left--) {
    struct pending job;
    unpack_plain(letter, job);
    uint32_t state = jobs_follow_way(claims, letter);
    if (state == UNREACHED)
      pack_plain(post_to_peer(claims->post, from, PEER_REFUSAL), job);
    else
      claims_hold(claims, (struct pending){state, job.depth});
  }
}

void jobs_take_back(struct claims *claims, struct unpacker *letter) {
  struct pending job;
  unpack_plain(letter, job);
  claims_hold(claims, job);
}
