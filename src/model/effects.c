#include "model/effects.h"

#include "model/collectives.h"
#include "model/footprint.h"
#include "model/lessons.h"
#include "model/messages.h"
#include "model/windows.h"

enum { FEW_EFFECTS = 1000 };
enum { FINDING_HEAD, FINDING_MESSAGE, FINDING_DETAILS, FINDING_PLACES };

static void add_label(struct model *model, int rank, uint32_t item) {
  array_push(&model->label, (uint32_t)rank);
  array_push(&model->label, item);
}

static void raise_finding(struct model *model, int rank, struct entry entry) {
  const struct store *store = model->store;
  const struct finding_head *head = record_head(store, entry.record);
  findings_draft(model->findings, head->kind, head->returned);
  findings_locate(model->findings, entry_location(model, rank, &entry, ""));
  for (size_t i = FINDING_PLACES; i + 1 < record_field_count(store, entry.record); i += 2)
    findings_locate(model->findings, (struct location){rank, record_field(store, entry.record, i + 1), 0,
                                                       record_bytes(store, entry.record, i)});
  struct finding *finding = findings_admit(model->findings);
  if (head->kind == FINDING_MEM_LEAK) add_label(model, rank, LABEL_FINDING | model->findings->latest);
  if (!finding) return;
  finding->message = record_text(store, entry.record, FINDING_MESSAGE);
  finding->details = record_text(store, entry.record, FINDING_DETAILS);
}

// Says whether the request stays.
static bool release(struct model *model, int rank, struct entry *request) {
  if (request->kind == REQUEST_RECEIVE || request->flags & CANCELLING) {
    if (request->flags & ASSUMED) lessons_note(model, LESSON_LATE_SENDER, request->record);
    request->flags |= RELEASED;
    return true;
  }
  if (request->flags & COMPLETE) return false;
  if (request->kind == REQUEST_SEND) messages_unlink(model, rank, request);
  if (request->kind == REQUEST_JOIN) collectives_join_of(model, rank, request)->flags &= ~LINKED;
  if (request->kind >= REQUEST_ACCESS) windows_release(model, rank, request);
  return false;
}

static void release_slot(struct model *model, int rank, uint32_t slot) {
  entries *requests = edit(model, rank, REQUESTS);
  for (size_t i = 0; i < requests->count;) {
    struct entry *request = &requests->items[i];
    if (request->slot != slot || request->flags & RELEASED || release(model, rank, request))
      i++;
    else
      array_remove(requests, i);
  }
}

static void post_drain(struct model *model, int rank, struct entry drain) {
  drain.kind = REQUEST_DRAIN;
  drain.slot = (uint32_t)((const struct drain_head *)record_head(model->store, drain.record))->slot;
  array_push(edit(model, rank, REQUESTS), drain);
}

static void note_exit(struct model *model, int rank, uint32_t record) {
  if (model->observer.trace)
    trace_add(model->observer.trace, (struct event){EVENT_EXIT, .rank = rank, .record = record});
  if (*(const int32_t *)record_head(model->store, record) && findings_latest_is_ignored(model->findings))
    model->ignores_exit_status = true;
}

static void note_text(struct model *model, int rank, uint32_t record) {
  add_label(model, rank, record);
  if (model->observer.trace)
    trace_add(model->observer.trace, (struct event){EVENT_OUTPUT, .rank = rank, .record = record});
}

static void note_undecided(struct model *model, int rank, struct entry entry) {
  const char *stopped = model->ranks->pool.watch->reason;
  findings_undecided(model->findings,
                     stopped ? alloc_format("%s", stopped) : record_text(model->store, entry.record, 0),
                     entry_location(model, rank, &entry, "is here"));
}

static void apply_record(struct model *model, int rank, enum record_kind kind, struct entry entry) {
  switch (kind) {
  case RECORD_SEND: messages_post_send(model, rank, entry); break;
  case RECORD_RECEIVE: messages_post_receive(model, rank, entry); break;
  case RECORD_JOIN: collectives_post(model, rank, entry); break;
  case RECORD_DRAIN: post_drain(model, rank, entry); break;
  case RECORD_CANCEL: messages_cancel_slot(model, rank, record_words(model->store, entry.record, 0).items[0]); break;
  case RECORD_RELEASE: release_slot(model, rank, record_words(model->store, entry.record, 0).items[0]); break;
  case RECORD_TEXT: note_text(model, rank, entry.record); break;
  case RECORD_PROFILE: add_label(model, rank, entry.record); break;
  case RECORD_FINDING: raise_finding(model, rank, entry); break;
  case RECORD_EXIT: note_exit(model, rank, entry.record); break;
  case RECORD_DEAD: findings_end_schedule(model->findings); break;
  case RECORD_UNDECIDED: note_undecided(model, rank, entry); break;
  case RECORD_EXPOSE:
  case RECORD_CONCEAL:
  case RECORD_ACCESS:
  case RECORD_EPOCH:
  case RECORD_TOUCH: windows_apply(model, rank, kind, entry); break;
  default: break;
  }
}

static uint32_t trace_call(struct model *model, int rank, uint32_t effect) {
  uint32_t site = record_site(model->store, effect_record(effect)), *latest = &model->rank[rank].latest_call;
  if (!site_call(model->store, site)) return 0;
  const struct event *former = effect & EFFECT_RESUMES_SITE ? trace_find(model->observer.trace, *latest) : NULL;
  if (!former || former->site != site)
    *latest = trace_add(model->observer.trace, (struct event){EVENT_CALL, .rank = rank, .site = site});
  return *latest;
}

static void apply(struct model *model, int rank, struct step step) {
  struct rank_state *state = change(model, rank);
  struct word_list effects = ranks_effects(model->ranks, step);
  state->event = 0;
  model->next_local = step.next;
  for (size_t i = 0; i < effects.count && !model->findings->stop && !model->halted; i++) {
    uint32_t record = effect_record(effects.items[i]);
    if (record != effects.items[i]) {
      model->calls +=
          effects.items[i] & EFFECT_OPENS_SITE && site_call(model->store, record_site(model->store, record));
      if (model->observer.trace) state->event = trace_call(model, rank, effects.items[i]);
    }
    enum record_kind kind = record_kind(model->store, record);
    if (effects_communicate(kind) || record_ends_rank(kind)) state->lists[POLLS].count = 0;
    // A step can have millions of effects. Its call always counts, since it may say where the check was stopped.
    if (i + 1 < effects.count && i > FEW_EFFECTS && watch_glance(model->ranks->pool.watch)) continue;
    footprint_note_effect(model, kind, record);
    apply_record(model, rank, kind, (struct entry){record, .event = state->event});
  }
  state->local = step.next;
  state->call = effect_record(effects.items[effects.count - 1]);
  wake_to_answer(model, rank);
}

void effects_boot(struct model *model, int rank) {
  apply(model, rank, model->ranks->boot);
}

void effects_step(struct model *model, int rank, uint32_t reply) {
  if (model->observer.on_reply) model->observer.on_reply(model->observer.context, rank, model->rank[rank].call, reply);
  apply(model, rank, ranks_step(model->ranks, rank, model->rank[rank].local, reply));
}
