#include "causes/near_miss.h"

// A sender that is held up by a third rank may only not have come to the right message yet.
static bool has_no_more_to_send(const struct scene *scene, int sender, int receiver) {
  bool has_ended = true;
  array_each(stuck, &scene->finding->stuck) {
    if (stuck->rank != sender) continue;
    has_ended = false;
    array_each(partner, &stuck->on) {
      if (*partner == (uint32_t)receiver) return true;
    }
  }
  return has_ended;
}

static enum cause_kind difference_of(const struct debt *receive, const struct debt *send) {
  struct envelope wanted = receive->envelope, sent = send->envelope;
  if (sent.role != ROLE_SEND || sent.peer != receive->call->rank ||
      (wanted.peer != ANY_RANK && wanted.peer != send->call->rank))
    return CAUSE_NONE;
  bool has_tag = wanted.tag == ANY_TAG || wanted.tag == sent.tag, has_context = wanted.context == sent.context;
  return has_tag == has_context ? CAUSE_NONE : has_tag ? CAUSE_COMMUNICATOR : CAUSE_TAG;
}

// How many other calls from its place have the same tag and communicator.
static size_t count_alike(const struct scene *scene, const struct debt *debt) {
  size_t count = 0;
  array_each(entry, &scene->chronicle.entries) {
    if (entry->place != debt->call->place || entry == debt->call || !entry->records[debt->envelope.role]) continue;
    struct envelope own = envelope_of(scene->store, entry->records[debt->envelope.role]);
    count += own.tag == debt->envelope.tag && own.context == debt->envelope.context;
  }
  return count;
}

static struct cause describe(const struct scene *scene, const struct debt *receive, const struct debt *send) {
  struct cause cause = {difference_of(receive, send), .call = entry_cite(receive->call),
                        .send = entry_cite(send->call)};
  const struct debt *odd = count_alike(scene, receive) < count_alike(scene, send) ? receive : send;
  array_push(&cause.ranks, (uint32_t)odd->call->rank);
  cause.event = odd->call->event;
  cause.wanted_tag = receive->envelope.tag;
  cause.sent_tag = send->envelope.tag;
  return cause;
}

// A message that the rank has taken the like of before, at another place, is not meant for this receive.
static bool has_a_taker(const struct scene *scene, const struct debt *receive, const struct debt *send) {
  array_each(pick, &scene->chronicle.picks) {
    const struct entry *call = chronicle_find(&scene->chronicle, pick->call);
    const struct entry *taken = chronicle_find(&scene->chronicle, pick->send);
    if (!call || !taken || !taken->records[ROLE_SEND] || taken->place != send->call->place) continue;
    if (call->place == receive->call->place) return false;
    if (call->rank == receive->call->rank) return true;
  }
  return false;
}

struct cause near_miss_find(const struct scene *scene) {
  array_each(receive, &scene->debts) {
    if (receive->envelope.role != ROLE_RECEIVE) continue;
    array_each(send, &scene->debts) {
      if (watch_glance(scene->lab->watch)) return (struct cause){0};
      if (difference_of(receive, send) && has_no_more_to_send(scene, send->call->rank, receive->call->rank) &&
          !has_a_taker(scene, receive, send))
        return describe(scene, receive, send);
    }
  }
  return (struct cause){0};
}
