#include "model/steps/joins.h"

#include "model/collectives/collectives.h"
#include "model/explain/mismatch.h"
#include "model/windows/fences.h"
#include "model/windows/local.h"
#include "model/windows/mirrors.h"

static void close_if_full(struct cursor *cursor, int rank, const struct gathering *gathering) {
  if (!gathering_is_full(gathering) || gathering_disagrees(gathering)) return;
  uint32_t clock = collectives_clock(cursor, gathering);
  if (cursor->features & HAS_WINDOWS) {
    array_each(member, &gathering->members) fences_close(cursor, member->rank, member->join, clock);
  }
  collectives_close(cursor, rank, gathering, clock);
}

void joins_apply(struct cursor *cursor, struct effect effect) {
  unsigned flags = join_head(cursor, effect.record)->flags;
  if (flags & JOIN_FENCE) mirrors_sync(cursor, effect.rank);
  struct join *join = collectives_post(cursor, effect);
  if (flags & JOIN_FENCE) {
    cursor->features |= HAS_WINDOWS;
    local_synchronise(cursor, effect, flags & JOIN_NO_STORE);
  }
  const struct gathering *gathering = gathering_of(cursor, effect.rank, join);
  struct disagreements found;
  agreement_of_newcomer(cursor, gathering, effect.rank, &found);
  if (found.errors)
    join->disagrees = cursor->mismatch_pending = true;
  else if (found.count)
    mismatch_raise(cursor, gathering, &found);
  array_each(member, &gathering->members) {
    if (member->join) wake_to_answer(cursor, member->rank);
  }
  close_if_full(cursor, effect.rank, gathering);
}

// NULL if there is none. Sets `rank` to the member that disagrees.
static const struct gathering *first_mismatch(struct cursor *cursor, int *rank) {
  for (*rank = 0; *rank < cursor->size; ++*rank) {
    array_each(join, &view(cursor, *rank)->joins) {
      if (join->disagrees) return gathering_of(cursor, *rank, join);
    }
  }
  return NULL;
}

bool joins_mismatch_awaits_members(struct cursor *cursor) {
  int rank;
  const struct gathering *gathering = first_mismatch(cursor, &rank);
  return gathering && !gathering_is_full(gathering);
}

void joins_report_mismatches(struct cursor *cursor) {
  cursor->mismatch_pending = false;
  int rank;
  for (const struct gathering *gathering; goes_on(cursor) && (gathering = first_mismatch(cursor, &rank));) {
    struct disagreements found;
    agreement_of_all(cursor, gathering, &found);
    mismatch_raise(cursor, gathering, &found);
    if (cursor->halted) return;
    array_each(member, &gathering->members) {
      change(cursor, member->rank);
      if (member->join) member->join->disagrees = false;
    }
    close_if_full(cursor, rank, gathering);
    wake_all(cursor);
  }
}
