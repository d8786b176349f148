#include "explorers/lead/heritage.h"

#include "explorers/states/jobs.h"
#include "model/briefing.h"
#include "ranks/sightings.h"

bool heritage_save(struct lead *lead) {
  if (!lead_gather(lead, true)) return false;
  struct packer packer;
  packer_init(&packer, lead->post->store);
  frontiers_begin(&packer);
  sightings_pack(&(struct sightings){0}, lead->lab->ranks, &packer);
  briefing_bequeath(lead->lab->first, &packer);
  judging_bequeath(&lead->judging, &packer);
  pack_plain(&packer, lead->search->divided);
  array_extend(&lead->whole.names, lead->whole.graph.nodes.count);
  whole_bequeath(&lead->whole, &packer);
  pack_word(&packer, lead->roster.count);
  for (words *bequest = lead->bequests; bequest < lead->bequests + lead->roster.count; bequest++) {
    pack_words(&packer, bequest->items, bequest->count);
    free(bequest->items);
    *bequest = (words){0};
  }
  frontiers_save(&lead->team->frontiers, lead->lab->first, &packer,
                 (struct bytes){lead->open_work.items, lead->open_work.count});
  lead->open_work.count = 0;
  packer_free(&packer);
  return true;
}

void heritage_take_knowledge(struct lead *lead, struct unpacker *frontier) {
  const struct lab *lab = lead->lab;
  sightings_unpack(&(struct sightings){0}, lab->ranks, frontier);
  lead->has_misfit = !briefing_inherit(lab->first, frontier);
  judging_inherit(&lead->judging, frontier);
  lead->has_misfit |= lead->judging.has_doubt;
  lead->judging.has_doubt = false;
}

static struct name name_of_node(const void *whole, uint32_t node) {
  return ((const struct whole *)whole)->names.items[node];
}

// Its former explorer's heir has the edges of twins by which it was reached.
void heritage_revive(struct lead *lead, uint32_t node, enum command command, uint32_t depth) {
  struct holder holder = lead->whole.holders.items[node];
  assert(holder.explorer == NOBODY);
  struct packer *packer = post_command(lead->post, holder.state % lead->roster.count, COMMAND_RESUME);
  pack_word(packer, command);
  pack_word(packer, depth);
  jobs_pack_way(&(struct atlas){&lead->whole.graph, PACKED_NODE, NULL, name_of_node, &lead->whole}, packer, node);
}

// `depths` has those that are known, and else 0.
static uint32_t depth_of(const struct graph *graph, uint32_t *depths, uint32_t node) {
  uint32_t steps = 0, at = node;
  for (; at != ROOT && !depths[at]; at = graph->nodes.items[at].parent) steps++;
  uint32_t depth = depths[at] + steps;
  for (uint32_t below = depth; node != at; node = graph->nodes.items[node].parent) depths[node] = below--;
  return depth;
}

static void revive_open_nodes(struct lead *lead) {
  const struct graph *graph = &lead->whole.graph;
  uint32_t *depths = alloc_zeroed(graph->nodes.count, sizeof *depths);
  for (uint32_t node = ROOT; node < graph->nodes.count; node++) {
    if (graph->nodes.items[node].flags & NODE_EXPANDED) continue;
    heritage_revive(lead, node, COMMAND_START, depth_of(graph, depths, node));
    lead->inherited.states--;
  }
  free(depths);
}

static void send_inheritance(struct lead *lead, struct unpacker *frontier) {
  const struct whole *whole = &lead->whole;
  uint32_t heirs = lead->roster.count, bequests = unpack_word(frontier);
  assert(heirs);
  struct packer **letters = alloc_zeroed(heirs, sizeof(struct packer *));
  for (uint32_t heir = 0; heir < heirs; heir++) {
    letters[heir] = post_command(lead->post, heir, COMMAND_INHERIT);
    pack_word(letters[heir], (bequests + heirs - 1 - heir) / heirs);
    pack_word(letters[heir], whole->inherited_nodes);
  }
  for (uint32_t node = ROOT + 1; node < whole->inherited_nodes; node++) {
    struct packer *letter = letters[claims_registrar(whole->names.items[node], heirs)];
    pack_word(letter, node);
    pack_plain(letter, whole->names.items[node]);
  }
  for (uint32_t heir = 0; heir < heirs; heir++) pack_word(letters[heir], ROOT);
  for (uint32_t i = 0; i < bequests; i++) pack_bytes(letters[i % heirs], unpack_bytes(frontier));
  free(letters);
}

static bool command_and_await(struct lead *lead, enum command command, uint32_t argument) {
  lead_command_all(lead, command, argument);
  return lead_await_quiet(lead);
}

// Each explorer has its own edges before it gets another's, and all edges before it watches its twins.
bool heritage_share_out(struct lead *lead, struct unpacker *frontier) {
  unpack_plain(frontier, lead->inherited);
  whole_inherit(&lead->whole, frontier);
  assert(lead->inherited.states == graph_states(&lead->whole.graph));
  send_inheritance(lead, frontier);
  if (!command_and_await(lead, COMMAND_PAUSE, true) || !command_and_await(lead, COMMAND_START, false) ||
      !command_and_await(lead, COMMAND_WATCH, 0))
    return false;
  revive_open_nodes(lead);
  if (!lead_await_quiet(lead)) return false;
  lead_command_all(lead, COMMAND_PAUSE, false);
  return true;
}
