#include "model/windows/windows.h"

#include "model/state/groups.h"
#include "model/windows/accesses.h"
#include "model/windows/epochs.h"
#include "model/windows/grants.h"
#include "model/windows/patches.h"

bool windows_take_forced(struct cursor *cursor) {
  bool moved = false;
  for (int rank = 0; rank < cursor->size; rank++) {
    moved |= grants_take_forced(cursor, rank);
    moved |= accesses_take_forced(cursor, rank);
  }
  return moved;
}

void windows_offer(struct cursor *cursor, int rank, struct choices *choices) {
  for (uint32_t i = 0; i < view(cursor, rank)->accesses.count; i++)
    if (accesses_enabled(cursor, rank, i))
      array_push(&choices->transitions, {TRANSITION_ACCESS, 0, rank, access_group(cursor, rank, i), .access = i});
  for (uint32_t i = 0; i < view(cursor, rank)->epochs.count; i++)
    if (grants_enabled(cursor, rank, i))
      array_push(&choices->transitions, {TRANSITION_GRANT, 0, rank, epoch_group(cursor, rank, i), .epoch = i});
}

void windows_collect(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) {
    patches_collect(cursor, rank);
    epochs_collect(cursor, rank);
  }
}
