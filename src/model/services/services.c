#include "model/services/services.h"

#include "model/messages/matching.h"
#include "model/order/order.h"
#include "model/polling/loops.h"
#include "model/services/routines.h"
#include "model/services/shadows.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"
#include "model/twins/twins.h"

enum { MOST_LOOSE = 10 }; // services of one rank, which has a shadow for each set of them

// Whether nobody has a fact that a rank would miss by not learning from its service.
static bool is_order_unjudged(const struct cursor *cursor) {
  for (int rank = 0; cursor->features & HAS_FACTS && rank < cursor->size; rank++) {
    array_each(fact, &view(cursor, rank)->facts) {
      if (fact->kind != FACT_ASSUMED && fact->kind != FACT_DROPPED) return false;
    }
  }
  return true;
}

// With these, a message can vanish or be overtaken, or a reply holds more than the rank has waited for.
static bool has_plain_messages(const struct cursor *cursor) {
  return !lessons_any(cursor, LESSON_CANCELLED) && !lessons_any(cursor, LESSON_READY_SENDS) &&
         !lessons_any(cursor, LESSON_FREED_SEND) && !lessons_any(cursor, LESSON_FREED_RECEIVES) &&
         !cursor->model->options.rules.overtaking;
}

static bool can_serve(struct cursor *cursor, const struct transition *answer) {
  const struct rank_state *state = view(cursor, answer->rank);
  if (answer->focus || state->threads.count || state->regions.count || state->services.count == MOST_LOOSE ||
      !twins_may_unite(cursor->model->twins,
                       record_stack(cursor->store, state->inbox.items[answer->answer.which].record)))
    return false;
  array_each(message, &state->inbox) {
    if (message->probed || message->claimed) return false;
  }
  return loops_rests(cursor, answer->rank);
}

struct transition *services_find(struct cursor *cursor, const struct choices *choices) {
  struct model *model = cursor->model;
  array_each(answer, &choices->transitions) {
    if (answer->kind != TRANSITION_ANSWER || answer->answer.selection != SELECT_MESSAGE) continue;
    if (!has_plain_messages(cursor) || !is_order_unjudged(cursor)) return NULL;
    if (!can_serve(cursor, answer)) continue;
    if (model->serves) return answer;
    model->could_serve = true;
    if (twins_have_begun(model->twins)) twins_begin(model->twins); // anew, since each step has to be watched
    return NULL;
  }
  return NULL;
}

// Of two messages with one envelope, the later can't be found first.
static uint16_t services_before(const struct cursor *cursor, int rank, const struct message *message) {
  const struct send_head *send = send_head(cursor, message->record);
  uint32_t before = order_known_services(cursor, message->clock, rank);
  array_each(other, &view(cursor, rank)->services) {
    const struct send_head *earlier = send_head(cursor, other->record);
    if (other->sender == message->sender && earlier->context == send->context && earlier->tag == send->tag)
      before |= other->bit | other->after;
  }
  return (uint16_t)before;
}

void services_begin(struct cursor *cursor, const struct transition *answer) {
  struct rank_state *state = change(cursor, answer->rank);
  const struct message *message = &state->inbox.items[answer->answer.which];
  unsigned taken = 0;
  array_each(other, &state->services) taken |= other->bit;
  struct service service = {message->record,
                            state->clock,
                            .sender = message->sender,
                            .bit = (uint16_t)((taken + 1) & ~taken),
                            .after = services_before(cursor, answer->rank, message),
                            .is_running = true};
  deque_push(&state->services, service);
  shadows_add_service(cursor, answer->rank, &service);
  state->clock = order_with_services(cursor, state->clock, answer->rank, service.bit | service.after);
}

static struct service *running_service(const struct cursor *cursor, int rank) {
  const service_list *services = &view(cursor, rank)->services;
  return services->count && services->items[services->count - 1].is_running ? &services->items[services->count - 1]
                                                                            : NULL;
}

static uint32_t blame(const struct cursor *cursor, const struct service *service) {
  return record_stack(cursor->store, service->record);
}

// A receive that is posted in a later step than a message to its source may have had to wait for anything.
static void mark_late_receives(struct cursor *cursor, struct taken_step taken) {
  request_list *requests = &change(cursor, taken.rank)->requests;
  for (size_t i = requests->count; i-- && requests->items[i].number > taken.operations;) {
    struct request *receive = &requests->items[i];
    int source = is_open_receive(receive) ? pattern_of(cursor, receive->record).source : ANY_RANK;
    if (source < 0) continue;
    const message_list *inbox = &view(cursor, source)->inbox;
    size_t first = inbox_first_from(inbox, taken.rank);
    receive->is_late =
        running_service(cursor, source) || (first < inbox->count && inbox->items[first].sender == taken.rank &&
                                            inbox->items[first].number <= taken.operations);
  }
}

// For one of the client's receives. The request of the message that is served may still stand behind it.
static bool is_in_time(const struct rank_state *client, size_t receive, const struct service *service) {
  for (size_t i = receive; i < client->requests.count; i++)
    if (client->requests.items[i].record == service->record && client->requests.items[i].complete) return true;
  return !client->requests.items[receive].is_late;
}

// Whether the send of a service ends on every schedule, whatever else is put off: its receive was posted with the
// message that is served, or before.
static bool is_sure_to_end(const struct cursor *cursor, int rank, const struct service *service, uint32_t send) {
  if (matching_send_readiness(cursor, send) == READY) return true;
  int client = service->sender;
  if (send_head(cursor, send)->destination != client) return false;
  const struct rank_state *state = view(cursor, client);
  size_t message = matching_latest(cursor, client, rank, send);
  size_t taker = matching_first_taker(cursor, client, state->requests.count, &state->inbox.items[message]);
  return taker != NONE && is_in_time(state, taker, service) &&
         matching_certain(cursor, client, pattern_of(cursor, state->requests.items[taker].record), taker) == message;
}

// Whether anybody could tell in which order the two were sent. Other tags tell nothing until some rank accepts any.
static bool are_ordered(const struct cursor *cursor, const struct service *service, uint32_t send, uint32_t later) {
  const struct send_head *one = send_head(cursor, send), *other = send_head(cursor, later);
  if (one->destination != other->destination || one->context != other->context) return false;
  if (one->tag == other->tag || cursor->model->has_any_tag) return true;
  cursor->model->relies_on_tags = service->record;
  return false;
}

static bool can_pass(const struct cursor *cursor, const struct service *service, uint32_t effect) {
  enum record_kind kind = record_kind(cursor->store, effect);
  if (kind == RECORD_RECEIVE)
    return !pattern_accepts(pattern_of(cursor, effect), service->sender, send_head(cursor, service->record));
  if (kind != RECORD_SEND)
    return kind == RECORD_JOIN || kind == RECORD_TEXT || kind == RECORD_WAIT || kind == RECORD_PROBE;
  struct word_list sends = intern_words(&cursor->model->lists, service->sends);
  for (size_t i = 0; i < sends.count; i++)
    if (are_ordered(cursor, service, sends.items[i], effect)) return false;
  return !send_mode_consults_order(send_head(cursor, effect)->mode);
}

// Blames a loose service, other than those `before`, to which it matters that it came before the step.
static uint32_t find_conflict(const struct cursor *cursor, struct taken_step taken, unsigned before) {
  struct word_list effects = ranks_effects(cursor->model->ranks, taken.step);
  array_each(service, &view(cursor, taken.rank)->services) {
    for (size_t i = 0; !(service->bit & before) && i < effects.count; i++)
      if (!can_pass(cursor, service, effect_record(effects.items[i]))) return blame(cursor, service);
  }
  return NO_BLAME;
}

static uint32_t with_words(const struct cursor *cursor, uint32_t list, const uint32_t *more, size_t count) {
  struct word_list old = intern_words(&cursor->model->lists, list);
  words all = {0};
  for (size_t i = 0; i < old.count + count; i++) array_push(&all, i < old.count ? old.items[i] : more[i - old.count]);
  list = intern_add_words(&cursor->model->lists, all.items, all.count);
  free(all.items);
  return list;
}

static bool note_routine(const struct cursor *cursor, struct service *service, struct taken_step taken) {
  struct word_list before = intern_words(&cursor->model->lists, service->slots);
  words slots = {0};
  for (size_t i = 0; i < before.count; i++) array_push(&slots, before.items[i]);
  uint32_t routine = routines_describe(cursor, taken.step, &slots);
  service->slots = with_words(cursor, 0, slots.items, slots.count);
  service->steps = with_words(cursor, service->steps, (uint32_t[]){taken.reply, routine}, 2);
  free(slots.items);
  return routine;
}

// It receives the message that was found and no other, so it never has to wait.
static bool note_operation(const struct cursor *cursor, int rank, struct service *service, uint32_t record) {
  if (record_kind(cursor->store, record) == RECORD_SEND) {
    service->sends = with_words(cursor, service->sends, &record, 1);
    return routines_leave(cursor, record) || is_sure_to_end(cursor, rank, service, record);
  }
  if (record_kind(cursor->store, record) != RECORD_RECEIVE) return true;
  const struct receive_head *head = receive_head(cursor, record);
  const struct send_head *send = send_head(cursor, service->record);
  bool is_first = !service->has_received;
  service->has_received = true;
  return is_first && (head->claimed ||
                      (head->context == send->context && head->source == service->sender && head->tag == send->tag));
}

static bool leaves_send(const struct cursor *cursor, const struct service *service, int rank) {
  struct word_list slots = intern_words(&cursor->model->lists, service->slots);
  for (size_t i = 0; i < slots.count; i++) {
    size_t index = lookup_slot(cursor, rank, slots.items[i], 0);
    if (slots.items[i] && index != NONE && view(cursor, rank)->requests.items[index].kind == REQUEST_SEND) return true;
  }
  return false;
}

static uint32_t watch_service(struct cursor *cursor, struct service *service, struct taken_step taken) {
  struct rank_state *state = change(cursor, taken.rank);
  struct word_list effects = ranks_effects(cursor->model->ranks, taken.step);
  bool fits = note_routine(cursor, service, taken);
  for (size_t i = 0; fits && i < effects.count; i++)
    fits = note_operation(cursor, taken.rank, service, effect_record(effects.items[i]));
  cursor->model->wants_answer_slots |= !fits && leaves_send(cursor, service, taken.rank);
  if (!fits) return blame(cursor, service);
  uint32_t blamed = find_conflict(cursor, taken, service->bit | service->after);
  if (blamed != NO_BLAME || !loops_poll_flags(cursor, state->call)) return blamed;
  if (!service->has_received || !is_order_unjudged(cursor)) return blame(cursor, service);
  state->clock = service->clock;
  service->clock = 0;
  service->is_running = false;
  return shadows_serve(cursor, taken.rank);
}

// Those of which the rank has learnt came before its step on every schedule.
static void settle(struct cursor *cursor, int rank) {
  uint32_t known = order_known_services(cursor, view(cursor, rank)->clock, rank);
  if (!known) return;
  shadows_settle(cursor, rank, known);
  state_remove_if(cursor, rank, services, service, service->bit & known);
  array_each(service, &change(cursor, rank)->services) service->after &= (uint16_t)~known;
  order_forget_services(cursor, rank, known);
}

// The rank could have got this reply before its loose services, if it is a test's yes or a plain no.
static uint32_t watch_answer(struct cursor *cursor, struct taken_step taken) {
  const struct rank_state *state = view(cursor, taken.rank);
  const struct reply_head *head = (const void *)(ranks_reply_words(cursor->model->ranks, taken.reply).items + 1);
  if (!head->yes && taken.reply != loops_no(cursor)) return state->shadows.items[0].stack;
  settle(cursor, taken.rank);
  if (state->services.count && head->yes && record_kind(cursor->store, taken.call) != RECORD_WAIT)
    return blame(cursor, state->services.items);
  uint32_t blamed = find_conflict(cursor, taken, 0);
  if (blamed == NO_BLAME) blamed = shadows_follow(cursor, taken.rank, taken.call, taken.reply, taken.step);
  return blamed == NO_BLAME ? shadows_serve(cursor, taken.rank) : blamed;
}

static uint32_t watch_step(struct cursor *cursor, struct taken_step taken) {
  const struct model *model = cursor->model;
  if (model->relies_on_tags && model->has_any_tag) return record_stack(cursor->store, model->relies_on_tags);
  mark_late_receives(cursor, taken);
  if (!view(cursor, taken.rank)->shadows.count ||
      (taken.reply == loops_no(cursor) && !loops_is_exit(cursor, taken.step)))
    return NO_BLAME;
  struct service *service = running_service(cursor, taken.rank);
  return service ? watch_service(cursor, service, taken) : watch_answer(cursor, taken);
}

void services_watch(struct cursor *cursor, struct taken_step taken) {
  if (cursor->role == CURSOR_FOLLOWS || !goes_on(cursor)) return;
  uint32_t blamed = watch_step(cursor, taken);
  if (blamed != NO_BLAME && cursor->role == CURSOR_SEARCHES) twins_never_unite(cursor->model->twins, blamed);
  cursor->halted |= blamed != NO_BLAME || twins_need_restart(cursor->model->twins);
}
