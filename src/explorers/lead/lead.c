#include "explorers/lead/lead.h"

#include "model/briefing.h"
#include "ranks/sightings.h"

static const double REVIEW_SECONDS = 0.02;

void lead_init(struct lead *lead, struct team *team, const struct lab *lab, struct search *search) {
  *lead = (struct lead){team, &team->own.post, lab, .search = search};
  assistant_rest(&team->own);
  post_begin_stint(lead->post);
  roster_init(&lead->roster, lead->post);
  judging_init(&lead->judging, lab, team->links.count);
  lead->judging.keeps_schedules = team->frontiers.on_saved;
  whole_init(&lead->whole, &lead->judging);
  lead->bequests = alloc_zeroed(team->links.count, sizeof *lead->bequests);
}

void lead_free(struct lead *lead) {
  for (uint32_t i = 0; i < lead->roster.count; i++) free(lead->bequests[i].items);
  free(lead->bequests);
  free(lead->open_work.items);
  whole_free(&lead->whole);
  judging_free(&lead->judging);
  roster_free(&lead->roster);
}

bool lead_must_stop(const struct lead *lead) {
  return expansion_must_stop(&lead->search->expansion) || lead->obstacle || lead->has_misfit ||
         lead->judging.has_lacked || (lead->judging.has_doubt && !lead->bears_doubt);
}

static void note_status(struct lead *lead, uint32_t from, struct unpacker *letter) {
  const struct status *status = roster_note(&lead->roster, from, letter);
  lead->team->statuses[from] = *status;
  if (memcmp(status->boot, ranks_local_hash(lead->lab->ranks, BOOT_LOCAL), sizeof status->boot) != 0)
    lead->obstacle = "the program starts differently in another explorer, as with another processor or library";
  lead->judging.has_doubt |= status->has_halted && !lead_must_stop(lead);
}

static void pass_text_on(struct ranks *ranks, struct unpacker *letter) {
  int rank = (int)unpack_word(letter);
  ranks->on_text(ranks->context, rank, unpack_record(letter));
}

static void keep_bequest(struct lead *lead, uint32_t from, struct unpacker *letter) {
  words *kept = &lead->bequests[from];
  struct word_list bequest = unpack_words(letter);
  array_reserve(kept, bequest.count);
  kept->count = bequest.count;
  memcpy(kept->items, bequest.items, bequest.count * sizeof(uint32_t));
  for (const char *line = unpack_text(letter); *line; line++) array_push(&lead->open_work, *line);
  array_push(&lead->open_work, '\n');
}

static void hear(void *context, uint32_t from, enum tidings tidings, struct unpacker *letter) {
  struct lead *lead = context;
  switch (tidings) {
  case TIDINGS_STATUS: note_status(lead, from, letter); return;
  case TIDINGS_KNOWLEDGE: briefing_unpack_knowledge(lead->lab->first, letter); return;
  case TIDINGS_FINDING: judging_note_finding(&lead->judging, from, letter); return;
  case TIDINGS_SCHEDULE: judging_follow_schedule(&lead->judging, letter); return;
  case TIDINGS_BOUND: findings_take_bound(lead->lab->findings, sightings_unpack_bound(letter)); return;
  case TIDINGS_UNDECIDED: judging_note_undecided(&lead->judging, letter); return;
  case TIDINGS_TEXT: pass_text_on(lead->lab->ranks, letter); return;
  case TIDINGS_BEQUEST: keep_bequest(lead, from, letter); return;
  case TIDINGS_MISFIT: lead->has_misfit = true; return;
  case TIDINGS_NODES: whole_take_part(&lead->whole, from, letter); return;
  case TIDINGS_STEPS: break;
  }
  UNREACHABLE();
}

static void hear_last_words(void *context, uint32_t from, struct unpacker *note) {
  (void)from;
  watch_stop(((struct lead *)context)->lab->watch, alloc_format("%s", unpack_text(note)));
}

static void obey(void *context, enum command command, struct unpacker *letter) {
  assistant_obey(&((struct lead *)context)->team->own, command, letter);
}

static void read_from_peer(void *context, uint32_t from, enum peer_letter kind, struct unpacker *letter) {
  stint_read(((struct lead *)context)->team->own.stint, from, kind, letter);
}

static void review(struct lead *lead) {
  struct watch *watch = lead->lab->watch;
  uint64_t limit = lead->search->expansion.options.max_states;
  lead->review_due = lead->search->expansion.options.scatters ? 0 : watch_seconds(watch) + REVIEW_SECONDS;
  lead->search->divided = roster_extent(&lead->roster, lead->inherited);
  watch->others_memory = roster_others_memory(&lead->roster);
  if (limit && lead->search->divided.states > limit) expansion_stop_at_limit(&lead->search->expansion);
  team_look_for_losses(lead->team);
}

bool lead_await(struct lead *lead, bool (*holds)(struct lead *)) {
  struct watch *watch = lead->lab->watch;
  struct readers readers = {obey, read_from_peer, hear, hear_last_words, lead};
  for (bool has_held = false;;) {
    post_read(lead->post, &readers);
    if (lead->team->links.lost != NOBODY) watch_stop(watch, team_loss(lead->team));
    has_held = !watch_look(watch) && !lead_must_stop(lead) && holds(lead);
    if (has_held || lead_must_stop(lead) || watch_seconds(watch) >= lead->review_due) review(lead);
    if (has_held || lead_must_stop(lead)) return !lead_must_stop(lead);
    assistant_take_turn(&lead->team->own);
  }
}

static bool is_quiet(struct lead *lead) {
  return roster_is_quiet(&lead->roster);
}

bool lead_await_quiet(struct lead *lead) {
  roster_doubt(&lead->roster);
  return lead_await(lead, is_quiet);
}

void lead_command_all(struct lead *lead, enum command command, uint32_t argument) {
  for (uint32_t to = 0; to < lead->roster.count; to++) pack_word(post_command(lead->post, to, command), argument);
}

static bool is_gathered(struct lead *lead) {
  return !lead->whole.awaited;
}

// An explorer's bequest comes before its nodes.
bool lead_gather(struct lead *lead, bool is_for_checkpoint) {
  words registered = {0};
  for (uint32_t i = 0; i < lead->roster.count; i++) array_push(&registered, lead->roster.members[i].status.registered);
  whole_await_parts(&lead->whole, &registered);
  free(registered.items);
  judging_confirm_all(&lead->judging);
  lead_command_all(lead, COMMAND_GATHER, is_for_checkpoint);
  return lead_await(lead, is_gathered);
}
