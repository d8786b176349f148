#include "model/collectives/agreement.h"

#include "findings/details.h"

// In the order in which they are reported.
static const struct agreement_rule RULES[] = {
    {ASPECT_FUNCTION, FINDING_COLLECTIVE_FUNCTION, true},
    {ASPECT_MODE, FINDING_COLLECTIVE_MODE, false},
    {ASPECT_MEMBERS, FINDING_COLLECTIVE_ARGUMENT, true},
    {ASPECT_ROOT, FINDING_COLLECTIVE_ROOT, true},
    {ASPECT_OPERATION, FINDING_COLLECTIVE_OPERATION, false},
    {ASPECT_PLACE, FINDING_COLLECTIVE_IN_PLACE, false},
    {ASPECT_TERMS, FINDING_COLLECTIVE_ARGUMENT, true},
    {ASPECT_TYPE, FINDING_COLLECTIVE_TYPE, false},
    {ASPECT_COUNT, FINDING_COLLECTIVE_COUNT, true},
    {ASPECT_USER_OPERATION, FINDING_COLLECTIVE_USER_OPERATION, false},
    {ASPECT_UNTYPED, FINDING_UNTYPED_MATCH, false},
    {ASPECT_SYNONYMS, FINDING_SYNONYMS, false},
};

_Static_assert(sizeof RULES / sizeof *RULES == AGREEMENT_RULES, "each rule has a place for its disagreement");

// One between two ranks goes before one of a rank with itself.
static void note(struct disagreements *found, enum aspect aspect, struct disagreement disagreement) {
  size_t index = 0;
  while (index < AGREEMENT_RULES && RULES[index].aspect != aspect) index++;
  assert(index < AGREEMENT_RULES);
  struct disagreement *known = &found->by_rule[index];
  if (known->rule && (known->left != known->right || disagreement.left == disagreement.right)) return;
  found->count += !known->rule;
  found->errors += !known->rule && finding_type(RULES[index].kind)->is_error;
  *known = disagreement;
  known->rule = &RULES[index];
}

static void compare_terms(const struct cursor *cursor, struct disagreement pair, enum join_field field,
                          struct disagreements *found) {
  uint32_t left = record_field(cursor->store, pair.left->join->record, field);
  uint32_t right = record_field(cursor->store, pair.right->join->record, field);
  if (left == right) return;
  json_t *own = details_read(store_field(cursor->store, left)), *value;
  json_t *others = details_read(store_field(cursor->store, right));
  const char *name;
  json_object_foreach(own, name, value) {
    snprintf(pair.term, sizeof pair.term, "%s", name);
    const json_t *other = json_object_get(others, name);
    if (other && !json_equal(value, other)) note(found, ASPECT_TERMS, pair);
  }
  json_decref(own);
  json_decref(others);
}

static void compare_data(const struct cursor *cursor, const struct member *sender, const struct member *receiver,
                         struct disagreements *found) {
  uint32_t from = sender->join->record, to = receiver->join->record;
  struct route_pairs pairs = {routes_with(routes_of(cursor, from, JOIN_SENDS), receiver->rank),
                              routes_with(routes_of(cursor, to, JOIN_RECEIVES), sender->rank)};
  for (struct route_pair routes; routes_next_pair(&pairs, &routes);) {
    if (route_signature_field(cursor, from, routes.send) == route_signature_field(cursor, to, routes.receive)) continue;
    struct disagreement pair = {.left = sender, .right = receiver, .routes = routes};
    struct signature sent = route_signature(cursor, from, routes.send),
                     wanted = route_signature(cursor, to, routes.receive);
    enum signature_match match =
        signature_match_in(cursor->model->options.rules.edition, signature_compare(sent, wanted, &pair.element));
    if (match == SIGNATURE_DIFFERS) note(found, ASPECT_TYPE, pair);
    if (signature_bytes(sent) != signature_bytes(wanted))
      note(found, ASPECT_COUNT, pair);
    else if (match == SIGNATURE_UNTYPED)
      note(found, ASPECT_UNTYPED, pair);
    else if (match == SIGNATURE_SYNONYMS)
      note(found, ASPECT_SYNONYMS, pair);
  }
}

static void compare(const struct cursor *cursor, const struct member *left, const struct member *right,
                    struct disagreements *found) {
  const struct join_head *a = join_head(cursor, left->join->record), *b = join_head(cursor, right->join->record);
  struct disagreement pair = {.left = left, .right = right};
  if (a->function != b->function) {
    note(found, ASPECT_FUNCTION, pair);
    return;
  }
  if (record_field(cursor->store, left->join->record, JOIN_MEMBERS) !=
      record_field(cursor->store, right->join->record, JOIN_MEMBERS))
    note(found, ASPECT_MEMBERS, pair);
  if (a->mode != b->mode) note(found, ASPECT_MODE, pair);
  if (a->root != b->root && a->root != NO_RANK && b->root != NO_RANK) note(found, ASPECT_ROOT, pair);
  bool both_reduce = (a->operation || a->user_function) && (b->operation || b->user_function);
  if (both_reduce && a->operation != b->operation)
    note(found, ASPECT_OPERATION, pair);
  else if (both_reduce && a->user_function != b->user_function)
    note(found, ASPECT_USER_OPERATION, pair);
  if (a->place != b->place && a->place != PLACE_FREE && b->place != PLACE_FREE) note(found, ASPECT_PLACE, pair);
  compare_terms(cursor, pair, JOIN_TERMS, found);
  if (a->side == b->side) compare_terms(cursor, pair, JOIN_SIDE_TERMS, found);
  compare_data(cursor, left, right, found);
  if (left != right) compare_data(cursor, right, left, found);
}

static void clear(struct disagreements *found) {
  found->count = found->errors = 0;
  for (size_t i = 0; i < AGREEMENT_RULES; i++) found->by_rule[i].rule = NULL;
}

void agreement_of_newcomer(const struct cursor *cursor, const struct gathering *gathering, int newcomer,
                           struct disagreements *found) {
  clear(found);
  array_each(member, &gathering->members) {
    if (member->join) compare(cursor, member, gathering_member(gathering, newcomer), found);
  }
}

void agreement_of_all(const struct cursor *cursor, const struct gathering *gathering, struct disagreements *found) {
  const struct member *end = gathering->members.items + gathering->members.count;
  clear(found);
  array_each(left, &gathering->members) {
    for (const struct member *right = left; left->join && right < end; right++)
      if (right->join) compare(cursor, left, right, found);
  }
}
