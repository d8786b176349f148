#include "model/conflicts.h"

#include <inttypes.h>

#include "findings/wording.h"
#include "model/regions.h"
#include "protocol/arithmetic.h"

struct finding *conflicts_admit(struct model *model, enum finding_kind kind, struct location first,
                                struct location second) {
  findings_draft(model->findings, kind, false);
  findings_locate(model->findings, first);
  findings_locate(model->findings, second);
  return findings_admit(model->findings);
}

static bool writes(const struct use *use) {
  return use->mode == USE_WRITE || (use->mode == USE_ATOMIC && !use_applies(use, "MPI_NO_OP"));
}

static struct location locate(const struct model *model, struct rival rival) {
  static const char *const VERBS[] = {"reads", "writes", "updates", "locks", "locks", "exposes the window"};
  const struct use *use = use_of(model, rival.use);
  const char *verb = use->mode == USE_ATOMIC && !writes(use) ? "reads" : VERBS[use->mode];
  return (struct location){use->origin, use->stack, rival.event,
                           label(use->role == ROLE_REGION ? "changes the window" : verb)};
}

static void print_use(const struct model *model, const struct use *use, FILE *out) {
  const char *function = wording_function(model->store, use->site, use->mode == USE_WRITE ? "store" : "load");
  fprintf(out, "%d's %s", use->origin, function);
  if (use->mode == USE_ATOMIC && use->operation)
    fprintf(out, "(%s, %s)", handle_name(use->operation), handle_name(use->type));
  if (use->role == ROLE_BUFFER) fprintf(out, ", which %s its own buffer,", use->mode == USE_WRITE ? "fills" : "reads");
  wording_at(model->findings, use->stack, out);
}

// Opens the message with both uses, and the caller closes it.
static struct finding *admit(struct model *model, enum finding_kind kind, struct rival later, struct rival earlier,
                             struct text *text) {
  struct finding *finding = conflicts_admit(model, kind, locate(model, later), locate(model, earlier));
  if (!finding) return NULL;
  fputs("Rank ", text_open(text));
  print_use(model, use_of(model, later.use), text->out);
  fputs(" and rank ", text->out);
  print_use(model, use_of(model, earlier.use), text->out);
  return finding;
}

// Those of one origin are ordered. A swap goes with any operation, as queue locks need it to.
static bool atomics_go_together(const struct use *left, const struct use *right) {
  return left->type == right->type && (left->origin == right->origin || left->operation == right->operation ||
                                       !left->operation || !right->operation || !writes(left) || !writes(right));
}

static void raise_race(struct model *model, struct rival later, struct rival earlier, struct range common) {
  struct text text;
  struct finding *finding = admit(model, FINDING_RMA_RACE, later, earlier, &text);
  if (!finding) return;
  const struct use *use = use_of(model, later.use), *other = use_of(model, earlier.use);
  struct range region = regions_around(model, use->target, common.address);
  uint64_t offset = common.address - region.address;
  fprintf(text.out, " both access bytes %" PRIu64 " to %" PRIu64 " of rank %d's window, and nothing orders them",
          offset, offset + common.size - 1, use->target);
  if (use->mode == USE_ATOMIC && other->mode == USE_ATOMIC)
    fprintf(text.out, "; atomic accesses go together only with the same %s",
            use->type != other->type          ? "datatype"
            : atomics_go_together(use, other) ? "elements"
                                              : "operation");
  fputc('.', text.out);
  finding->message = text_close(&text);
  finding->details =
      alloc_format("offset=%" PRIu64 "\nsize=%" PRIu64 "\nblock_size=%" PRIu64 "\n", offset, common.size, region.size);
}

static bool atomics_commute(const struct use *left, const struct use *right) {
  return left->origin == right->origin || (!left->fetches && !right->fetches && left->operation == right->operation &&
                                           arithmetic_commutes(left->operation, left->type));
}

// A rank's own buffers are checked where they are owned.
static bool is_own_buffer(const struct use *left, const struct use *right) {
  return left->origin == right->origin && left->role != ROLE_REMOTE && right->role != ROLE_REMOTE;
}

static void contend(struct model *model, const struct use *left, const struct use *right) {
  uses_note_contention(model, left);
  uses_note_contention(model, right);
}

static void judge_bytes(struct model *model, struct rival later, struct rival earlier) {
  const struct use *left = use_of(model, later.use), *right = use_of(model, earlier.use);
  struct overlap common;
  if (!uses_overlap(model, left, right, &common) || !(writes(left) || writes(right)) || is_own_buffer(left, right))
    return;
  if (left->mode != USE_ATOMIC || right->mode != USE_ATOMIC || !atomics_go_together(left, right) ||
      common.shift % arithmetic_width(left->type))
    raise_race(model, later, earlier, common.bytes);
  else if (!atomics_commute(left, right))
    contend(model, left, right);
}

static void judge_epochs(struct model *model, struct rival later, struct rival earlier) {
  const struct use *left = use_of(model, later.use), *right = use_of(model, earlier.use);
  if (left->window != right->window || (left->mode == right->mode && left->mode != USE_EXCLUSIVE_LOCK)) return;
  bool exposed = left->mode == USE_EXPOSURE || right->mode == USE_EXPOSURE;
  if (!exposed) contend(model, left, right);
  if (!exposed && !((left->promises | right->promises) & PROMISE_NO_CHECK)) return;
  struct text text;
  struct finding *finding = admit(model, exposed ? FINDING_RMA_MIXED : FINDING_RMA_PROMISE, later, earlier, &text);
  if (!finding) return;
  if (exposed)
    fprintf(text.out, " can have rank %d's window locked and exposed at the same time.", left->target);
  else
    fprintf(text.out, " can compete for rank %d's window, although MPI_MODE_NOCHECK asserts that no locks conflict.",
            left->target);
  finding->message = text_close(&text);
}

void conflicts_judge(struct model *model, struct rival later, struct rival earlier) {
  int epochs =
      (use_of(model, later.use)->mode >= USE_SHARED_LOCK) + (use_of(model, earlier.use)->mode >= USE_SHARED_LOCK);
  if (epochs == 0) judge_bytes(model, later, earlier);
  if (epochs == 2) judge_epochs(model, later, earlier);
}
