#include "model/windows/races.h"

#include <inttypes.h>

#include "findings/details.h"
#include "findings/wording.h"
#include "model/state/lessons.h"
#include "model/windows/flags.h"
#include "model/windows/mirrors.h"
#include "model/windows/regions.h"
#include "protocol/arithmetic.h"

static const char *verb_of(const struct use *use) {
  if (use->role == ROLE_REGION) return "changes the window";
  switch (use->mode) {
  case USE_READ:
  case USE_ATOMIC_READ: return "reads";
  case USE_WRITE: return "writes";
  case USE_ATOMIC_UPDATE: return "updates";
  case USE_SHARED_LOCK:
  case USE_EXCLUSIVE_LOCK: return "locks";
  case USE_EXPOSURE: return "exposes the window";
  case USE_CREATE:
  case USE_LOOK:
  case USE_FILL:
  case USE_UNCERTAIN: break; // only files have these
  }
  UNREACHABLE();
}

static struct location locate(const struct cursor *cursor, struct traced_use traced) {
  const struct use *use = use_of(cursor, traced.use);
  return (struct location){use->origin, use->stack, traced.event, .label = label(verb_of(use))};
}

static bool is_write(const struct use *use) {
  return use->mode == USE_WRITE || use->mode == USE_ATOMIC_UPDATE;
}

static void print_use(const struct cursor *cursor, const struct use *use, FILE *out) {
  const char *function = wording_function(cursor->store, use->site, is_write(use) ? "store" : "load");
  fprintf(out, "%d's %s", use->origin, function);
  if (use->operation) fprintf(out, "(%s, %s)", handle_name(use->operation), handle_name(use->type));
  if (use->role == ROLE_BUFFER) fprintf(out, ", which %s its own buffer,", use->mode == USE_WRITE ? "fills" : "reads");
  wording_at(cursor->findings, use->stack, out);
}

// Opens the message with both uses, and the caller closes it.
static struct finding *raise_at_both(struct cursor *cursor, enum finding_kind kind, const struct conflict *conflict,
                                     struct text *text) {
  struct finding *finding =
      state_raise_between(cursor, kind, locate(cursor, conflict->later), locate(cursor, conflict->earlier));
  if (!finding) return NULL;
  fputs("Rank ", text_open(text));
  print_use(cursor, use_of(cursor, conflict->later.use), text->out);
  fputs(" and rank ", text->out);
  print_use(cursor, use_of(cursor, conflict->earlier.use), text->out);
  return finding;
}

// Those of one origin are ordered. A swap goes with any operation, as queue locks need it to.
static bool atomics_go_together(const struct use *left, const struct use *right) {
  return left->type == right->type &&
         (left->origin == right->origin || left->operation == right->operation || !left->operation ||
          !right->operation || left->mode == USE_ATOMIC_READ || right->mode == USE_ATOMIC_READ);
}

static bool is_in_mirror(const struct cursor *cursor, const struct conflict *conflict) {
  return cursor->features & HAS_MIRRORS && mirrors_hold(cursor, (int)use_of(cursor, conflict->later.use)->object,
                                                        (struct range_list){&conflict->overlap.common, 1});
}

static void raise_race(struct cursor *cursor, const struct conflict *conflict) {
  const struct use *use = use_of(cursor, conflict->later.use), *other = use_of(cursor, conflict->earlier.use);
  bool is_shared = is_in_mirror(cursor, conflict), is_plain = use->role != ROLE_CALL && other->role != ROLE_CALL;
  struct text text;
  struct finding *finding =
      raise_at_both(cursor, is_shared && is_plain ? FINDING_DATA_RACE : FINDING_RMA_RACE, conflict, &text);
  if (!finding) return;
  struct range common = conflict->overlap.common, region = regions_around(cursor, (int)use->object, common.address);
  uint64_t offset = common.address - region.address;
  fprintf(text.out, " both access bytes %" PRIu64 " to %" PRIu64, offset, offset + common.size - 1);
  if (is_shared)
    fputs(" of a shared window", text.out);
  else
    fprintf(text.out, " of rank %u's window", use->object);
  fputs(", and nothing orders them", text.out);
  if (use_is_atomic(use) && use_is_atomic(other))
    fprintf(text.out, "; atomic accesses go together only with the same %s",
            use->type != other->type          ? "datatype"
            : atomics_go_together(use, other) ? "elements"
                                              : "operation");
  fputc('.', text.out);
  finding->message = text_close(&text);
  finding_detail(finding, "offset", (int64_t)offset);
  finding_detail(finding, "size", (int64_t)common.size);
  finding_detail(finding, "block_size", (int64_t)region.size);
}

static bool atomics_commute(const struct use *left, const struct use *right) {
  return left->origin == right->origin || (!left->fetches && !right->fetches && left->operation == right->operation &&
                                           arithmetic_commutes(left->operation, left->type));
}

// A rank's own buffers are checked where they are owned.
static bool is_own_buffer(const struct use *left, const struct use *right) {
  return left->origin == right->origin && left->role != ROLE_CALL && right->role != ROLE_CALL;
}

void races_note_contention(struct cursor *cursor, const struct use *use) {
  if (use->role != ROLE_INSTRUCTION)
    lessons_learn_at(cursor, LESSON_CONTENDED, use->stack);
  else if (lessons_learn_topic(cursor, TOPIC_ATOMICS, use->instruction.key))
    cursor->halted = true;
}

static void contend(struct cursor *cursor, const struct use *left, const struct use *right) {
  races_note_contention(cursor, left);
  races_note_contention(cursor, right);
}

// Each operation takes effect as a whole, although a library may interleave two element by element.
static void contend_for_elements(struct cursor *cursor, const struct conflict *conflict) {
  const struct use *left = use_of(cursor, conflict->later.use), *right = use_of(cursor, conflict->earlier.use);
  contend(cursor, left, right);
  if (left->end - left->first > arithmetic_width(left->type) &&
      right->end - right->first > arithmetic_width(left->type))
    findings_bound(cursor->findings, BOUND_WHOLE_ATOMICS, locate(cursor, conflict->later), NULL);
}

// A plain move is a flag's if the other side is atomic and could be waiting for it, as it can't with arithmetic.
static bool learn_flag(struct cursor *cursor, struct traced_use plain, const struct use *atomic) {
  const struct use *use = use_of(cursor, plain.use);
  if (use->role != ROLE_INSTRUCTION || !use->instruction.key) return false;
  if (is_write(use) &&
      (flags_wording(cursor, use->stack) | (is_write(atomic) ? flags_wording(cursor, atomic->stack) : 0)) &
          WORDING_ARITHMETIC)
    return false;
  if (!lessons_learn_topic(cursor, TOPIC_ATOMICS, use->instruction.key)) return false;
  findings_bound(cursor->findings, BOUND_SHARED_FLAGS, locate(cursor, plain), NULL);
  return cursor->halted = true;
}

// As where a compiler has given the first lap of a spin an instruction of its own.
static bool learn_plain_flag(struct cursor *cursor, const struct conflict *conflict) {
  const struct use *left = use_of(cursor, conflict->later.use), *right = use_of(cursor, conflict->earlier.use);
  if (left->role != ROLE_INSTRUCTION || right->role != ROLE_INSTRUCTION || use_is_atomic(left) ||
      use_is_atomic(right) || !flags_have(cursor, (int)left->object, conflict->overlap.common.address))
    return false;
  return is_write(left) ? learn_flag(cursor, conflict->later, right) : learn_flag(cursor, conflict->earlier, left);
}

// Whether the other use goes with an atomic instruction. The unified model lets that poll what an access writes.
static bool goes_with_instruction(struct cursor *cursor, const struct use *atomic, struct traced_use traced) {
  const struct use *other = use_of(cursor, traced.use);
  if (atomic->role != ROLE_INSTRUCTION || !use_is_atomic(atomic)) return false;
  if (other->role != ROLE_CALL) return use_is_atomic(other) || learn_flag(cursor, traced, atomic);
  races_note_contention(cursor, other);
  return use_is_atomic(other) || !is_write(atomic);
}

// Atomic operations are atomic only for elements that coincide, so their ranges must begin a whole number of elements
// apart. Says whether the two race.
static bool judge_memory(struct cursor *cursor, const struct conflict *conflict) {
  const struct use *left = use_of(cursor, conflict->later.use), *right = use_of(cursor, conflict->earlier.use);
  if (is_own_buffer(left, right) || goes_with_instruction(cursor, left, conflict->earlier) ||
      goes_with_instruction(cursor, right, conflict->later) || learn_plain_flag(cursor, conflict))
    return cursor->halted;
  bool races = !use_is_atomic(left) || !use_is_atomic(right) || !atomics_go_together(left, right) ||
               conflict->overlap.shift % arithmetic_width(left->type);
  if (races)
    raise_race(cursor, conflict);
  else if (!atomics_commute(left, right))
    contend_for_elements(cursor, conflict);
  return races;
}

static void judge_epochs(struct cursor *cursor, const struct conflict *conflict) {
  const struct use *left = use_of(cursor, conflict->later.use), *right = use_of(cursor, conflict->earlier.use);
  if (left->window != right->window) return;
  bool exposed = left->mode == USE_EXPOSURE || right->mode == USE_EXPOSURE;
  if (!exposed) contend(cursor, left, right);
  if (!exposed && !((left->promises | right->promises) & PROMISE_NO_CHECK)) return;
  struct text text;
  struct finding *finding = raise_at_both(cursor, exposed ? FINDING_RMA_MIXED : FINDING_RMA_PROMISE, conflict, &text);
  if (!finding) return;
  if (exposed)
    fprintf(text.out, " can have rank %u's window locked and exposed at the same time.", left->object);
  else
    fprintf(text.out, " can compete for rank %u's window, although MPI_MODE_NOCHECK asserts that no locks conflict.",
            left->object);
  finding->message = text_close(&text);
}

bool races_check(struct cursor *cursor, struct traced_use use, uint32_t clock) {
  enum use_space space = use_of(cursor, use.use)->space;
  assert(space == SPACE_MEMORY || space == SPACE_EPOCHS);
  conflict_list conflicts = conflicts_find(cursor, use, clock);
  bool races = false;
  for (size_t i = 0; i < conflicts.count && !cursor->halted; i++) {
    if (space == SPACE_MEMORY)
      races |= judge_memory(cursor, &conflicts.items[i]);
    else
      judge_epochs(cursor, &conflicts.items[i]);
  }
  free(conflicts.items);
  return races;
}

void races_learn_flag(struct cursor *cursor, uint32_t load) {
  struct traced_use traced = {.use = load};
  conflict_list conflicts = conflicts_find(cursor, traced, view(cursor, use_of(cursor, load)->origin)->clock);
  array_each(conflict, &conflicts) {
    if (!goes_with_instruction(cursor, use_of(cursor, conflict->earlier.use), traced))
      learn_plain_flag(cursor, conflict);
  }
  free(conflicts.items);
}

void races_raise_unsynced(struct cursor *cursor, uint32_t use, uint32_t store) {
  struct text text;
  struct finding *finding =
      raise_at_both(cursor, FINDING_DATA_UNSYNCED, &(struct conflict){{.use = use}, .earlier.use = store}, &text);
  if (!finding) return;
  fputs(" access the same bytes of a shared window. They are ordered, but without MPI_Win_sync on both sides the "
        "store need not be seen.",
        text.out);
  finding->message = text_close(&text);
}
