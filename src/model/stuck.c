// The findings of states from which the program can't end well: deadlocks, livelocks, and what is pending at the end.
#include "findings/wording.h"
#include "model/collectives.h"
#include "model/delivery.h"
#include "model/narration.h"
#include "model/waits.h"
#include "model/windows.h"

enum { MOST_RANKS_IN_MESSAGE = 4 };

static void add_senders(const struct model *model, int rank, uint32_t record, struct stuck_rank *stuck) {
  struct word_list senders = messages_senders(model, record);
  for (size_t i = 0; i < senders.count; i++)
    if (senders.count == 1 || senders.items[i] != (uint32_t)rank) array_push(&stuck->on, senders.items[i]);
  stuck->any |= senders.count > 1;
}

static void add_drained(const struct model *model, const struct entry *request, struct stuck_rank *stuck) {
  for (int rank = 0; rank < model->size; rank++) {
    array_each(message, view(model, rank, INBOX)) {
      if (delivery_holds_up(model, stuck->rank, request, message)) array_push(&stuck->on, (uint32_t)rank);
    }
  }
}

// Adds the ranks that the request waits for, and returns what for.
static const char *add_partners(struct model *model, const struct entry *request, struct stuck_rank *stuck) {
  switch (request->kind) {
  case REQUEST_SEND: array_push(&stuck->on, request->peer); return "to receive";
  case REQUEST_RECEIVE: add_senders(model, stuck->rank, request->record, stuck); return "to send";
  case REQUEST_DRAIN: add_drained(model, request, stuck); return "to receive";
  case REQUEST_JOIN:
    collectives_missing(model, stuck->rank, request, false, &model->waits->ranks);
    array_each(member, &model->waits->ranks) array_push(&stuck->on, *member);
    return "to join";
  default: return windows_partners(model, stuck->rank, request, &stuck->on);
  }
}

static const char *add_requests(struct model *model, struct finding *finding, struct stuck_rank *stuck) {
  int rank = stuck->rank;
  const struct waits *waits = waits_evaluate(model, rank, model->rank[rank].call);
  const char *purpose = NULL;
  size_t located = 0;
  stuck->any = waits->head.mode != WAIT_ALL;
  array_each(request, view(model, rank, REQUESTS)) {
    if (waits_position(waits, request) == NONE) continue;
    enum readiness readiness = waits_readiness(model, rank, request);
    if (readiness == READY) continue;
    if (readiness == REFUSABLE && model->observer.trace && (stuck->any || waits->least == REFUSABLE))
      narration_refusal(model, rank, request);
    const char *own = add_partners(model, request, stuck);
    if (own) purpose = !purpose || !strcmp(purpose, own) ? own : "";
    if (record_site(model->store, request->record) != stuck->site && located++ < MOST_RANKS_IN_MESSAGE)
      array_push(&finding->locations, entry_location(model, rank, request, "started what it waits for"));
  }
  return purpose;
}

// In a livelock without polls, the ranks may be on the move, and their calls are only where they happen to be.
static bool are_held_up(const struct model *model, const struct finding *finding) {
  for (int rank = 0; rank < model->size; rank++)
    if (waits_poll_flags(model, model->rank[rank].call)) return true;
  return finding->kind == FINDING_DEADLOCK;
}

static void describe_rank(struct model *model, int rank, struct finding *finding) {
  uint32_t call = model->rank[rank].call;
  struct stuck_rank stuck = {rank, record_site(model->store, call), .event = model->rank[rank].event};
  const char *purpose = "to send";
  bool held_up = are_held_up(model, finding);
  if (held_up && call_kind(model, rank) == RECORD_WAIT) purpose = add_requests(model, finding, &stuck);
  if (held_up && call_kind(model, rank) == RECORD_PROBE) add_senders(model, rank, call, &stuck);
  words_sort(&stuck.on);
  stuck.any &= stuck.on.count > 1;
  struct text text;
  FILE *out = text_open(&text);
  fputs(waits_poll_flags(model, call) ? "polls with " : stuck.on.count ? "waits in " : "gets no further than ", out);
  wording_site(model->store, stuck.site, out);
  if (stuck.on.count) {
    fputs(stuck.any ? " for one of " : " for ", out);
    wording_ranks(&stuck.on, false, out);
    if (purpose && *purpose) fprintf(out, " %s", purpose);
  }
  stuck.text = text_close(&text);
  array_push(&finding->stuck, stuck);
}

static void print_ended_partners(const struct model *model, const struct finding *finding, FILE *out) {
  words ended = {0};
  array_each(stuck, &finding->stuck) {
    array_each(partner, &stuck->on) {
      if (has_ended(model, (int)*partner)) array_push(&ended, *partner);
    }
  }
  words_sort(&ended);
  if (ended.count) {
    fputs("; ", out);
    wording_ranks(&ended, false, out);
    fputs(ended.count > 1 ? " have ended" : " has ended", out);
  }
  free(ended.items);
}

static struct finding *raise_stuck(struct model *model, enum finding_kind kind, const char *opening) {
  findings_draft(model->findings, kind, false);
  for (int rank = 0; rank < model->size; rank++)
    if (!has_ended(model, rank)) findings_locate(model->findings, call_location(model, rank, "waits"));
  struct finding *finding = findings_admit(model->findings);
  if (!finding) return NULL;
  for (int rank = 0; rank < model->size; rank++)
    if (!has_ended(model, rank)) describe_rank(model, rank, finding);
  struct text text;
  FILE *out = text_open(&text);
  fputs(opening, out);
  for (size_t i = 0; i < finding->stuck.count && i < MOST_RANKS_IN_MESSAGE; i++)
    fprintf(out, "%s rank %d %s", i ? ";" : ":", finding->stuck.items[i].rank, finding->stuck.items[i].text);
  if (finding->stuck.count > MOST_RANKS_IN_MESSAGE)
    fprintf(out, "; %zu more can't end", finding->stuck.count - MOST_RANKS_IN_MESSAGE);
  print_ended_partners(model, finding, out);
  fputc('.', out);
  finding->message = text_close(&text);
  return finding;
}

struct finding *model_livelock(struct model *model) {
  return raise_stuck(model, FINDING_LIVELOCK, "The ranks go on for ever, and can never all end");
}

// Opens the message with the call, and the caller closes it.
static struct finding *admit_pending(struct model *model, enum finding_kind kind, int rank, const struct entry *entry,
                                     struct text *text) {
  findings_draft(model->findings, kind, false);
  findings_locate(model->findings, entry_location(model, rank, entry, "starts it"));
  struct finding *finding = findings_admit(model->findings);
  if (!finding) return NULL;
  fprintf(text_open(text), "Rank %d's ", rank);
  wording_site(model->store, record_site(model->store, entry->record), text->out);
  return finding;
}

static void raise_missing_members(struct model *model, int rank, const struct entry *join) {
  struct text text;
  struct finding *finding = admit_pending(model, FINDING_COLLECTIVE_MISSING, rank, join, &text);
  if (!finding) return;
  words missing = {0};
  const member_list *members = collectives_gather(model, rank, join);
  array_each(member, members) {
    if (!member->join) array_push(&missing, (uint32_t)member->rank);
  }
  words_sort(&missing);
  fputs(" is never called by ", text.out);
  wording_ranks(&missing, false, text.out);
  fputc('.', text.out);
  finding->message = text_close(&text);
  free(missing.items);
}

static void raise_pending(struct model *model, int rank) {
  struct text text;
  array_each(message, view(model, rank, INBOX)) {
    struct finding *finding = admit_pending(model, FINDING_PENDING_MESSAGE, message->peer, message, &text);
    if (!finding) continue;
    fprintf(text.out, " sends a message that rank %d never receives.", rank);
    finding->message = text_close(&text);
  }
  array_each(request, view(model, rank, REQUESTS)) {
    if (!is_open_receive(request) || !(request->flags & RELEASED)) continue;
    struct finding *finding = admit_pending(model, FINDING_PENDING_RECEIVE, rank, request, &text);
    if (!finding) continue;
    fputs(" is still waiting for a message when all ranks have ended; its request was freed.", text.out);
    finding->message = text_close(&text);
  }
  array_each(join, view(model, rank, JOINS)) raise_missing_members(model, rank, join);
}

enum ending model_judge(struct model *model, const struct choices *choices) {
  if (model->halted) return ENDING_STOPPED;
  array_each(transition, &choices->transitions) {
    if (!(transition->flags & TRANSITION_REFUSABLE)) return ENDING_NONE;
  }
  if (choices->open) return ENDING_STOPPED;
  for (int rank = 0; rank < model->size; rank++) {
    if (has_ended(model, rank)) continue;
    raise_stuck(model, FINDING_DEADLOCK, "No rank can go on");
    return ENDING_STOPPED;
  }
  for (int rank = 0; rank < model->size; rank++) raise_pending(model, rank);
  return ENDING_COMPLETE;
}
