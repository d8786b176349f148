#include "model/services/shadows.h"

#include "model/messages/matching.h"
#include "model/polling/loops.h"
#include "model/services/routines.h"
#include "model/twins/likeness.h"
#include "model/twins/twins.h"

enum { LONGEST_REST = 32 }; // polls

#define ALL_DONE UINT32_MAX

// The local states through which nos lead, in silence, into a cycle; or else one probe whose no leads on.
struct rest {
  uint32_t locals[LONGEST_REST], calls[LONGEST_REST];
  size_t count, cycle; // the index at which that begins
  bool passes;
};

// No schedule need have the step, so it may fail or never end: then it has no effects.
static struct step try_step(const struct cursor *cursor, int rank, uint32_t local, uint32_t reply) {
  struct step_request request = state_request(cursor, rank, local, reply);
  ranks_keep(cursor->model->ranks, local);
  struct step step = ranks_attempt_step(cursor->model->ranks, request);
  return step.effects ? twins_step(cursor, request, false) : step;
}

static bool is_probe(const struct cursor *cursor, uint32_t call) {
  return record_kind(cursor->store, call) == RECORD_PROBE;
}

static bool find_rest(const struct cursor *cursor, int rank, uint32_t local, struct rest *rest) {
  for (rest->count = 0; rest->count < LONGEST_REST;) {
    for (rest->cycle = 0; rest->cycle < rest->count; rest->cycle++)
      if (rest->locals[rest->cycle] == local) return true;
    uint32_t call = ranks_call(cursor->model->ranks, local);
    if ((!is_probe(cursor, call) && record_kind(cursor->store, call) != RECORD_WAIT) || !loops_poll_flags(cursor, call))
      return false;
    rest->locals[rest->count] = local;
    rest->calls[rest->count++] = call;
    struct step step = try_step(cursor, rank, local, loops_no(cursor));
    if (!step.effects) return false;
    rest->passes = loops_is_exit(cursor, step);
    if (rest->passes) return rest->count == 1 && is_probe(cursor, call);
    local = step.next;
  }
  return false;
}

// Polls with the same arguments get the same answers, wherever they are in the code and whatever came before them.
static bool are_alike(const struct cursor *cursor, uint32_t call, uint32_t other) {
  const struct store *store = cursor->store;
  if (record_kind(store, call) != record_kind(store, other)) return false;
  if (is_probe(cursor, call))
    return !memcmp(record_head(store, call), record_head(store, other), offsetof(struct probe_head, poll));
  const struct wait_head *one = record_head(store, call), *two = record_head(store, other);
  return one->mode == two->mode && record_field(store, call, 1) == record_field(store, other, 1);
}

static bool cycle_has_all(const struct cursor *cursor, const struct rest *rest, const struct rest *other) {
  for (size_t i = 0; i < other->count; i++) {
    size_t at = rest->cycle;
    while (at < rest->count && !are_alike(cursor, rest->calls[at], other->calls[i])) at++;
    if (at == rest->count) return false;
  }
  return true;
}

// One with the same services and the same call stands for it, the rank itself first of all.
static void add_shadow(struct cursor *cursor, int rank, struct shadow shadow) {
  struct rank_state *state = change(cursor, rank);
  uint32_t call = ranks_call(cursor->model->ranks, shadow.local);
  if (shadow.done == ALL_DONE && call == state->call) {
    twins_unite(cursor, rank, state->local, shadow.local, shadow.stack);
    return;
  }
  size_t at = array_first_from(&state->shadows, done, shadow.done);
  for (; at < state->shadows.count && state->shadows.items[at].done == shadow.done; at++) {
    if (ranks_call(cursor->model->ranks, state->shadows.items[at].local) != call) continue;
    twins_unite(cursor, rank, state->shadows.items[at].local, shadow.local, shadow.stack);
    return;
  }
  deque_insert(&state->shadows, at, shadow);
}

// `sent` counts the service's sends before this step.
static void vary_sends(const struct cursor *cursor, const struct service *service, struct step step, size_t *sent) {
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  struct word_list sends = intern_words(&cursor->model->lists, service->sends);
  for (size_t i = 0; i < effects.count; i++) {
    if (record_kind(cursor->store, effect_record(effects.items[i])) != RECORD_SEND) continue;
    assert(*sent < sends.count);
    twins_vary(cursor, sends.items[(*sent)++], effect_record(effects.items[i]),
               record_stack(cursor->store, service->record));
  }
}

// Moves the local state on, from a probe that has found the service's message.
static bool repeat(const struct cursor *cursor, int rank, const struct service *service, uint32_t *local) {
  struct word_list steps = intern_words(&cursor->model->lists, service->steps);
  words slots = {0};
  bool is_same = true;
  for (size_t i = 0, sent = 0; is_same && i < steps.count; i += 2) {
    struct step step = try_step(cursor, rank, *local, steps.items[i]);
    is_same = step.effects && routines_describe(cursor, step, &slots) == steps.items[i + 1];
    if (is_same) vary_sends(cursor, service, step, &sent);
    *local = step.next;
  }
  free(slots.items);
  return is_same;
}

// From each probe that would find its message, of which one must not lie on the way into the cycle.
static bool serve(struct cursor *cursor, int rank, uint32_t done, const struct rest *rest,
                  const struct service *service) {
  bool can = false;
  for (size_t i = 0; i < rest->count; i++) {
    if (!is_probe(cursor, rest->calls[i]) ||
        !pattern_accepts(pattern_of(cursor, rest->calls[i]), service->sender, send_head(cursor, service->record)))
      continue;
    struct shadow after = {rest->locals[i], done | service->bit, record_stack(cursor->store, service->record)};
    if (!repeat(cursor, rank, service, &after.local)) return false;
    add_shadow(cursor, rank, after);
    can |= i >= rest->cycle;
  }
  return can;
}

// A service only adds bits, so the shadows that it leads to come later in the list.
uint32_t shadows_serve(struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  struct rest own, rest;
  if (!state->shadows.count) return NO_BLAME;
  if (!find_rest(cursor, rank, state->local, &own)) return state->shadows.items[0].stack;
  for (size_t i = 0; i < state->shadows.count && !twins_need_restart(cursor->model->twins); i++) {
    struct shadow shadow = state->shadows.items[i];
    if (!find_rest(cursor, rank, shadow.local, &rest) || rest.passes != own.passes ||
        !cycle_has_all(cursor, &own, &rest) || !cycle_has_all(cursor, &rest, &own))
      return shadow.stack;
    array_each(service, &state->services) {
      bool is_due = !(shadow.done & service->bit) && (shadow.done & service->after) == service->after;
      if (is_due && !serve(cursor, rank, shadow.done, &rest, service))
        return record_stack(cursor->store, service->record);
    }
  }
  return NO_BLAME;
}

static bool follow(struct cursor *cursor, int rank, struct shadow shadow, uint32_t call, uint32_t reply,
                   struct step step) {
  struct rest rest;
  if (!find_rest(cursor, rank, shadow.local, &rest)) return false;
  for (size_t i = 0; i < rest.count; i++) {
    if (!are_alike(cursor, rest.calls[i], call)) continue;
    struct step own = try_step(cursor, rank, rest.locals[i], reply);
    if (!own.effects || !likeness_of_effects(cursor, own, step)) return false;
    add_shadow(cursor, rank, (struct shadow){own.next, shadow.done, shadow.stack});
  }
  return true;
}

uint32_t shadows_follow(struct cursor *cursor, int rank, uint32_t call, uint32_t reply, struct step step) {
  shadow_list before = view(cursor, rank)->shadows;
  change(cursor, rank)->shadows = (shadow_list){0};
  uint32_t blamed = NO_BLAME;
  array_each(shadow, &before) {
    if (blamed == NO_BLAME && !twins_need_restart(cursor->model->twins) &&
        !follow(cursor, rank, *shadow, call, reply, step))
      blamed = shadow->stack;
  }
  deque_free(&before);
  return blamed;
}

void shadows_add_service(struct cursor *cursor, int rank, const struct service *service) {
  struct rank_state *state = change(cursor, rank);
  deque_push(&state->shadows, {state->local, ALL_DONE, record_stack(cursor->store, service->record)});
  array_each(shadow, &state->shadows) shadow->done &= ~(uint32_t)service->bit;
}

void shadows_settle(struct cursor *cursor, int rank, uint32_t services) {
  state_remove_if(cursor, rank, shadows, shadow, (shadow->done & services) != services);
}
