#include "model/files/file_races.h"

#include "files/answer.h"
#include "model/files/file_findings.h"
#include "model/order/open_uses.h"
#include "model/order/use_names.h"
#include "model/state/lessons.h"

struct pair_of_uses {
  const struct use *later, *earlier;
};

static struct pair_of_uses uses_in(const struct cursor *cursor, const struct conflict *conflict) {
  return (struct pair_of_uses){use_of(cursor, conflict->later.use), use_of(cursor, conflict->earlier.use)};
}

static void learn_at_both(struct cursor *cursor, enum lesson_kind kind, const struct conflict *conflict) {
  lessons_learn_at(cursor, kind, uses_in(cursor, conflict).later->stack);
  lessons_learn_at(cursor, kind, uses_in(cursor, conflict).earlier->stack);
}

void file_races_contend(struct cursor *cursor, const struct conflict *conflict) {
  learn_at_both(cursor, LESSON_CONTENDED, conflict);
}

// Each call on a name is atomic, so the orders of those that don't need it can be explored. Who has seen that it is
// there comes after its creation.
static void judge_name(struct cursor *cursor, const struct conflict *conflict, words *seen) {
  struct pair_of_uses uses = uses_in(cursor, conflict);
  if (uses.later->mode == USE_READ || uses.earlier->mode == USE_READ) {
    file_findings_race(cursor, FINDING_FILE_RACE, conflict, LACKS_ORDER);
  } else if (uses.later->mode == USE_WRITE || uses.earlier->mode == USE_WRITE) {
    file_races_contend(cursor, conflict);
  } else {
    if (uses.later->fetches || uses.earlier->fetches) learn_at_both(cursor, LESSON_FIRST_COME, conflict);
    if (uses.later->mode == USE_LOOK) array_push(seen, conflict->earlier.use);
  }
}

static void judge_names(struct cursor *cursor, int rank, const conflict_list *conflicts) {
  words seen = {0};
  array_each(conflict, conflicts) judge_name(cursor, conflict, &seen);
  use_names_sort(cursor->model, &seen);
  array_each(use, &seen) open_uses_observe(cursor, rank, *use, 0);
  free(seen.items);
}

static void make_uncertain(struct cursor *cursor, const struct conflict *conflict, struct range range) {
  struct pair_of_uses uses = uses_in(cursor, conflict);
  struct use use = {.object = uses.later->object,
                    .stack = uses.later->stack,
                    .rival = uses.earlier->origin,
                    .rival_stack = uses.earlier->stack,
                    .origin = uses.later->origin,
                    .space = SPACE_FILE,
                    .mode = USE_UNCERTAIN};
  uint32_t id = uses_intern(cursor, use, (struct range_list){&range, 1});
  open_uses_add(cursor, use.origin, (struct open_use){id, .peer = use.origin, UNTIL_OVERWRITTEN});
}

// Where two appends end up is open, and with that the place of all that follows.
static void judge_size(struct cursor *cursor, const struct conflict *conflict) {
  struct pair_of_uses uses = uses_in(cursor, conflict);
  file_findings_one_order(cursor, conflict);
  if (uses.later->mode == USE_WRITE && uses.earlier->mode == USE_WRITE)
    make_uncertain(cursor, conflict, (struct range){0, TO_THE_END});
}

static void judge_plain_writes(struct cursor *cursor, const struct conflict *conflict) {
  struct pair_of_uses uses = uses_in(cursor, conflict);
  if (uses.later->role == ROLE_SIZE && uses.earlier->role == ROLE_SIZE && uses.later->first == uses.earlier->first)
    return;
  file_findings_one_order(cursor, conflict);
  make_uncertain(cursor, conflict, conflict->overlap.common);
}

// Whether a read meets a hole or the end depends on who comes first. Any other use meets the write itself.
static void judge_filling(struct cursor *cursor, const struct conflict *conflict, struct file_knowledge known) {
  struct pair_of_uses uses = uses_in(cursor, conflict);
  const struct use *other = uses.later->mode == USE_FILL ? uses.earlier : uses.later;
  if (other->mode == USE_READ && other->window && (other == uses.earlier || other->end > known.size))
    file_races_contend(cursor, conflict);
}

static bool are_atomic_together(struct pair_of_uses uses) {
  return uses.later->window == uses.earlier->window && uses.later->promises && uses.earlier->promises;
}

// Whichever of two equal writes comes first, and however they mix, the file is the same.
static bool repeats(struct pair_of_uses uses, struct file_knowledge known) {
  return known.changes_nothing && uses.later->mode == USE_WRITE && uses.earlier->mode == USE_WRITE &&
         uses.later->role != ROLE_SIZE && uses.later->ranges == uses.earlier->ranges;
}

// Returns whether it is a race.
static bool judge_unordered(struct cursor *cursor, const struct conflict *conflict, struct file_knowledge known) {
  struct pair_of_uses uses = uses_in(cursor, conflict);
  bool is_plain = !uses.later->window && !uses.earlier->window;
  if (uses.later->mode == USE_FILL || uses.earlier->mode == USE_FILL) {
    judge_filling(cursor, conflict, known);
  } else if (are_atomic_together(uses) || uses.later->mode == USE_LOOK || uses.earlier->mode == USE_LOOK) {
    file_races_contend(cursor, conflict);
  } else if (is_plain && uses.later->mode == USE_WRITE && uses.earlier->mode == USE_WRITE) {
    judge_plain_writes(cursor, conflict);
  } else if (repeats(uses, known)) {
    file_findings_race(cursor, FINDING_IO_REPEATED, conflict, LACKS_ORDER);
  } else {
    bool is_own = uses.later->origin == uses.earlier->origin && uses.earlier->mode != USE_UNCERTAIN;
    file_findings_race(cursor, is_plain || uses.earlier->mode == USE_UNCERTAIN ? FINDING_FILE_RACE : FINDING_IO_RACE,
                       conflict, is_own ? LACKS_COMPLETION : LACKS_ORDER);
    return true;
  }
  return false;
}

// A plain write needs no sync of its own.
static bool needs_sync(struct pair_of_uses uses) {
  if (uses.later->mode == USE_FILL || uses.later->mode == USE_LOOK || are_atomic_together(uses)) return false;
  if (!uses.earlier->window) return uses.earlier->mode == USE_WRITE && uses.earlier->role == ROLE_CALL;
  return uses.earlier->role == ROLE_UNSYNCED &&
         (uses.later->window != uses.earlier->window || uses.later->origin != uses.earlier->origin);
}

// PnetCDF gives each rank two handles for a file. They share that rank's cache, and the program can't sync them.
static bool is_within_one_library(const struct cursor *cursor, struct pair_of_uses uses) {
  return uses.later->origin == uses.earlier->origin && findings_is_in_library(cursor->findings, uses.later->stack) &&
         findings_is_in_library(cursor->findings, uses.earlier->stack);
}

// No MPI library lets a read that is over see a later write, and all keep one size for a file.
static void judge_ordered(struct cursor *cursor, const struct conflict *conflict, struct file_knowledge known) {
  struct pair_of_uses uses = uses_in(cursor, conflict);
  if (!needs_sync(uses)) return;
  bool is_tolerated =
      uses.earlier->mode == USE_READ || uses.later->role == ROLE_SIZE || is_within_one_library(cursor, uses);
  enum finding_kind kind = is_tolerated           ? FINDING_IO_TOLERATED
                           : repeats(uses, known) ? FINDING_IO_REPEATED
                                                  : FINDING_IO_UNSYNCED;
  file_findings_race(cursor, kind, conflict,
                     conflicts_concurrent(cursor, conflict->earlier.use, known.clock).use ? LACKS_FIRST_SYNC
                                                                                          : LACKS_SECOND_SYNC);
}

static bool is_unordered(struct cursor *cursor, const struct conflict *conflict, uint32_t clock) {
  return use_of(cursor, conflict->earlier.use)->role != ROLE_UNSYNCED &&
         conflicts_concurrent(cursor, conflict->earlier.use, clock).use;
}

// An access that isn't synced is there twice, and is judged once.
static bool is_of_one_access(const struct use *one, const struct use *other) {
  return one->origin == other->origin && one->stack == other->stack && one->ranges == other->ranges;
}

static void judge_bytes(struct cursor *cursor, const conflict_list *conflicts, struct file_knowledge known) {
  words racing = {0};
  array_each(conflict, conflicts) {
    if (is_unordered(cursor, conflict, known.clock) && judge_unordered(cursor, conflict, known))
      array_push(&racing, conflict->earlier.use);
  }
  array_each(conflict, conflicts) {
    bool is_judged = is_unordered(cursor, conflict, known.clock);
    for (size_t i = 0; !is_judged && i < racing.count; i++)
      is_judged = is_of_one_access(use_of(cursor, racing.items[i]), use_of(cursor, conflict->earlier.use));
    if (!is_judged) judge_ordered(cursor, conflict, known);
  }
  free(racing.items);
}

void file_races_check(struct cursor *cursor, struct traced_use use, struct file_knowledge known) {
  enum use_space space = use_of(cursor, use.use)->space;
  conflict_list conflicts = conflicts_find(cursor, use, space == SPACE_FILE ? known.sync_clock : known.clock);
  switch (space) {
  case SPACE_FILE: judge_bytes(cursor, &conflicts, known); break;
  case SPACE_SIZE: array_each(conflict, &conflicts) judge_size(cursor, conflict); break;
  case SPACE_FOLDER: judge_names(cursor, use_of(cursor, use.use)->origin, &conflicts); break;
  case SPACE_POINTER: array_each(conflict, &conflicts) learn_at_both(cursor, LESSON_SHARED_POINTER, conflict); break;
  case SPACE_LOCK:
  case SPACE_MEMORY:
  case SPACE_SHARED:
  case SPACE_EPOCHS: UNREACHABLE();
  }
  free(conflicts.items);
}
