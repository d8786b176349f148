#include "findings/findings.h"

#include "debuginfo/modules.h"
#include "findings/ignore.h"
#include "findings/libraries.h"
#include "support/invariant.h"

void findings_init(struct findings *findings, struct finding_policy policy, struct store *store,
                   struct places *places) {
  *findings = (struct findings){.policy = policy, .store = store, .places = places, .wanted = NO_FINDING};
  intern_init(&findings->identities);
}

void findings_init_beside(struct findings *findings, struct finding_policy policy, const struct findings *others) {
  findings_init(findings, policy, others->store, others->places);
  findings->refresh_places = others->refresh_places;
  findings->context = others->context;
}

static void forget_description(struct finding *finding) {
  free(finding->message);
  json_decref(finding->details);
  json_decref(finding->differing);
  finding->message = NULL;
  finding->details = finding->differing = NULL;
  array_each(stuck, &finding->stuck) {
    free(stuck->on.items);
    free(stuck->on_threads.items);
    free(stuck->text);
  }
  array_each(side, &finding->sides) {
    free(side->ranks.items);
    free(side->function);
    json_decref(side->arguments);
  }
  finding->locations.count = finding->stuck.count = finding->sides.count = 0;
}

static void finding_free(struct finding *finding) {
  forget_description(finding);
  free(finding->library);
  free(finding->locations.items);
  free(finding->stuck.items);
  free(finding->sides.items);
  json_decref(finding->schedule);
  json_decref(finding->platform);
  trace_free(&finding->trace);
  cause_free(&finding->cause);
  free(finding);
}

void findings_free(struct findings *findings) {
  array_each(finding, &findings->all) finding_free(*finding);
  free(findings->all.items);
  intern_free(&findings->identities);
  free(findings->draft.locations.items);
  free(findings->undecided);
  free(findings->undecided_at.items);
  free(findings->own_stacks.items);
  free(findings->source_stacks.items);
  bounds_free(&findings->bounds);
}

void findings_draft(struct findings *findings, enum finding_kind kind, bool returned) {
  findings->draft.kind = kind;
  findings->draft.follows_shared_load = false;
  findings->draft.locations.count = 0;
  findings->draft_returned = returned;
}

void findings_locate(struct findings *findings, struct location location) {
  array_push(&findings->draft.locations, location);
}

uint32_t findings_own_stack(struct findings *findings, uint32_t stack) {
  array_extend(&findings->own_stacks, (size_t)stack + 1);
  if (findings->own_stacks.items[stack]) return findings->own_stacks.items[stack];
  struct bytes field = store_field(findings->store, stack);
  const uint64_t *frames = field.bytes;
  ARRAY(uint64_t) own = {0};
  for (size_t i = 0; i < field.size / sizeof *frames; i++) {
    const struct module *module = modules_find_code(places_modules(findings->places), frames[i]);
    if (!module || module->origin != MODULE_INTERNAL) array_push(&own, frames[i]);
  }
  uint32_t id = own.count ? intern_add(&findings->store->fields, own.items, own.count * sizeof *frames) : stack;
  free(own.items);
  return findings->own_stacks.items[stack] = id;
}

uint32_t findings_source_stack(struct findings *findings, uint32_t stack) {
  array_extend(&findings->source_stacks, (size_t)stack + 1);
  if (findings->source_stacks.items[stack]) return findings->source_stacks.items[stack];
  char *text = frames_text(findings->store, findings->places, stack);
  uint32_t id = intern_add(&findings->store->fields, text, strlen(text));
  free(text);
  return findings->source_stacks.items[stack] = id;
}

// The same kind at the same set of stacks is the same finding, whichever ranks are there.
static uint32_t identify(struct findings *findings) {
  const locations *at = &findings->draft.locations;
  uint32_t key[at->count + 1];
  key[0] = 2 * findings->draft.kind + findings->draft_returned;
  for (size_t i = 0; i < at->count; i++) key[i + 1] = findings_own_stack(findings, at->items[i].stack);
  words stacks = {key + 1, at->count, at->count};
  words_sort(&stacks);
  return intern_add_words(&findings->identities, key, stacks.count + 1) - 1;
}

uint32_t findings_identified(const struct findings *findings, words *identity) {
  words stacks = {identity->items + 1, identity->count - 1, identity->count - 1};
  words_sort(&stacks);
  uint32_t id = intern_find(&findings->identities, identity->items, (stacks.count + 1) * sizeof(uint32_t));
  return id == NOT_INTERNED ? NO_FINDING : id - 1;
}

static bool is_in_program(const struct findings *findings, uint32_t stack) {
  place_list frames = frames_of(findings->store, findings->places, stack);
  bool own = frames_own(&frames) != NULL;
  free(frames.items);
  return own;
}

// What is found after main has returned has no place of its own. Its other places stand for it, or else main does.
static struct finding *take_locations(struct findings *findings, struct finding *finding) {
  forget_description(finding);
  array_each(location, &findings->draft.locations) array_push(&finding->locations, *location);
  if (!finding->locations.count || is_in_program(findings, finding->locations.items[0].stack)) return finding;
  uint64_t start = places_main(findings->places);
  if (finding->locations.count > 1)
    array_remove(&finding->locations, 0);
  else if (start)
    finding->locations.items[0].stack = intern_add(&findings->store->fields, &start, sizeof start);
  return finding;
}

static bool is_ignored(const struct findings *findings, const struct finding *finding) {
  place_list frames = {0};
  if (findings->policy.ignore_count && finding->locations.count)
    frames = frames_of(findings->store, findings->places, finding->locations.items[0].stack);
  bool ignored = ignore_applies(&findings->policy, finding->kind, &frames);
  free(frames.items);
  return ignored;
}

static char *library_at(const struct findings *findings, uint32_t stack) {
  place_list frames = frames_of(findings->store, findings->places, stack);
  const struct place *innermost = libraries_inside(&frames).innermost;
  char *library = innermost ? libraries_name(innermost) : NULL;
  free(frames.items);
  return library;
}

bool findings_is_in_library(const struct findings *findings, uint32_t stack) {
  findings->refresh_places(findings->context);
  char *library = library_at(findings, stack);
  bool is_inside = library != NULL;
  free(library);
  return is_inside;
}

// That of the first place, if all lie in libraries.
static char *library_of_draft(const struct findings *findings) {
  char *library = NULL;
  for (size_t i = findings->draft.locations.count; i--;) {
    free(library);
    library = library_at(findings, findings->draft.locations.items[i].stack);
    if (!library) break;
  }
  return library;
}

static void add_finding(struct findings *findings) {
  findings->refresh_places(findings->context);
  struct finding *finding = take_locations(findings, alloc_zeroed(1, sizeof *finding));
  finding->kind = findings->draft.kind;
  finding->follows_shared_load = findings->draft.follows_shared_load;
  finding->library = library_of_draft(findings);
  finding->is_error = findings->policy.strict || (finding_type(finding->kind)->is_error && !findings->draft_returned);
  finding->ignored = is_ignored(findings, finding);
  array_push(&findings->all, finding);
}

struct finding *findings_admit(struct findings *findings) {
  if (findings->stop) return NULL;
  uint32_t index = findings->latest = identify(findings);
  bool is_new = index == findings->all.count;
  if (is_new) add_finding(findings);
  struct finding *finding = findings->all.items[index];
  if (index == findings->wanted) {
    findings->stop = true;
    return take_locations(findings, finding);
  }
  if (finding->ignored) return NULL;
  findings->stop = finding->is_error && !findings->policy.keep_going && !finding_is_symptom(finding);
  return is_new ? finding : NULL;
}

void findings_undecided(struct findings *findings, char *reason, struct location where) {
  if (findings->undecided) {
    free(reason);
    return;
  }
  findings->undecided = reason;
  if (where.stack) array_push(&findings->undecided_at, where);
}

void findings_bound(struct findings *findings, enum bound_kind kind, struct location where, const char *subject) {
  uint32_t field = subject ? intern_add(&findings->store->fields, subject, strlen(subject)) : 0;
  findings_take_bound(findings, (struct bound){kind, where, field});
}

void findings_take_bound(struct findings *findings, struct bound bound) {
  bound.where.stack = findings_own_stack(findings, bound.where.stack);
  bounds_add(&findings->bounds, bound);
}

void findings_reclassify(struct findings *findings, struct finding *finding, enum finding_kind kind) {
  finding->kind = kind;
  finding->ignored = !finding->is_error && is_ignored(findings, finding);
}

bool findings_latest_is_ignored(const struct findings *findings) {
  return findings->all.count && findings->all.items[findings->latest]->ignored;
}

void findings_end_schedule(struct findings *findings) {
  if (!findings->all.count || findings->undecided) return;
  const struct finding *finding = findings->all.items[findings->latest];
  if (finding->is_error && !finding->ignored) return;
  findings_undecided(findings,
                     alloc_format("a schedule can't be followed past the %s '%s'",
                                  finding->ignored ? "ignored finding" : "warning", finding_type(finding->kind)->name),
                     finding->locations.items[0]);
}

bool finding_is_symptom(const struct finding *finding) {
  return finding->follows_shared_load ||
         (finding->library && (finding->kind == FINDING_IO_RACE || finding->kind == FINDING_IO_UNSYNCED));
}

bool finding_is_like(const struct finding *finding, const struct finding *other) {
  if (finding->kind != other->kind || !finding->locations.count != !other->locations.count) return false;
  return !finding->locations.count || finding->locations.items[0].stack == other->locations.items[0].stack;
}

bool findings_have_like(const struct findings *findings, const struct finding *other) {
  array_each(finding, &findings->all) {
    if (finding_is_like(*finding, other)) return true;
  }
  return false;
}

struct finding *findings_adopt(struct findings *findings, struct findings *from, uint32_t index) {
  struct finding *finding = from->all.items[index];
  assert(findings->store == from->store && !finding->ignored);
  findings_draft(findings, finding->kind, false);
  array_each(location, &finding->locations) findings_locate(findings, *location);
  if (findings_have_like(findings, finding) || identify(findings) < findings->all.count) return NULL;
  from->all.items[index] = alloc_zeroed(1, sizeof *finding);
  from->all.items[index]->ignored = true;
  finding->is_error |= findings->policy.strict;
  array_push(&findings->all, finding);
  return finding;
}

bool findings_have_error(const struct findings *findings) {
  array_each(finding, &findings->all) {
    if ((*finding)->is_error && !(*finding)->ignored) return true;
  }
  return false;
}
