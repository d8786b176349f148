#include "causes/accounts.h"

enum { LOOK_BACK = 256 }; // calls of a trail, for the peers of one place

static int rank_of(const struct oddity *oddity) {
  return oddity->made.calls[0]->rank;
}

static struct envelope envelope_in(const struct books *books, const struct entry *call, enum role role) {
  return call->records[role] ? envelope_of(books->scene->store, call->records[role]) : (struct envelope){.role = ROLES};
}

static enum role counterpart(enum role role) {
  return role == ROLE_SEND ? ROLE_RECEIVE : role == ROLE_RECEIVE ? ROLE_SEND : role;
}

static bool accepts(int peer, int rank) {
  return peer == rank || peer == ANY_RANK;
}

static bool is_member(const struct books *books, uint32_t join, int rank) {
  struct word_list members = record_words(books->scene->store, join, JOIN_MEMBERS);
  for (size_t i = 0; i < members.count; i++)
    if (members.items[i] == (uint32_t)rank) return true;
  return false;
}

// Two ranks that have made the call tell whom it is for: always the same rank, or one at the same distance.
static bool others_aim_at(const struct books *books, const struct entry *usual, enum role role, int rank, int peer) {
  const struct point *point = trails_point(&books->trails, usual);
  struct envelope first = envelope_in(books, point->first, role), last = envelope_in(books, point->last, role);
  int size = books->scene->size;
  if (point->first == point->last || first.role != role || last.role != role) return false;
  if (first.peer == last.peer) return accepts(first.peer, peer);
  return (first.peer - point->first->rank - peer + rank) % size == 0 &&
         (last.peer - point->last->rank - peer + rank) % size == 0;
}

// Whether the missing call would have been for this peer. The rank's own calls from its place tell best.
static bool aims_at(const struct books *books, const struct oddity *oddity, const struct entry *usual, enum role role,
                    int peer) {
  int rank = rank_of(oddity);
  if (usual->rank == rank) return accepts(envelope_in(books, usual, role).peer, peer);
  const struct entry *const *first = trails_from(&books->trails, rank, 0).calls;
  for (const struct entry *const *own = oddity->made.calls; own > first && own + LOOK_BACK > oddity->made.calls;) {
    const struct entry *call = *--own;
    if (call->place == usual->place && call->records[role] && accepts(envelope_in(books, call, role).peer, peer))
      return true;
  }
  return others_aim_at(books, usual, role, rank, peer);
}

// A message that was missing, or too many, would have kept its receiver from the next collective.
static bool has_met_since(const struct books *books, const struct oddity *oddity) {
  for (size_t i = 0; i < oddity->made.count; i++)
    if (oddity->made.calls[i]->records[ROLE_JOIN]) return !scene_is_open(books->scene, oddity->made.calls[i]);
  return false;
}

static bool is_missing(const struct oddity *oddity) {
  return oddity->kind == CAUSE_SKIPPED || oddity->kind == CAUSE_FEWER;
}

// Whether the peer has an oddity that makes up for this one, as when both leave out a message on purpose.
static bool is_answered(const struct books *books, const struct oddity *oddity, enum role role, int peer) {
  array_each(other, &books->oddities) {
    if (rank_of(other) != peer || (other->is_shared && oddity->of_others) || is_missing(other) != is_missing(oddity))
      continue;
    if (other->kind == CAUSE_DEPARTURE && !other->breaks_routine) continue; // it has a role of its own
    for (size_t i = 0; i < other->usual.count; i++) {
      const struct entry *call = is_missing(other) ? other->usual.calls[i] : other->made.calls[0];
      if (!call->records[counterpart(role)]) continue;
      if (role == ROLE_JOIN) return true;
      if (is_missing(other) ? aims_at(books, other, call, counterpart(role), rank_of(oddity))
                            : accepts(envelope_in(books, call, counterpart(role)).peer, rank_of(oddity)))
        return true;
    }
  }
  return false;
}

static size_t count_open_joins(const struct scene *scene, int rank, uint64_t context) {
  size_t count = 0;
  array_each(debt, &scene->debts) {
    count += debt->call->rank == rank && debt->envelope.role == ROLE_JOIN && debt->envelope.context == context;
  }
  return count;
}

// Whether another rank's collective lacks this one, or has it at the wrong call.
static bool holds_up(const struct books *books, int rank, const struct debt *join) {
  const struct scene *scene = books->scene;
  uint64_t context = join->envelope.context;
  return is_member(books, join->record, rank) &&
         (scene->finding->sides.count ||
          count_open_joins(scene, rank, context) < count_open_joins(scene, join->call->rank, context));
}

static bool calls_from(const struct books *books, int rank, uint32_t place) {
  struct stretch trail = trails_from(&books->trails, rank, 0);
  for (size_t i = 0; i < trail.count; i++)
    if (trail.calls[i]->place == place) return true;
  return false;
}

// The others are still in the missing call; or later calls have stood in for it, until one was left over.
static bool lacks_join(const struct books *books, const struct oddity *oddity, const struct entry *usual,
                       const struct debt *debt) {
  bool is_it = debt->call->place == usual->place && debt->call->ordinal == usual->ordinal;
  bool has_context = debt->envelope.context == envelope_in(books, usual, ROLE_JOIN).context;
  return (is_it || has_context || debt->call->place == usual->place) && holds_up(books, rank_of(oddity), debt) &&
         (is_it || calls_from(books, rank_of(oddity), usual->place));
}

// A wildcard doesn't say whose message it lacks, and workers that share tasks end after different numbers of them.
static bool lacks_message(const struct books *books, const struct oddity *oddity, const struct entry *usual,
                          const struct debt *debt) {
  bool may_be_done = oddity->kind == CAUSE_FEWER || !oddity->made.calls[0]->site;
  return accepts(debt->envelope.peer, rank_of(oddity)) &&
         (debt->envelope.peer != ANY_RANK || !may_be_done || oddity->is_minority) &&
         aims_at(books, oddity, usual, counterpart(debt->envelope.role), debt->call->rank) &&
         !has_met_since(books, oddity);
}

static bool is_missed(const struct books *books, const struct oddity *oddity, const struct entry *usual) {
  array_each(debt, &books->scene->debts) {
    enum role role = counterpart(debt->envelope.role);
    if (debt->call->rank == rank_of(oddity) || !usual->records[role]) continue;
    if ((role == ROLE_JOIN ? lacks_join : lacks_message)(books, oddity, usual, debt) &&
        !is_answered(books, oddity, role, debt->call->rank))
      return true;
  }
  return false;
}

// Whether a wildcard has taken its message, and so may have left that of another rank.
static bool has_displaced(const struct books *books, const struct entry *send) {
  array_each(pick, &books->scene->chronicle.picks) {
    if (pick->send == send->event) return pick->choice;
  }
  return false;
}

// Whether the call has taken the partner of a later one like it, and so on, until that of the debt was left over.
static bool has_shifted(const struct books *books, const struct oddity *oddity, const struct debt *debt) {
  const struct entry *call = oddity->made.calls[0];
  struct envelope left = debt->envelope, own = envelope_in(books, call, left.role);
  if (own.role != left.role || own.context != left.context || own.peer != left.peer || own.tag != left.tag)
    return false;
  bool is_own = debt->call->rank == call->rank;
  if (left.role == ROLE_JOIN) return is_own && oddity->breaks_routine && oddity->of_others;
  if (is_own ? !oddity->breaks_routine : debt->call->place != call->place || !has_displaced(books, call)) return false;
  return !has_met_since(books, oddity) && !is_answered(books, oddity, left.role, left.peer);
}

// Of two ranks that part at once, nothing says which has a call too many, and which one too few.
static bool is_surplus(const struct books *books, const struct oddity *oddity) {
  if (!oddity->breaks_routine && !oddity->is_minority) return false;
  array_each(debt, &books->scene->debts) {
    if (debt->call == oddity->made.calls[0] || has_shifted(books, oddity, debt)) return true;
  }
  return false;
}

static uint64_t function_of(const struct books *books, const struct entry *call) {
  return call->site ? site_call(books->scene->store, call->site)->function : UINT64_MAX;
}

// Nothing says what the rank would have done next. So it must be stuck right there, and have left the others'
// routine or a collective of its own routine, or be one of a few that stay in a loop, miss a collective or call one
// alone.
static bool is_astray(const struct books *books, const struct oddity *oddity) {
  const struct entry *call = oddity->made.calls[0], *usual = oddity->usual.calls[0];
  if (!scene_is_open(books->scene, call) || function_of(books, call) == function_of(books, usual)) return false;
  if (!oddity->of_others) return usual->records[ROLE_JOIN] && is_missed(books, oddity, usual);
  bool stays_in_loop = oddity->made.calls[-1]->ordinal > 1 && (call->ordinal > 1 || !usual->site);
  if (oddity->breaks_routine || (oddity->is_minority && stays_in_loop)) return true;
  return oddity->is_minority &&
         (call->records[ROLE_JOIN] || (usual->records[ROLE_JOIN] && scene_is_open(books->scene, usual)));
}

const struct entry *accounts_explaining_call(const struct books *books, const struct oddity *oddity) {
  if (oddity->is_shared) return NULL;
  if (!is_missing(oddity))
    return (oddity->kind == CAUSE_EXTRA ? is_surplus : is_astray)(books, oddity) ? oddity->made.calls[0] : NULL;
  for (size_t i = 0; i < oddity->usual.count; i++)
    if (is_missed(books, oddity, oddity->usual.calls[i])) return oddity->usual.calls[i];
  return NULL;
}
