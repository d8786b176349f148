#include "model/mismatch.h"

#include <inttypes.h>

#include "findings/wording.h"

enum { MOST_SIDES_IN_MESSAGE = 4 };

// A persistent collective is joined by MPI_Start, whose own arguments say nothing about it.
static bool is_started(const struct model *model, const struct member *member) {
  return !strncmp(wording_function(model->store, record_site(model->store, member->join->record), ""), "MPI_Start", 9);
}

static char *function_of(const struct model *model, const struct member *member) {
  const char *base = function_name(join_head(model, member->join)->function);
  if (is_started(model, member)) return alloc_format("%s_init", base);
  return alloc_format("%s", wording_function(model->store, record_site(model->store, member->join->record), base));
}

static const char *operation_of(const struct model *model, const struct join_head *head) {
  if (!head->user_function) return head->operation ? handle_name(head->operation) : NULL;
  struct place places[8];
  size_t count = places_find(model->ranks->places, head->user_function, places, sizeof places / sizeof *places);
  return places[count - 1].function ? places[count - 1].function : "a user's operation";
}

static char *arguments_of(const struct model *model, const struct member *member,
                          const struct disagreement *disagreement) {
  const struct join_head *head = join_head(model, member->join);
  char *written = wording_arguments(model->store, record_site(model->store, member->join->record));
  const char *operation = operation_of(model, head);
  struct text text;
  FILE *out = text_open(&text);
  struct bytes lines = label(is_started(model, member) ? "" : written);
  for (struct line line; wording_next_line(&lines, &line);)
    if (!bytes_equal(line.name, disagreement->term) && !(operation && bytes_equal(line.name, label("op"))))
      fwrite(line.name.bytes, 1, line.name.size + line.value.size + 2, out);
  if (operation) fprintf(out, "op=%s\n", operation);
  if (is_started(model, member) && head->root != NO_RANK) fprintf(out, "root=%d\n", head->root);
  if (head->place != PLACE_FREE && !wording_look_up(label(written), label("sendbuf")).bytes)
    fprintf(out, "sendbuf=%s\n", head->place == PLACE_IN_PLACE ? "MPI_IN_PLACE" : "a buffer");
  for (int field = JOIN_TERMS; disagreement->term.size && field <= JOIN_SIDE_TERMS; field++) {
    struct bytes value = wording_look_up(record_bytes(model->store, member->join->record, field), disagreement->term);
    if (value.bytes)
      fprintf(out, "%.*s=%.*s\n", (int)disagreement->term.size, (const char *)disagreement->term.bytes, (int)value.size,
              (const char *)value.bytes);
  }
  free(written);
  return text_close(&text);
}

static char *differing_names(const struct disagreement *disagreement) {
  switch (disagreement->kind) {
  case FINDING_COLLECTIVE_FUNCTION:
  case FINDING_COLLECTIVE_MODE: return alloc_format("function\n");
  case FINDING_COLLECTIVE_ROOT: return alloc_format("root\n");
  case FINDING_COLLECTIVE_OPERATION:
  case FINDING_COLLECTIVE_USER_OPERATION: return alloc_format("op\n");
  case FINDING_COLLECTIVE_IN_PLACE: return alloc_format("sendbuf\n");
  case FINDING_COLLECTIVE_COUNT: return alloc_format("count\nsendcount\nrecvcount\n");
  case FINDING_COLLECTIVE_ARGUMENT:
    if (!disagreement->term.size) return alloc_format("group\n");
    return alloc_format("%.*s\n", (int)disagreement->term.size, (const char *)disagreement->term.bytes);
  default: return alloc_format("datatype\nsendtype\nrecvtype\n");
  }
}

static void add_to_side(struct finding *finding, int rank, char *function, char *arguments) {
  array_each(side, &finding->sides) {
    if (strcmp(side->function, function) != 0 || strcmp(side->arguments, arguments) != 0) continue;
    array_push(&side->ranks, (uint32_t)rank);
    free(function);
    free(arguments);
    return;
  }
  struct side side = {.function = function, .arguments = arguments};
  array_push(&side.ranks, (uint32_t)rank);
  array_push(&finding->sides, side);
}

// Sides that differ only in what the message doesn't show are one side there.
static void print_sides(const struct finding *finding, const char *shown, FILE *out) {
  struct finding brief = {0};
  array_each(side, &finding->sides) {
    array_each(rank, &side->ranks) {
      struct text call;
      wording_call(side->function, side->arguments, shown, text_open(&call));
      add_to_side(&brief, (int)*rank, text_close(&call), alloc_format("%s", ""));
    }
  }
  for (size_t i = 0; i < brief.sides.count; i++) {
    struct side *side = &brief.sides.items[i];
    if (i < MOST_SIDES_IN_MESSAGE) {
      fprintf(out, "%s%s on ", i == 0 ? "" : i == 1 ? " against " : ", and ", side->function);
      words_sort(&side->ranks);
      wording_ranks(&side->ranks, false, out);
    }
    free(side->ranks.items);
    free(side->function);
    free(side->arguments);
  }
  if (brief.sides.count > MOST_SIDES_IN_MESSAGE)
    fprintf(out, ", and %zu more", brief.sides.count - MOST_SIDES_IN_MESSAGE);
  free(brief.sides.items);
}

static void print_end(const struct model *model, const struct member *member, const struct edge *edge, const char *verb,
                      FILE *out) {
  char *function = function_of(model, member);
  fprintf(out, "%s on rank %d %s ", function, member->rank, verb);
  free(function);
  struct signature signature = edge_signature(model, member->join->record, edge);
  if (signature_bytes(signature))
    signature_print(signature, out);
  else
    fputs("nothing", out);
}

static void describe_data(const struct model *model, const struct disagreement *pair, struct finding *finding,
                          FILE *out) {
  print_end(model, pair->left, pair->edges.send, "sends", out);
  fprintf(out, " to rank %d, but ", pair->right->rank);
  print_end(model, pair->right, pair->edges.receive, "expects", out);
  fprintf(out, " from rank %d", pair->left->rank);
  uint64_t sent = signature_bytes(edge_signature(model, pair->left->join->record, pair->edges.send));
  uint64_t wanted = signature_bytes(edge_signature(model, pair->right->join->record, pair->edges.receive));
  if (pair->kind == FINDING_COLLECTIVE_COUNT) {
    fprintf(out, ": %" PRIu64 " bytes against %" PRIu64, sent, wanted);
    finding->details = alloc_format("value1=%" PRIu64 "\nvalue2=%" PRIu64 "\n", sent, wanted);
  } else {
    fprintf(out, ": element %" PRIu64 " is sent as %s and received as %s", pair->element.element,
            handle_name(pair->element.left), handle_name(pair->element.right));
  }
}

static void describe_arguments(const struct model *model, const struct disagreement *pair, struct finding *finding,
                               FILE *out) {
  char *shown = pair->kind == FINDING_COLLECTIVE_ARGUMENT || pair->kind == FINDING_COLLECTIVE_IN_PLACE
                    ? alloc_format("%s", finding->differing)
                    : alloc_format("op\nroot\n");
  print_sides(finding, shown, out);
  free(shown);
  if (pair->kind == FINDING_COLLECTIVE_ARGUMENT && !pair->term.size)
    fputs(": the ranks disagree on who takes part", out);
  if (pair->kind == FINDING_COLLECTIVE_ROOT)
    finding->details = alloc_format("value1=%d\nvalue2=%d\n", join_head(model, pair->left->join)->root,
                                    join_head(model, pair->right->join)->root);
}

void mismatch_raise(struct model *model, const member_list *members, const struct disagreement *disagreement) {
  const struct member *left = disagreement->left, *right = disagreement->right;
  findings_draft(model->findings, disagreement->kind, false);
  findings_locate(model->findings, entry_location(model, left->rank, left->join, "joins"));
  if (right != left) findings_locate(model->findings, entry_location(model, right->rank, right->join, "joins"));
  struct finding *finding = findings_admit(model->findings);
  if (!finding) return;
  array_each(member, members) {
    if (!member->join) continue;
    add_to_side(finding, member->rank, function_of(model, member), arguments_of(model, member, disagreement));
    if (member != left && member != right)
      array_push(&finding->locations, entry_location(model, member->rank, member->join, "joins"));
  }
  finding->differing = differing_names(disagreement);
  struct text text;
  FILE *out = text_open(&text);
  if (disagreement->edges.send || disagreement->edges.receive)
    describe_data(model, disagreement, finding, out);
  else
    describe_arguments(model, disagreement, finding, out);
  fputc('.', out);
  finding->message = text_close(&text);
}
