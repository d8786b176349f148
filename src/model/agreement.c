#include "model/agreement.h"

#include "findings/wording.h"
#include "model/mismatch.h"

// In the order in which they are reported.
enum aspect { FUNCTION, MODE, MEMBERS, ROOT, OPERATION, PLACE, TERMS, TYPE, COUNT, USER_OPERATION, UNTYPED, ASPECTS };

static const struct {
  enum finding_kind kind;
  bool halts;
} RULES[ASPECTS] = {
    [FUNCTION] = {FINDING_COLLECTIVE_FUNCTION, true},    [MODE] = {FINDING_COLLECTIVE_MODE, false},
    [MEMBERS] = {FINDING_COLLECTIVE_ARGUMENT, true},     [ROOT] = {FINDING_COLLECTIVE_ROOT, true},
    [OPERATION] = {FINDING_COLLECTIVE_OPERATION, false}, [PLACE] = {FINDING_COLLECTIVE_IN_PLACE, false},
    [TERMS] = {FINDING_COLLECTIVE_ARGUMENT, true},       [TYPE] = {FINDING_COLLECTIVE_TYPE, false},
    [COUNT] = {FINDING_COLLECTIVE_COUNT, true},          [USER_OPERATION] = {FINDING_COLLECTIVE_USER_OPERATION, false},
    [UNTYPED] = {FINDING_UNTYPED_MATCH, false},
};

// The first disagreement in each aspect; one between two ranks goes before one of a rank with itself.
struct comparison {
  unsigned found; // a bit for each
  struct disagreement first[ASPECTS];
};

static void note(struct comparison *comparison, enum aspect aspect, struct disagreement disagreement) {
  const struct disagreement *known = comparison->found >> aspect & 1 ? &comparison->first[aspect] : NULL;
  if (known && (known->left != known->right || disagreement.left == disagreement.right)) return;
  comparison->found |= 1U << aspect;
  disagreement.kind = RULES[aspect].kind;
  comparison->first[aspect] = disagreement;
}

static void compare_terms(const struct model *model, struct disagreement pair, enum join_field field,
                          struct comparison *comparison) {
  uint32_t left = record_field(model->store, pair.left->join->record, field);
  uint32_t right = record_field(model->store, pair.right->join->record, field);
  if (left == right) return;
  struct bytes lines = store_field(model->store, left);
  for (struct line line; wording_next_line(&lines, &line);) {
    pair.term = line.name;
    pair.left_value = line.value;
    pair.right_value = wording_look_up(store_field(model->store, right), line.name);
    if (pair.right_value.bytes && !bytes_equal(pair.left_value, pair.right_value)) note(comparison, TERMS, pair);
  }
}

static void compare_data(struct model *model, const struct member *sender, const struct member *receiver,
                         struct comparison *comparison) {
  uint32_t from = sender->join->record, to = receiver->join->record;
  struct edge_pairs pairs = {edges_with(edges_of(model, from, JOIN_SENDS), receiver->rank),
                             edges_with(edges_of(model, to, JOIN_RECEIVES), sender->rank)};
  for (struct disagreement pair = {.left = sender, .right = receiver}; edges_next_pair(&pairs, &pair.edges);) {
    if (edge_signature_field(model, from, pair.edges.send) == edge_signature_field(model, to, pair.edges.receive))
      continue;
    struct signature sent = edge_signature(model, from, pair.edges.send),
                     wanted = edge_signature(model, to, pair.edges.receive);
    enum signature_match match = signature_compare(sent, wanted, &pair.element);
    if (match == SIGNATURE_DIFFERS) note(comparison, TYPE, pair);
    if (signature_bytes(sent) != signature_bytes(wanted))
      note(comparison, COUNT, pair);
    else if (match == SIGNATURE_UNTYPED)
      note(comparison, UNTYPED, pair);
  }
}

static void compare(struct model *model, const struct member *left, const struct member *right,
                    struct comparison *comparison) {
  const struct join_head *a = join_head(model, left->join), *b = join_head(model, right->join);
  struct disagreement pair = {.left = left, .right = right};
  if (a->function != b->function) {
    note(comparison, FUNCTION, pair);
    return;
  }
  if (record_field(model->store, left->join->record, JOIN_MEMBERS) !=
      record_field(model->store, right->join->record, JOIN_MEMBERS))
    note(comparison, MEMBERS, pair);
  if (a->mode != b->mode) note(comparison, MODE, pair);
  if (a->root != b->root && a->root != NO_RANK && b->root != NO_RANK) note(comparison, ROOT, pair);
  bool both_reduce = (a->operation || a->user_function) && (b->operation || b->user_function);
  if (both_reduce && a->operation != b->operation)
    note(comparison, OPERATION, pair);
  else if (both_reduce && a->user_function != b->user_function)
    note(comparison, USER_OPERATION, pair);
  if (a->place != b->place && a->place != PLACE_FREE && b->place != PLACE_FREE) note(comparison, PLACE, pair);
  compare_terms(model, pair, JOIN_TERMS, comparison);
  if (a->side == b->side) compare_terms(model, pair, JOIN_SIDE_TERMS, comparison);
  compare_data(model, left, right, comparison);
  if (left != right) compare_data(model, right, left, comparison);
}

static void raise_aspects(struct model *model, const member_list *members, const struct comparison *comparison,
                          enum aspect first, enum aspect end) {
  for (enum aspect aspect = first; aspect < end && goes_on(model); aspect++) {
    if (!(comparison->found >> aspect & 1)) continue;
    mismatch_raise(model, members, &comparison->first[aspect]);
    if (RULES[aspect].halts) state_halt(model);
  }
}

bool agreement_holds(struct model *model, const member_list *members, const struct member *newcomer) {
  struct comparison comparison;
  comparison.found = 0;
  array_each(member, members) {
    if (member->join) compare(model, member, newcomer, &comparison);
  }
  if (comparison.found % (1U << USER_OPERATION)) return false;
  raise_aspects(model, members, &comparison, USER_OPERATION, ASPECTS);
  return true;
}

void agreement_report(struct model *model, const member_list *members) {
  struct comparison comparison = {0};
  array_each(left, members) {
    for (const struct member *right = left; left->join && right < members->items + members->count; right++)
      if (right->join) compare(model, left, right, &comparison);
  }
  raise_aspects(model, members, &comparison, FUNCTION, ASPECTS);
}
