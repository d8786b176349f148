#include "model/explain/mismatch.h"

#include <inttypes.h>

#include "findings/details.h"
#include "findings/wording.h"
#include "support/text_json.h"

enum { MOST_SIDES_IN_MESSAGE = 4 };

// A persistent collective is joined by MPI_Start, whose own arguments say nothing about it.
static bool is_started(const struct cursor *cursor, const struct member *member) {
  return !strncmp(state_function(cursor, member->join->record, ""), "MPI_Start", 9);
}

static char *function_of(const struct cursor *cursor, const struct member *member) {
  const char *base = function_name(join_head(cursor, member->join->record)->function);
  if (is_started(cursor, member)) return alloc_format("%s_init", base);
  return alloc_format("%s", state_function(cursor, member->join->record, base));
}

static const char *operation_of(const struct cursor *cursor, const struct join_head *head) {
  if (!head->user_function) return head->operation ? handle_name(head->operation) : NULL;
  const char *function = places_at(cursor->model->places, head->user_function).places[0].function;
  return function ? function : "a user's operation";
}

// It goes last, also if the call had one of that name. Takes the value.
static void put_argument(json_t *arguments, const char *name, json_t *value) {
  json_object_del(arguments, name);
  json_object_set_new(arguments, name, value);
}

static json_t *arguments_of(const struct cursor *cursor, const struct member *member,
                            const struct disagreement *disagreement) {
  const struct join_head *head = join_head(cursor, member->join->record);
  json_t *arguments = wording_arguments(cursor->store, record_site(cursor->store, member->join->record));
  const char *operation = operation_of(cursor, head);
  if (is_started(cursor, member)) json_object_clear(arguments);
  json_object_del(arguments, disagreement->term);
  if (operation) put_argument(arguments, "op", string_json(operation));
  if (is_started(cursor, member) && head->root != NO_RANK)
    put_argument(arguments, "root", json_sprintf("%d", head->root));
  if (head->place != PLACE_FREE && !json_object_get(arguments, "sendbuf"))
    put_argument(arguments, "sendbuf", json_string(head->place == PLACE_IN_PLACE ? "MPI_IN_PLACE" : "a buffer"));
  for (int field = JOIN_TERMS; *disagreement->term && field <= JOIN_SIDE_TERMS; field++) {
    json_t *terms = details_read(record_bytes(cursor->store, member->join->record, field));
    json_t *value = json_object_get(terms, disagreement->term);
    if (value) put_argument(arguments, disagreement->term, json_incref(value));
    json_decref(terms);
  }
  return arguments;
}

static json_t *differing_names(const struct disagreement *disagreement) {
  switch (disagreement->rule->aspect) {
  case ASPECT_FUNCTION:
  case ASPECT_MODE: return json_pack("[s]", "function");
  case ASPECT_MEMBERS: return json_pack("[s]", "group");
  case ASPECT_ROOT: return json_pack("[s]", "root");
  case ASPECT_OPERATION:
  case ASPECT_USER_OPERATION: return json_pack("[s]", "op");
  case ASPECT_PLACE: return json_pack("[s]", "sendbuf");
  case ASPECT_TERMS: return json_pack("[s]", disagreement->term);
  case ASPECT_COUNT: return json_pack("[sss]", "count", "sendcount", "recvcount");
  case ASPECT_TYPE:
  case ASPECT_SYNONYMS:
  case ASPECT_UNTYPED: return json_pack("[sss]", "datatype", "sendtype", "recvtype");
  }
  UNREACHABLE();
}

static void add_to_side(struct finding *finding, int rank, char *function, json_t *arguments) {
  array_each(side, &finding->sides) {
    if (strcmp(side->function, function) != 0 || !json_equal(side->arguments, arguments)) continue;
    array_push(&side->ranks, (uint32_t)rank);
    free(function);
    json_decref(arguments);
    return;
  }
  struct side side = {.function = function, .arguments = arguments};
  array_push(&side.ranks, (uint32_t)rank);
  array_push(&finding->sides, side);
}

// Sides that differ only in what the message doesn't show are one side there.
static void print_sides(const struct finding *finding, const char *const *shown, FILE *out) {
  struct finding brief = {0};
  array_each(side, &finding->sides) {
    array_each(rank, &side->ranks) {
      struct text call;
      wording_call(side->function, side->arguments, shown, text_open(&call));
      add_to_side(&brief, (int)*rank, text_close(&call), json_object());
    }
  }
  for (size_t i = 0; i < brief.sides.count; i++) {
    struct side *side = &brief.sides.items[i];
    if (i < MOST_SIDES_IN_MESSAGE) {
      fprintf(out, "%s%s on ", i == 0 ? "" : i == 1 ? " against " : ", and ", side->function);
      words_sort(&side->ranks);
      wording_ranks(&side->ranks, out);
    }
    free(side->ranks.items);
    free(side->function);
    json_decref(side->arguments);
  }
  if (brief.sides.count > MOST_SIDES_IN_MESSAGE)
    fprintf(out, ", and %zu more", brief.sides.count - MOST_SIDES_IN_MESSAGE);
  free(brief.sides.items);
}

static void print_end(const struct cursor *cursor, const struct member *member, const struct route *route,
                      const char *verb, FILE *out) {
  char *function = function_of(cursor, member);
  fprintf(out, "%s on rank %d %s ", function, member->rank, verb);
  free(function);
  struct signature signature = route_signature(cursor, member->join->record, route);
  if (signature_bytes(signature))
    signature_print(signature, out);
  else
    fputs("nothing", out);
}

static void describe_data(const struct cursor *cursor, const struct disagreement *pair, struct finding *finding,
                          FILE *out) {
  print_end(cursor, pair->left, pair->routes.send, "sends", out);
  fprintf(out, " to rank %d, but ", pair->right->rank);
  print_end(cursor, pair->right, pair->routes.receive, "expects", out);
  fprintf(out, " from rank %d", pair->left->rank);
  uint64_t sent = signature_bytes(route_signature(cursor, pair->left->join->record, pair->routes.send));
  uint64_t wanted = signature_bytes(route_signature(cursor, pair->right->join->record, pair->routes.receive));
  if (pair->rule->kind == FINDING_COLLECTIVE_COUNT) {
    fprintf(out, ": %" PRIu64 " bytes against %" PRIu64, sent, wanted);
    finding_detail(finding, "value1", (int64_t)sent);
    finding_detail(finding, "value2", (int64_t)wanted);
  } else {
    fprintf(out, ": element %" PRIu64 " is sent as %s and received as %s", pair->element.element,
            handle_name(pair->element.left), handle_name(pair->element.right));
  }
}

static void describe_arguments(const struct cursor *cursor, const struct disagreement *pair, struct finding *finding,
                               FILE *out) {
  enum finding_kind kind = pair->rule->kind;
  const char *differing = json_string_value(json_array_get(finding->differing, 0));
  bool is_named = kind == FINDING_COLLECTIVE_ARGUMENT || kind == FINDING_COLLECTIVE_IN_PLACE;
  print_sides(finding, is_named ? (const char *[]){differing, NULL} : (const char *[]){"op", "root", NULL}, out);
  if (pair->rule->aspect == ASPECT_MEMBERS) fputs(": the ranks disagree on who takes part", out);
  if (kind != FINDING_COLLECTIVE_ROOT) return;
  finding_detail(finding, "value1", join_head(cursor, pair->left->join->record)->root);
  finding_detail(finding, "value2", join_head(cursor, pair->right->join->record)->root);
}

static void raise_one(struct cursor *cursor, const struct gathering *gathering,
                      const struct disagreement *disagreement) {
  const struct member *left = disagreement->left, *right = disagreement->right;
  findings_draft(cursor->findings, disagreement->rule->kind, false);
  findings_locate(cursor->findings, entry_location(cursor, left->rank, left->join, "joins"));
  if (right != left) findings_locate(cursor->findings, entry_location(cursor, right->rank, right->join, "joins"));
  struct finding *finding = findings_admit(cursor->findings);
  if (!finding) return;
  array_each(member, &gathering->members) {
    if (!member->join) continue;
    add_to_side(finding, member->rank, function_of(cursor, member), arguments_of(cursor, member, disagreement));
    if (member != left && member != right)
      array_push(&finding->locations, entry_location(cursor, member->rank, member->join, "joins"));
  }
  finding->differing = differing_names(disagreement);
  struct text text;
  FILE *out = text_open(&text);
  if (disagreement->routes.send || disagreement->routes.receive)
    describe_data(cursor, disagreement, finding, out);
  else
    describe_arguments(cursor, disagreement, finding, out);
  fputc('.', out);
  finding->message = text_close(&text);
}

void mismatch_raise(struct cursor *cursor, const struct gathering *gathering, const struct disagreements *found) {
  for (const struct disagreement *next = found->by_rule; next < found->by_rule + AGREEMENT_RULES; next++) {
    if (!next->rule || !goes_on(cursor)) continue;
    raise_one(cursor, gathering, next);
    if (next->rule->halts) state_halt(cursor);
  }
}
