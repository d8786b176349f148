#include "model/steps/effects.h"

#include "findings/details.h"
#include "model/explain/narration.h"
#include "model/files/file_accesses.h"
#include "model/messages/messages.h"
#include "model/polling/loops.h"
#include "model/polling/spin.h"
#include "model/requests/requests.h"
#include "model/requests/wide.h"
#include "model/services/services.h"
#include "model/state/lessons.h"
#include "model/state/threads.h"
#include "model/steps/footprint.h"
#include "model/steps/joins.h"
#include "model/twins/twins.h"
#include "model/windows/accesses.h"
#include "model/windows/atomics.h"
#include "model/windows/flags.h"
#include "model/windows/local.h"
#include "model/windows/mirrors.h"
#include "model/windows/synchronisation.h"

enum { FEW_EFFECTS = 1000 };
enum { FINDING_HEAD, FINDING_MESSAGE, FINDING_DETAILS, FINDING_PLACES };

static void raise_finding(struct cursor *cursor, struct effect effect) {
  const struct store *store = cursor->store;
  struct findings *findings = cursor->findings;
  const struct finding_head *head = record_head(store, effect.record);
  findings_draft(findings, head->kind, head->returned);
  findings->draft.follows_shared_load = mirrors_may_have_raced(cursor, effect.rank);
  struct location where = entry_location(cursor, effect.rank, &effect, "");
  where.thread = view(cursor, effect.rank)->running;
  findings_locate(findings, where);
  for (size_t i = FINDING_PLACES; i + 1 < record_field_count(store, effect.record); i += 2)
    findings_locate(findings, (struct location){effect.rank, record_field(store, effect.record, i + 1), 0,
                                                .label = record_bytes(store, effect.record, i)});
  struct finding *finding = findings_admit(findings);
  if (head->kind == FINDING_MEM_LEAK)
    array_push(&cursor->label, {LABEL_LEAK, effect.rank, .finding = findings->latest});
  if (!finding) return;
  finding->message = record_text(store, effect.record, FINDING_MESSAGE);
  finding_take_details(finding, record_bytes(store, effect.record, FINDING_DETAILS));
}

static void trace_effect(struct cursor *cursor, enum event_kind kind, struct effect effect) {
  if (cursor->observer.trace)
    trace_add(cursor->observer.trace,
              (struct event){kind, .rank = effect.rank, .thread = view(cursor, effect.rank)->running,
                             .record = effect.record});
}

static void note_exit(struct cursor *cursor, struct effect exit) {
  trace_effect(cursor, EVENT_EXIT, exit);
  if (*(const int32_t *)record_head(cursor->store, exit.record) && findings_latest_is_ignored(cursor->findings))
    cursor->features |= HAS_IGNORED_EXIT_STATUS;
}

static void note_text(struct cursor *cursor, struct effect text) {
  array_push(&cursor->label, {LABEL_TEXT, text.rank, .record = text.record});
  trace_effect(cursor, EVENT_OUTPUT, text);
}

static void note_undecided(struct cursor *cursor, struct effect effect) {
  const char *stopped = cursor->watch->reason;
  findings_undecided(cursor->findings,
                     stopped ? alloc_format("%s", stopped) : record_text(cursor->store, effect.record, 0),
                     entry_location(cursor, effect.rank, &effect, "is here"));
}

static void apply_touch(struct cursor *cursor, struct effect touch, struct step step) {
  if (cursor->features & HAS_MIRRORS && atomics_apply(cursor, touch)) return;
  if (record_words(cursor->store, touch.record, TOUCH_STORES).items[0])
    local_store(cursor, touch);
  else
    spin_apply_loads(cursor, touch, step);
}

// What follows an access that wasn't known to be atomic would be misjudged.
static void apply_lesson(struct cursor *cursor, struct effect effect) {
  const struct lesson_head *head = record_head(cursor->store, effect.record);
  if (!lessons_learn_topic(cursor, head->topic, head->key) || head->topic != TOPIC_ATOMICS) return;
  flags_note(cursor, effect.rank, head->address);
  cursor->halted = true;
}

static void apply_record(struct cursor *cursor, enum record_kind kind, struct effect effect, struct step step) {
  switch (kind) {
  case RECORD_SEND: messages_post_send(cursor, effect); return;
  case RECORD_RECEIVE: messages_post_receive(cursor, effect); return;
  case RECORD_JOIN: joins_apply(cursor, effect); return;
  case RECORD_DRAIN: requests_post_drain(cursor, effect); return;
  case RECORD_CANCEL: requests_cancel_slot(cursor, effect); return;
  case RECORD_RELEASE: requests_free_slot(cursor, effect); return;
  case RECORD_EXPOSE: local_expose(cursor, effect); return;
  case RECORD_CONCEAL: local_conceal(cursor, effect); return;
  case RECORD_ACCESS: accesses_issue(cursor, effect); return;
  case RECORD_EPOCH: synchronisation_post(cursor, effect); return;
  case RECORD_OCCUPY: local_occupy(cursor, effect); return;
  case RECORD_IO: file_accesses_issue(cursor, effect); return;
  case RECORD_TOUCH: apply_touch(cursor, effect, step); return;
  case RECORD_THREAD: threads_list(cursor, effect); return;
  case RECORD_TURN:
    cursor->rank[effect.rank].running = (uint16_t)record_words(cursor->store, effect.record, 0).items[0];
    return;
  case RECORD_LESSON: apply_lesson(cursor, effect); return;
  case RECORD_HANDOVER: return; // only an observer needs it
  case RECORD_SWITCH: cursor->features |= HAS_THREADS; return;
  case RECORD_TEXT: note_text(cursor, effect); return;
  case RECORD_PROFILE: array_push(&cursor->label, {LABEL_PROFILE, effect.rank, .record = effect.record}); return;
  case RECORD_FINDING: raise_finding(cursor, effect); return;
  case RECORD_EXIT: note_exit(cursor, effect); return;
  case RECORD_DEAD: findings_end_schedule(cursor->findings); return;
  case RECORD_UNDECIDED: note_undecided(cursor, effect); return;
  case RECORD_PROBE: messages_note_pattern(cursor, effect.record); return;
  case RECORD_START:
  case RECORD_WAIT:
  case RECORD_WINDOW_POLL:
  case RECORD_ATOMIC:
  case RECORD_STUDY:
  case RECORD_FILE:
  case RECORD_PAUSE: return; // a call acts when it is answered
  case RECORD_SITE:
  case RECORD_BOUND:
  case RECORD_LEAPS:
  case RECORD_BUFFER: break; // these never become effects
  }
  UNREACHABLE();
}

// One call can have several sites, which differ in the frames inside the library.
static bool are_one_call(struct cursor *cursor, uint32_t site, uint32_t other) {
  const struct store *store = cursor->store;
  return site_call(store, site)->function == site_call(store, other)->function &&
         findings_source_stack(cursor->findings, site_stack(store, site)) ==
             findings_source_stack(cursor->findings, site_stack(store, other));
}

static uint32_t trace_call(struct cursor *cursor, int rank, uint32_t site, bool resumes) {
  uint32_t *latest = &cursor->rank[rank].latest_call;
  const struct event *begun = resumes ? trace_find(cursor->observer.trace, *latest) : NULL;
  if (begun && are_one_call(cursor, begun->site, site)) return *latest;
  bool is_left_out = resumes && *latest && !begun;
  *latest = narration_call(cursor, rank, site);
  if (is_left_out) trace_bring_back(cursor->observer.trace, *latest);
  return *latest;
}

// For the first effect after a site.
static void enter_site(struct cursor *cursor, int rank, uint32_t flagged) {
  uint32_t site = record_site(cursor->store, effect_record(flagged));
  bool is_call = site_call(cursor->store, site);
  cursor->calls += is_call && flagged & EFFECT_OPENS_SITE;
  if (cursor->observer.trace)
    cursor->rank[rank].event = is_call ? trace_call(cursor, rank, site, flagged & EFFECT_RESUMES_SITE) : 0;
}

static void apply(struct cursor *cursor, int rank, struct step step) {
  struct rank_state *state = change(cursor, rank);
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  state->event = state->running = 0;
  state->memo.waits.ready_slots = 0;
  bool may_load_flags = cursor->features & HAS_MIRRORS;
  if (may_load_flags) atomics_foresee(cursor, rank, effects);
  for (size_t i = 0; i < effects.count && !cursor->findings->stop && !cursor->halted; i++) {
    uint32_t record = effect_record(effects.items[i]);
    if (may_load_flags && atomics_is_plain(cursor, record)) {
      may_load_flags = false;
      atomics_foresee_flags(cursor, rank, effects);
      if (cursor->halted) break;
    }
    if (record != effects.items[i]) enter_site(cursor, rank, effects.items[i]);
    enum record_kind kind = record_kind(cursor->store, record);
    unsigned traits = record_traits(kind);
    if (traits & TRAIT_WINDOWS) cursor->features |= HAS_WINDOWS;
    if (traits & TRAIT_COMMUNICATES) {
      state->operations++;
      state->failed_polls.count = 0;
    }
    // A step can have millions of effects. Its call always counts, since it may say where the check was stopped.
    if (i + 1 < effects.count && i > FEW_EFFECTS && kind != RECORD_THREAD && watch_glance(cursor->watch)) continue;
    if (cursor->observer.on_effect) cursor->observer.on_effect(cursor->observer.context, rank, record, state->event);
    footprint_note_effect(cursor, kind, record);
    apply_record(cursor, kind, (struct effect){rank, record, state->event, state->operations}, step);
  }
  if (cursor->listed.count || state->threads.count)
    threads_end_step(cursor, rank, effects.count > 1 ? effect_record(effects.items[effects.count - 2]) : 0);
  state_set_local(cursor, state, step.next);
  assert(state->call == effect_record(effects.items[effects.count - 1]));
  if (has_ended(cursor, rank)) state->failed_polls.count = 0;
  wake_to_answer(cursor, rank);
}

void effects_boot(struct cursor *cursor, int rank) {
  apply(cursor, rank, ranks_boot(cursor->model->ranks));
}

void effects_step(struct cursor *cursor, int rank, uint32_t reply) {
  struct rank_state *state = change(cursor, rank);
  assert(!has_ended(cursor, rank));
  if (cursor->observer.on_reply)
    cursor->observer.on_reply(cursor->observer.context, rank, state->call, reply, state->focus);
  state->steps++;
  struct step_request request = state_request(cursor, rank, state->local, reply);
  struct taken_step taken = {rank, state->call, reply, state->operations,
                             .step = twins_step(cursor, request, !state->samples.count)};
  if (cursor->role != CURSOR_FOLLOWS && twins_need_restart(cursor->model->twins)) {
    cursor->halted = true;
    return;
  }
  apply(cursor, rank, taken.step);
  if (cursor->model->serves) services_watch(cursor, taken);
  if (state->samples.count) wide_watch(cursor, taken, reply == loops_no(cursor));
}
