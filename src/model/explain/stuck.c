#include "model/explain/stuck.h"

#include "findings/wording.h"
#include "model/collectives/gathering.h"
#include "model/explain/idlers.h"
#include "model/explain/narration.h"
#include "model/files/file_calls.h"
#include "model/messages/buffering.h"
#include "model/messages/matching.h"
#include "model/polling/loops.h"
#include "model/requests/requests.h"
#include "model/requests/waits.h"
#include "model/state/threads.h"
#include "model/windows/grants.h"
#include "model/windows/synchronisation.h"

enum { MOST_RANKS_IN_MESSAGE = 4 };

// These add the ranks that something waits for, and return what for.

static const char *add_senders(const struct cursor *cursor, uint32_t record, struct stuck_rank *stuck) {
  struct word_list senders = matching_senders(cursor, record);
  for (size_t i = 0; i < senders.count; i++)
    if (senders.count == 1 || senders.items[i] != (uint32_t)stuck->rank) array_push(&stuck->on, senders.items[i]);
  stuck->any |= senders.count > 1;
  return "to send";
}

static const char *add_drained(const struct cursor *cursor, const struct request *drain, struct stuck_rank *stuck) {
  for (int rank = 0; rank < cursor->size; rank++) {
    array_each(message, &view(cursor, rank)->inbox) {
      if (buffering_holds_up(cursor, stuck->rank, drain, message)) array_push(&stuck->on, (uint32_t)rank);
    }
  }
  return "to receive";
}

static const char *add_partners(struct cursor *cursor, const struct request *request, struct stuck_rank *stuck) {
  int rank = stuck->rank;
  switch (request->kind) {
  case REQUEST_SEND: array_push(&stuck->on, request->peer); return "to receive";
  case REQUEST_RECEIVE: return add_senders(cursor, request->record, stuck);
  case REQUEST_FILE: return NULL;
  case REQUEST_DRAIN: return add_drained(cursor, request, stuck);
  case REQUEST_JOIN: gathering_add_missing(gathering_of_request(cursor, rank, request), &stuck->on); return "to join";
  case REQUEST_ACCESS:
    return grants_partners(cursor, rank, window_of(cursor, request->record), request->peer, &stuck->on);
  case REQUEST_SYNCHRONISATION:
    return synchronisation_partners(cursor, synchronisation_of(cursor, rank, request), &stuck->on);
  }
  UNREACHABLE();
}

static const char *add_requests(struct cursor *cursor, struct finding *finding, struct stuck_rank *stuck) {
  int rank = stuck->rank;
  const struct waits *waits = waits_evaluate(cursor, rank, view(cursor, rank)->call);
  const char *purpose = NULL;
  size_t located = 0;
  stuck->any = waits->mode != WAIT_ALL;
  array_each(request, &view(cursor, rank)->requests) {
    if (waits_position(waits, request) == NONE) continue;
    enum readiness readiness = requests_readiness(cursor, rank, request);
    if (readiness == READY) continue;
    if (readiness == REFUSABLE && cursor->observer.trace && (stuck->any || waits->of_all == REFUSABLE))
      narration_refusal(cursor, rank, request);
    const char *own = add_partners(cursor, request, stuck);
    if (own) purpose = !purpose || !strcmp(purpose, own) ? own : "";
    if (record_site(cursor->store, request->record) != stuck->site && located++ < MOST_RANKS_IN_MESSAGE)
      array_push(&finding->locations, entry_location(cursor, rank, request, "started what it waits for"));
  }
  return purpose;
}

static const char *add_call(struct cursor *cursor, struct finding *finding, struct stuck_rank *stuck) {
  switch (view(cursor, stuck->rank)->call_kind) {
  case CALL_WAIT: return add_requests(cursor, finding, stuck);
  case CALL_PROBE: return add_senders(cursor, view(cursor, stuck->rank)->call, stuck);
  case CALL_FILE: return file_calls_must_wait(cursor, stuck->rank, &stuck->on) ? "to unlock a file" : NULL;
  case CALL_WINDOW_POLL:
  case CALL_ATOMIC:
  case CALL_START:
  case CALL_STUDY:
  case CALL_PAUSE:
  case CALL_REST:
  case CALL_TIMED:
  case CALL_BLOCKED:
  case CALL_SWITCH:
  case CALL_NONE: return NULL;
  }
  UNREACHABLE();
}

// In a livelock without polls, the ranks may be on the move, and their calls are only where they happen to be.
static bool are_held_up(struct cursor *cursor, enum finding_kind kind) {
  bool held_up = kind == FINDING_DEADLOCK;
  for (int rank = 0; kind != FINDING_DEADLOCK && rank < cursor->size; rank++)
    threads_each_call(cursor, rank) held_up |= loops_poll_flags(cursor, view(cursor, rank)->call) != 0;
  return held_up;
}

static void describe_call(struct cursor *cursor, int rank, struct finding *finding, bool is_held_up) {
  const struct rank_state *state = view(cursor, rank);
  if (record_kind(cursor->store, state->call) == RECORD_THREAD) {
    array_push(&finding->stuck, idlers_describe(cursor, rank, state->call));
    return;
  }
  int thread = state->focus ? state->focus - 1 : state->threads.count ? state->running : -1;
  struct stuck_rank stuck = {rank, record_site(cursor->store, state->call), state->event, .thread = thread};
  const char *purpose = is_held_up ? add_call(cursor, finding, &stuck) : NULL;
  words_sort(&stuck.on);
  stuck.any &= stuck.on.count > 1;
  struct text text;
  FILE *out = text_open(&text);
  if (state->call_kind == CALL_ATOMIC) {
    fputs("spins on a shared window", out);
  } else {
    fputs(loops_poll_flags(cursor, state->call) ? "polls with "
          : stuck.on.count                      ? "waits in "
                                                : "gets no further than ",
          out);
    wording_site(cursor->store, stuck.site, out);
  }
  if (stuck.on.count) {
    fputs(stuck.any ? " for one of " : " for ", out);
    wording_ranks(&stuck.on, out);
    if (purpose && *purpose) fprintf(out, " %s", purpose);
  }
  stuck.text = text_close(&text);
  array_push(&finding->stuck, stuck);
}

// A thread that was alone in having something to do has the rank's own call.
static void describe_rank(struct cursor *cursor, int rank, struct finding *finding, bool is_held_up) {
  threads_each_call(cursor, rank) describe_call(cursor, rank, finding, is_held_up);
  if (view(cursor, rank)->call_kind == CALL_SWITCH) return;
  array_each(thread, &view(cursor, rank)->threads) {
    array_push(&finding->stuck, idlers_describe(cursor, rank, thread->record));
  }
}

static void locate_thread(struct cursor *cursor, int rank, const struct thread *thread) {
  struct location where = record_location(cursor, rank, thread->call, thread->event, "waits");
  where.thread = thread_head(cursor, thread->record)->number;
  findings_locate(cursor->findings, where);
}

// Calls of MPI come first.
static void locate_rank(struct cursor *cursor, int rank, bool in_mpi) {
  if (in_mpi && view(cursor, rank)->call_kind != CALL_SWITCH)
    findings_locate(cursor->findings, call_location(cursor, rank, "waits"));
  array_each(thread, &view(cursor, rank)->threads) {
    if ((thread->call != thread->record) == in_mpi && record_stack(cursor->store, thread->call))
      locate_thread(cursor, rank, thread);
  }
}

static void print_ended_partners(const struct cursor *cursor, const struct finding *finding, FILE *out) {
  words ended = {0};
  array_each(stuck, &finding->stuck) {
    array_each(partner, &stuck->on) {
      if (has_ended(cursor, (int)*partner)) array_push(&ended, *partner);
    }
  }
  words_sort(&ended);
  if (ended.count) {
    fputs("; ", out);
    wording_ranks(&ended, out);
    fputs(ended.count > 1 ? " have ended" : " has ended", out);
  }
  free(ended.items);
}

// Ranks that wait alike.
struct clause {
  const struct stuck_rank *first;
  words ranks;
};

static int compare_clauses(const void *left, const void *right) {
  const struct clause *one = left, *other = right;
  if (one->ranks.count != other->ranks.count) return one->ranks.count < other->ranks.count ? -1 : 1;
  return (one->first > other->first) - (one->first < other->first);
}

static void print_clause(const struct clause *clause, FILE *out) {
  const char *text = clause->first->text;
  wording_ranks(&clause->ranks, out);
  if (clause->first->thread >= 0) fprintf(out, "'s thread %d", clause->first->thread);
  int verb = (int)strcspn(text, " ");
  fprintf(out, " %.*s%s", verb - (clause->ranks.count > 1 && text[verb - 1] == 's'), text, text + verb);
}

// The few come before the many, who mostly wait for them.
static void print_waits(const struct finding *finding, FILE *out) {
  ARRAY(struct clause) clauses = {0};
  array_each(stuck, &finding->stuck) {
    size_t i = stuck->thread < 0 ? 0 : clauses.count;
    while (i < clauses.count &&
           (clauses.items[i].first->thread >= 0 || strcmp(clauses.items[i].first->text, stuck->text) != 0))
      i++;
    if (i == clauses.count) array_push(&clauses, {.first = stuck});
    array_push(&clauses.items[i].ranks, (uint32_t)stuck->rank);
  }
  if (clauses.count) qsort(clauses.items, clauses.count, sizeof *clauses.items, compare_clauses);
  size_t unnamed = 0;
  array_each(clause, &clauses) {
    if (clause < clauses.items + MOST_RANKS_IN_MESSAGE) {
      fputs(clause == clauses.items ? ": " : "; ", out);
      print_clause(clause, out);
    } else {
      unnamed += clause->ranks.count;
    }
    free(clause->ranks.items);
  }
  if (unnamed) fprintf(out, "; %zu more can't end", unnamed);
  free(clauses.items);
}

static struct finding *raise_stuck(struct cursor *cursor, enum finding_kind kind, const char *opening) {
  findings_draft(cursor->findings, kind, false);
  for (int in_mpi = 1; in_mpi >= 0; in_mpi--)
    for (int rank = 0; rank < cursor->size; rank++)
      if (!has_ended(cursor, rank)) locate_rank(cursor, rank, in_mpi);
  struct finding *finding = findings_admit(cursor->findings);
  if (!finding) return NULL;
  bool is_held_up = are_held_up(cursor, kind);
  for (int rank = 0; rank < cursor->size; rank++)
    if (!has_ended(cursor, rank)) describe_rank(cursor, rank, finding, is_held_up);
  struct text text;
  FILE *out = text_open(&text);
  fputs(opening, out);
  print_waits(finding, out);
  print_ended_partners(cursor, finding, out);
  fputc('.', out);
  finding->message = text_close(&text);
  return finding;
}

// A thread keeps its turn while it waits for a file's lock, though another might be about to help.
static bool holds_up_threads(const struct cursor *cursor, int rank) {
  array_each(thread, &view(cursor, rank)->threads) {
    if (view(cursor, rank)->call_kind == CALL_FILE && thread_head(cursor, thread->record)->status != THREAD_BLOCKED)
      return true;
  }
  return false;
}

bool stuck_give_up(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) {
    if (!holds_up_threads(cursor, rank)) continue;
    findings_undecided(
        cursor->findings,
        alloc_format("a thread of rank %d waits for a file's lock, and its other threads can't run meanwhile", rank),
        call_location(cursor, rank, "waits"));
    return true;
  }
  return false;
}

void stuck_raise_deadlock(struct cursor *cursor) {
  raise_stuck(cursor, FINDING_DEADLOCK, "No rank can go on");
}

struct finding *stuck_raise_livelock(struct cursor *cursor) {
  return raise_stuck(cursor, FINDING_LIVELOCK, "The ranks go on for ever, and can never all end");
}
