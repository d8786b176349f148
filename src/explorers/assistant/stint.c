#include "explorers/assistant/stint.h"

#include <unistd.h>

#include "explorers/post/status.h"
#include "explorers/states/guide.h"
#include "explorers/states/jobs.h"
#include "explorers/states/open_work.h"
#include "explorers/states/telling.h"
#include "explorers/states/whole.h"
#include "model/briefing.h"
#include "ranks/sightings.h"
#include "ranks/worker_command.h"
#include "search/planning.h"

enum {
  MOST_OPEN_CLAIMS = 4096,
  MOST_JOBS = 16, // in one letter
  FEW_DENIALS = 64,
  GRANTS_PER_DENIAL = 8, // with more denials, explorers meet in states, and so would run the same steps
};

// Between two looks at the post; and between two statuses, for each explorer that sends the lead some.
static const double WORK_SECONDS = 400e-6, STATUS_SECONDS = 500e-6;

struct stint {
  struct post *post;
  struct ranks *ranks;
  struct hunting *hunting;
  strings ignore;
  struct findings findings;
  struct strategy *strategy; // the expansion's, unless a guide has borrowed it
  struct expansion expansion;
  struct claims claims;
  struct telling telling;
  struct sightings sightings;

  struct status status; // as it was last sent, but for what is counted here
  double status_due;
  bool has_begun; // until then, a letter might come to an explorer that is still in the stint before
  bool has_paused, is_held_back;
};

void stint_brief(const struct expansion *first, struct packer *packer) {
  struct search_options options = first->options;
  struct finding_policy policy = first->findings->policy;
  policy.ignore = NULL;
  pack_plain(packer, options);
  pack_plain(packer, policy);
  for (size_t i = 0; i < policy.ignore_count; i++) pack_text(packer, first->findings->policy.ignore[i]);
  briefing_pack(first->model, packer);
}

static void claim(void *stint, uint32_t from, const struct arrival *arrival) {
  claims_make(&((struct stint *)stint)->claims, from, arrival);
}

static void tell(void *stint, uint32_t state, const struct move *move) {
  telling_of_move(&((struct stint *)stint)->telling, state, move);
}

static void begin_findings(struct stint *stint, struct unpacker *briefing) {
  struct finding_policy policy;
  unpack_plain(briefing, policy);
  for (size_t i = 0; i < policy.ignore_count; i++)
    array_push(&stint->ignore, alloc_format("%s", unpack_text(briefing)));
  policy.ignore = (const char *const *)stint->ignore.items;
  ranks_begin_findings(stint->ranks, policy, &stint->findings);
}

static uint64_t machine(void) {
  char name[256] = {0};
  gethostname(name, sizeof name - 1);
  return name_of_bytes(name, strlen(name)).low;
}

static struct strategy *own_strategy(struct stint *stint, struct search_options options, struct model *model) {
  struct hunting *hunting = stint->hunting;
  hunting->plans.seed = NAME_OF(name_of_number(options.seed), name_of_number(stint->post->links->own)).low;
  hunting->plans.are_random = true;
  hunting->asks_for_rerun = false;
  struct lab lab = {model, stint->ranks, stint->ranks->pool.watch, &stint->findings};
  return shares_strategy((struct shares){lab, &hunting->plans, NULL, &hunting->hunted, &hunting->asks_for_rerun},
                         options);
}

struct stint *stint_new(struct post *post, struct ranks *ranks, struct hunting *hunting, struct unpacker *briefing) {
  struct stint *stint = alloc_zeroed(1, sizeof *stint);
  *stint = (struct stint){post, ranks, hunting, .status.machine = machine()};
  memcpy(stint->status.boot, ranks_local_hash(ranks, BOOT_LOCAL), sizeof stint->status.boot);
  struct search_options options;
  unpack_plain(briefing, options);
  if (options.order != ORDER_HUNT || !hunting->given) options.max_states = 0; // the lead adds up the stored ones
  begin_findings(stint, briefing);
  struct expansion *expansion = &stint->expansion;
  struct model *model = briefing_unpack(briefing, ranks, ranks->places);
  stint->strategy = hunting->given ? hunting->given : own_strategy(stint, options, model);
  expansion_init(expansion, options, model, &stint->findings, ranks->pool.watch, stint->strategy);
  expansion->division = (struct division){claim, tell, stint};
  claims_init(&stint->claims, post, expansion);
  telling_init(&stint->telling, post, expansion);
  return stint;
}

void stint_free(struct stint *stint) {
  if (!stint) return;
  struct model *model = stint->expansion.model;
  struct strategy *strategy = stint->strategy, *guide = stint->expansion.strategy;
  if (guide != strategy) guide->free(guide);
  (stint->hunting->given ? strategy->clear : strategy->free)(strategy);
  claims_free(&stint->claims);
  expansion_free(&stint->expansion);
  model_free(model);
  findings_free(&stint->findings);
  array_each(pattern, &stint->ignore) free(*pattern);
  free(stint->ignore.items);
  free(stint);
}

static void raise_livelock(struct stint *stint, uint32_t state) {
  stint->telling.ends = ENDS_IN_LIVELOCK;
  expansion_report_livelock(&stint->expansion, state);
  stint->telling.ends = ENDS_PLAINLY;
}

static size_t pending(const struct stint *stint) {
  return stint->expansion.strategy->count(stint->expansion.strategy);
}

static void give(struct stint *stint, uint32_t to, size_t spare, bool is_arranged) {
  uint32_t count = spare < MOST_JOBS ? (uint32_t)spare : MOST_JOBS;
  struct packer *packer = post_to_peer(stint->post, to, PEER_JOBS);
  pack_word(packer, is_arranged);
  jobs_give(&stint->claims, count, packer);
}

static void send_bequest(struct stint *stint) {
  char *open_work = open_work_write(&stint->expansion);
  struct packer bequest;
  packer_init(&bequest, stint->post->store);
  bequest_pack(stint->expansion.cursor, stint->claims.exchange, &bequest);
  struct packer *letter = post_tidings(stint->post, TIDINGS_BEQUEST);
  pack_words(letter, bequest.out.items, bequest.out.count);
  pack_text(letter, open_work);
  packer_free(&bequest);
  free(open_work);
}

static void inherit(struct stint *stint, uint32_t bequests, struct unpacker *letter) {
  claims_inherit(&stint->claims, letter);
  stint->expansion.has_unsettled = true;
  while (bequests--) {
    struct word_list packed = unpack_words(letter);
    struct unpacker bequest = {stint->post->store, packed.items, .end = packed.items + packed.count};
    bequest_unpack(stint->expansion.cursor, stint->claims.exchange, &bequest);
    unpacker_free(&bequest);
  }
}

static void treat(struct stint *stint, enum command command, uint32_t state) {
  if (expansion_must_stop(&stint->expansion)) return;
  if (command == COMMAND_EXPAND)
    planning_expand_fully(&stint->expansion, state);
  else
    raise_livelock(stint, state);
}

static void resume(struct stint *stint, enum command command, struct unpacker *letter) {
  uint32_t depth = unpack_word(letter), state = jobs_follow_way(&stint->claims, letter);
  telling_pass_over(&stint->telling);
  if (expansion_must_stop(&stint->expansion)) return;
  if (state == UNREACHED)
    post_tidings(stint->post, TIDINGS_MISFIT);
  else if (command == COMMAND_START)
    claims_hold(&stint->claims, (struct pending){state, depth});
  else
    treat(stint, command, state);
}

void stint_obey(struct stint *stint, enum command command, struct unpacker *letter) {
  uint32_t argument = unpack_word(letter);
  stint->status_due = 0;
  switch (command) {
  case COMMAND_START:
    stint->has_begun = true;
    if (argument) expansion_start(&stint->expansion);
    return;
  case COMMAND_GIVE:
    give(stint, argument, expansion_must_stop(&stint->expansion) ? 0 : pending(stint) / 2, true);
    return;
  case COMMAND_ROLL_CALL: stint->status.roll_call = argument; return;
  case COMMAND_GATHER:
    if (argument) send_bequest(stint);
    whole_send_part(&stint->claims, argument);
    return;
  case COMMAND_EXPAND:
  case COMMAND_LIVELOCK: treat(stint, command, argument); return;
  case COMMAND_PAUSE: stint->has_paused = argument; return;
  case COMMAND_HOLD_BACK: stint->is_held_back = argument; return;
  case COMMAND_INHERIT: inherit(stint, argument, letter); return;
  case COMMAND_WATCH: bequest_watch(stint->expansion.cursor); return;
  case COMMAND_RESUME: resume(stint, argument, letter); return;
  case COMMAND_GUIDE:
    stint->expansion.strategy = guide_strategy(&stint->claims, stint->strategy, unpack_bytes(letter));
    return;
  case COMMAND_BRIEFING:
  case COMMAND_SCOUT:
  case COMMAND_REST: break;
  }
  UNREACHABLE();
}

static void take_answers(struct stint *stint, uint32_t from, struct unpacker *letter) {
  struct claims *claims = &stint->claims;
  claims_take_answers(claims, from, letter);
  if (claims->denied >= FEW_DENIALS + claims->granted / GRANTS_PER_DENIAL) exchange_want_all(claims->exchange);
}

static void take_jobs(struct stint *stint, uint32_t from, struct unpacker *letter) {
  stint->status.offers += unpack_word(letter);
  jobs_take(&stint->claims, from, letter);
  stint->status_due = 0;
  telling_pass_over(&stint->telling);
}

void stint_read(struct stint *stint, uint32_t from, enum peer_letter kind, struct unpacker *letter) {
  stint->has_begun = true;
  switch (kind) {
  case PEER_CLAIMS: claims_register(&stint->claims, from, letter); return;
  case PEER_GRANTS: take_answers(stint, from, letter); return;
  case PEER_JOBS: take_jobs(stint, from, letter); return;
  case PEER_REFUSAL:
    jobs_take_back(&stint->claims, letter);
    stint->status.refused++;
    return;
  case PEER_SIGHTINGS: sightings_unpack(&stint->sightings, stint->ranks, letter); return;
  case PEER_TWINS: exchange_unpack(stint->claims.exchange, letter); return;
  case PEER_KNOWLEDGE: briefing_unpack_knowledge(stint->expansion.model, letter); return;
  }
  UNREACHABLE();
}

// An idle explorer's counts change with each letter that it answers. The lead can't finish without them, but doesn't
// need each.
static void send_status(struct stint *stint, bool is_idle) {
  struct status *status = &stint->status;
  const struct expansion *expansion = &stint->expansion;
  double now = watch_seconds(expansion->watch);
  bool has_changed = !is_idle || status->sent != stint->post->sent || status->received != stint->post->received;
  bool has_halted = (stint->findings.stop && !stint->hunting->asks_for_rerun) || briefing_is_lacking(expansion->model);
  if (stint->status_due && is_idle == status->is_idle && has_halted == status->has_halted &&
      (!has_changed || now < stint->status_due))
    return;
  stint->status_due = now + STATUS_SECONDS * stint->post->links->count;
  status->sent = stint->post->sent;
  status->received = stint->post->received;
  status->extent = (struct extent){stint->claims.held, expansion->graph.edges.count, cursor_calls(expansion->cursor),
                                   expansion->depth, expansion->deepest};
  status->pending = pending(stint);
  status->registered = (uint32_t)(stint->claims.names.count - stint->claims.inherited.count);
  status->is_idle = is_idle;
  status->has_halted = has_halted;
  status->hunted = stint->hunting->hunted;
  status->schedules = stint->hunting->plans.schedules;
  status->steps_run = stint->ranks->steps_run;
  status->steps_cached = stint->ranks->steps_cached;
  status->bytes_sent = stint->post->links->bytes_sent;
  status->memory = expansion->watch->memory - expansion->watch->others_memory;
  pack_plain(post_tidings(stint->post, TIDINGS_STATUS), *status);
}

static void write_letters(struct stint *stint) {
  struct post *post = stint->post;
  if (sightings_are_new(&stint->sightings, stint->ranks))
    sightings_pack(&stint->sightings, stint->ranks, post_to_peer(post, EVERYBODY, PEER_SIGHTINGS));
  telling_of_the_rest(&stint->telling);
  if (exchange_has_news(stint->claims.exchange))
    exchange_pack(stint->claims.exchange, post_to_peer(post, EVERYBODY, PEER_TWINS));
  claims_send(&stint->claims);
}

// Says whether it has handed a state on.
static bool scatter(struct stint *stint) {
  const struct links *links = stint->post->links;
  uint64_t chance = name_of_bytes(&stint->post->sent, sizeof stint->post->sent).low >> links->own % 32;
  if (links->count == 1 || !pending(stint) || chance % 2) return false;
  give(stint, (links->own + 1 + chance / 2 % (links->count - 1)) % links->count, 1, false);
  return true;
}

static bool advance(struct stint *stint) {
  struct expansion *expansion = &stint->expansion;
  if (stint->claims.open >= MOST_OPEN_CLAIMS || expansion_must_stop(expansion)) return false;
  if (expansion->options.scatters && scatter(stint)) return true;
  bool has_advanced = expansion->strategy->advance(expansion->strategy, expansion);
  telling_of_hunt(&stint->telling);
  return has_advanced;
}

bool stint_work(struct stint *stint) {
  struct expansion *expansion = &stint->expansion;
  double until = watch_seconds(expansion->watch) + WORK_SECONDS;
  bool has_more = stint->has_begun && !stint->has_paused && !stint->is_held_back;
  while (has_more && watch_seconds(expansion->watch) < until) has_more = advance(stint);
  if (stint->has_begun) write_letters(stint);
  bool is_done = !has_more && !stint->is_held_back && !expansion_must_stop(expansion);
  send_status(stint, !stint->claims.open && (stint->has_paused || is_done));
  return has_more;
}
