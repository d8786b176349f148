#include "causes/parting.h"

#include "causes/accounts.h"

struct suspect {
  const struct oddity *oddity;
  const struct entry *call; // that accounts for a debt
};

typedef ARRAY(struct suspect) suspects;

static const struct entry *odd_call(struct suspect suspect) {
  return suspect.oddity->made.calls[0];
}

// What a rank does after its first slip follows from that.
static suspects list_suspects(const struct books *books) {
  suspects all = {0};
  array_each(oddity, &books->oddities) {
    if (watch_look(books->scene->lab->watch)) break;
    struct suspect *last = all.count ? &all.items[all.count - 1] : NULL, next = {.oddity = oddity};
    bool has_one = last && odd_call(*last)->rank == odd_call(next)->rank;
    if (has_one && (odd_call(*last) != odd_call(next) || last->oddity->kind != CAUSE_DEPARTURE)) continue;
    next.call = accounts_explaining_call(books, oddity);
    all.count -= has_one && next.call;
    if (next.call) array_push(&all, next);
  }
  return all;
}

// A departure says least: with one rank's slip, it may be the others who seem to leave its way.
static int weight_of(struct suspect suspect) {
  return 2 * suspect.oddity->breaks_routine + (suspect.oddity->kind != CAUSE_DEPARTURE);
}

static bool outweighs(struct suspect one, struct suspect other) {
  int difference = weight_of(one) - weight_of(other);
  return difference ? difference > 0 : odd_call(one)->event < odd_call(other)->event;
}

static bool does_alike(struct suspect suspect, const struct oddity *other) {
  const struct oddity *own = suspect.oddity;
  return other->kind == own->kind && other->of_others == own->of_others &&
         other->made.calls[0]->place == odd_call(suspect)->place &&
         other->usual.calls[0]->place == own->usual.calls[0]->place &&
         other->usual.calls[0]->ordinal == own->usual.calls[0]->ordinal;
}

// Those that have made the usual call of this point, and are not odd themselves.
static void add_others(const struct books *books, const struct entry *usual, struct cause *cause) {
  array_each(entry, &books->scene->chronicle.entries) {
    if (entry->place == usual->place && entry->ordinal == usual->ordinal)
      array_push(&cause->others, (uint32_t)entry->rank);
  }
  words_sort(&cause->others);
  array_each(rank, &cause->ranks) {
    for (size_t i = cause->others.count; i--;)
      if (cause->others.items[i] == *rank) array_remove(&cause->others, i);
  }
}

// A call of an earlier round stands for one that the rank has not made.
static struct citation cite_usual(const struct books *books, struct suspect suspect, const struct entry *usual) {
  struct citation citation = entry_cite(usual);
  if (suspect.oddity->of_others) return citation;
  citation.event = citation.sends = 0;
  citation.ordinal = 1;
  for (const struct entry *const *own = trails_from(&books->trails, usual->rank, 0).calls;
       own < suspect.oddity->made.calls; own++)
    citation.ordinal += (*own)->place == usual->place;
  return citation;
}

// Those that are in the collective from which a rank has stayed away.
static void add_waiting(const struct books *books, const struct entry *usual, uint32_t ordinal, words *ranks) {
  array_each(debt, &books->scene->debts) {
    if (debt->envelope.role == ROLE_JOIN && debt->call->rank != usual->rank && debt->call->place == usual->place &&
        debt->call->ordinal == ordinal)
      array_push(ranks, (uint32_t)debt->call->rank);
  }
  words_sort(ranks);
}

static struct cause describe(const struct books *books, const suspects *all, struct suspect suspect) {
  struct cause cause = {suspect.oddity->kind, .event = odd_call(suspect)->event};
  array_each(other, all) {
    if (does_alike(suspect, other->oddity)) array_push(&cause.ranks, (uint32_t)odd_call(*other)->rank);
  }
  bool is_made = suspect.call == odd_call(suspect);
  const struct entry *due = is_made ? suspect.oddity->usual.calls[0] : suspect.call;
  struct citation made = entry_cite(odd_call(suspect)), usual = cite_usual(books, suspect, due);
  if (suspect.oddity->of_others)
    add_others(books, due, &cause);
  else
    add_waiting(books, due, usual.ordinal, &cause.others);
  cause.call = is_made ? made : usual;
  cause.instead = is_made ? usual : made;
  return cause;
}

// A departure to a function that the rank has never called may be the start of something that is right in itself.
static bool is_telling(const struct books *books, struct suspect suspect) {
  if (suspect.oddity->kind != CAUSE_DEPARTURE || !suspect.oddity->breaks_routine) return suspect.oddity->breaks_routine;
  const struct store *store = books->scene->store;
  const struct entry *const *own = trails_from(&books->trails, suspect.call->rank, 1).calls;
  for (; own < suspect.oddity->made.calls; own++)
    if (site_call(store, (*own)->site)->function == site_call(store, suspect.call->site)->function) return true;
  return false;
}

struct cause parting_find(const struct scene *scene, bool *breaks_routine) {
  struct cause cause = {0};
  *breaks_routine = false;
  if (!scene->debts.count) return cause;
  struct books books = {.scene = scene};
  trails_lay(&books.trails, scene);
  oddities_list(scene, &books.trails, &books.oddities);
  suspects all = list_suspects(&books);
  const struct suspect *chief = all.items;
  array_each(suspect, &all) chief = outweighs(*suspect, *chief) ? suspect : chief;
  if (all.count && !scene->lab->watch->reason) {
    cause = describe(&books, &all, *chief);
    *breaks_routine = is_telling(&books, *chief);
  }
  free(all.items);
  free(books.oddities.items);
  trails_free(&books.trails);
  return cause;
}
