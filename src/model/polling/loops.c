#include "model/polling/loops.h"

#include "model/requests/waits.h"
#include "model/twins/twins.h"
#include "protocol/names.h"
#include "protocol/windows.h"

enum {
  PEEKED_ROUNDS = 4, // a longer cycle counts as changing the state, until nothing else can happen
  PEEKED_STEPS = 1024,
  MOST_PARKED_CALLS = 128,
};

struct outlook {
  bool known, cyclic, repeats, rests;
  uint32_t parked_calls; // a list
};

struct loops {
  uint32_t no;                    // the reply
  ARRAY(struct outlook) outlooks; // by local state
};

struct loops *loops_new(struct ranks *ranks) {
  struct loops *loops = alloc_zeroed(1, sizeof *loops);
  struct reply no = {0};
  reply_add(&no, &(struct reply_head){0}, sizeof(struct reply_head));
  loops->no = ranks_reply(ranks, &no);
  free(no.words.items);
  return loops;
}

void loops_free(struct loops *loops) {
  free(loops->outlooks.items);
  free(loops);
}

uint32_t loops_poll_flags(const struct cursor *cursor, uint32_t call) {
  switch (call_kind_of(cursor->store, call)) {
  case CALL_WAIT: return waits_poll_flags(cursor, call);
  case CALL_PROBE: return ((const struct probe_head *)record_head(cursor->store, call))->poll;
  case CALL_WINDOW_POLL: return record_words(cursor->store, call, 0).items[0] | POLL;
  case CALL_ATOMIC: return ((const struct atomic_head *)record_head(cursor->store, call))->poll;
  case CALL_REST:
  case CALL_TIMED: return POLL;
  case CALL_START:
  case CALL_FILE:
  case CALL_STUDY:
  case CALL_BLOCKED:
  case CALL_SWITCH:
  case CALL_PAUSE:
  case CALL_NONE: return 0;
  }
  UNREACHABLE();
}

uint32_t loops_poll_name(const struct cursor *cursor, uint32_t call) {
  bool is_preempted = record_kind(cursor->store, call) == RECORD_THREAD && thread_head(cursor, call)->is_preempted;
  return is_preempted ? UINT32_MAX - thread_head(cursor, call)->number : call;
}

static bool is_pause(const struct cursor *cursor, uint32_t call) {
  return call_kind_of(cursor->store, call) == CALL_PAUSE;
}

static uint32_t no_to_thread(const struct cursor *cursor, struct outset from) {
  struct reply no = {0};
  threads_address(&no, from.focus);
  if (record_kind(cursor->store, from.call) != RECORD_THREAD && !is_pause(cursor, from.call))
    reply_add(&no, &(struct reply_head){0}, sizeof(struct reply_head));
  uint32_t reply = ranks_reply(cursor->model->ranks, &no);
  free(no.words.items);
  return reply;
}

struct step loops_peek(const struct cursor *cursor, int rank, struct outset from) {
  ranks_keep(cursor->model->ranks, from.local);
  uint32_t no = from.focus || is_pause(cursor, from.call) ? no_to_thread(cursor, from) : cursor->model->loops->no;
  return twins_step(cursor, state_request(cursor, rank, from.local, no), false);
}

// Whether the step communicates nothing. Clears `silent` if it does anything but lead to its call, such as printing.
static bool is_idle(const struct cursor *cursor, struct step step, bool *silent) {
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  for (size_t i = 0; i < effects.count; i++) {
    unsigned traits = record_traits(record_kind(cursor->store, effect_record(effects.items[i])));
    if (traits & TRAIT_COMMUNICATES) return false;
    *silent &= (traits & TRAIT_SILENT) != 0;
  }
  return true;
}

static size_t index_of(const uint32_t *items, size_t count, uint32_t item) {
  for (size_t i = 0; i < count; i++)
    if (items[i] == item) return i;
  return NONE;
}

// Adds the local states on the way to `path`. Returns the index of the one that comes again, or NONE.
static size_t find_cycle(const struct cursor *cursor, int rank, words *path, bool *silent, bool *repeats) {
  struct outset at = threads_outset(cursor, rank);
  for (uint32_t rounds = 0; rounds < PEEKED_ROUNDS && path->count < PEEKED_STEPS;) {
    *repeats |= rounds > 0;
    array_push(path, at.local);
    struct step step = loops_peek(cursor, rank, at);
    at = threads_outset_after(cursor, step, at.focus);
    bool goes_on = view(cursor, rank)->threads.count && is_pause(cursor, at.call); // the thread keeps its turn
    *silent &= !at.focus && !goes_on;
    bool polls = loops_poll_flags(cursor, at.call) && call_kind_of(cursor->store, at.call) != CALL_TIMED;
    if (!is_idle(cursor, step, silent) || !(polls || goes_on)) break;
    size_t again = index_of(path->items, path->count, at.local);
    if (again != NONE) return again;
    rounds += loops_poll_name(cursor, at.call) == loops_poll_name(cursor, view(cursor, rank)->call);
  }
  return NONE;
}

// A call that comes only on the way into the cycle can be missed for good, which makes its no a choice.
static uint32_t list_parked_calls(const struct cursor *cursor, words *path, size_t cycle) {
  array_each(item, path) *item = ranks_call(cursor->model->ranks, *item);
  for (size_t i = 0; i < cycle; i++)
    if (index_of(path->items + cycle, path->count - cycle, path->items[i]) == NONE) return 0;
  return path->count > MOST_PARKED_CALLS ? 0 : intern_add_words(&cursor->model->lists, path->items, path->count);
}

static struct outlook look_out(const struct cursor *cursor, int rank) {
  words path = {0};
  bool silent = !view(cursor, rank)->focus, repeats = false;
  size_t cycle = find_cycle(cursor, rank, &path, &silent, &repeats);
  uint32_t parked_calls = cycle != NONE && silent ? list_parked_calls(cursor, &path, cycle) : 0;
  free(path.items);
  return (struct outlook){true, cycle == 0, repeats, cycle != NONE && silent, parked_calls};
}

// That of one thread among several isn't remembered, and it is never parked.
static struct outlook outlook_of(const struct cursor *cursor, int rank) {
  if (view(cursor, rank)->focus) return look_out(cursor, rank);
  struct loops *loops = cursor->model->loops;
  uint32_t local = view(cursor, rank)->local;
  array_extend(&loops->outlooks, (size_t)local + 1);
  if (!loops->outlooks.items[local].known) loops->outlooks.items[local] = look_out(cursor, rank);
  return loops->outlooks.items[local];
}

bool loops_is_cyclic(const struct cursor *cursor, int rank) {
  return outlook_of(cursor, rank).cyclic;
}

bool loops_repeats(const struct cursor *cursor, int rank) {
  return outlook_of(cursor, rank).repeats;
}

bool loops_is_exit(const struct cursor *cursor, struct step no) {
  struct word_list effects = ranks_effects(cursor->model->ranks, no);
  return effects.count > 1 || !loops_poll_flags(cursor, effect_record(effects.items[0]));
}

bool loops_rests(const struct cursor *cursor, int rank) {
  return loops_poll_flags(cursor, view(cursor, rank)->call) &&
         (outlook_of(cursor, rank).rests ||
          loops_is_exit(cursor, loops_peek(cursor, rank, threads_outset(cursor, rank))));
}

uint32_t loops_no(const struct cursor *cursor) {
  return cursor->model->loops->no;
}

struct word_list loops_parked_calls(const struct cursor *cursor, int rank) {
  if (!cursor->model->options.reduces || view(cursor, rank)->focus ||
      !loops_poll_flags(cursor, view(cursor, rank)->call))
    return (struct word_list){0};
  array_each(request, &view(cursor, rank)->requests) {
    if (request->freed && !request->keeps_slot) return (struct word_list){0}; // a no could bring its message
  }
  for (size_t i = 0; cursor->features & HAS_PROBED && i < view(cursor, rank)->inbox.count; i++)
    if (view(cursor, rank)->inbox.items[i].probed) return (struct word_list){0}; // a poll may have no no
  return intern_words(&cursor->model->lists, outlook_of(cursor, rank).parked_calls);
}

uint32_t loops_test_among_probes(const struct cursor *cursor, int rank) {
  struct word_list calls = loops_parked_calls(cursor, rank);
  uint32_t test = 0;
  bool probes = false;
  for (size_t i = 0; i < calls.count; i++) {
    if (record_kind(cursor->store, calls.items[i]) == RECORD_PROBE)
      probes = true;
    else if (!test || names_compare_records(cursor->store, calls.items[i], test) > 0)
      test = calls.items[i];
  }
  return probes ? test : 0;
}

struct word_list loops_calls(const struct cursor *cursor, int rank) {
  struct word_list parked = loops_parked_calls(cursor, rank);
  return parked.count ? parked : (struct word_list){&view(cursor, rank)->call, 1};
}
