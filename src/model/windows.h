// One-sided communication, as the rest of the model sees it. These lists of each rank belong to it:
//
//   REGIONS    its exposed memory, whose contents are the image `memory` (regions.h)
//   WRITES     what others wrote there (regions.h)
//   ACCESSES   those that it has issued and that haven't taken effect (accesses.h)
//   EPOCHS     its locks and other epochs; NOTICES: what others' epochs have left for it (epochs.h)
//   OPEN_USES  its uses of windows that aren't known to be over (uses.h)
#ifndef AISLINN_MODEL_WINDOWS_H
#define AISLINN_MODEL_WINDOWS_H

#include "model/state.h"
#include "protocol/windows.h"

// A use that isn't ordered before some clock.
struct rival {
  uint32_t use, event;
  uint64_t first, end; // of its bytes, for a quick look; an epoch has them all
};

struct windows {
  struct intern uses;
  words marks; // by use: equal to `mark` for the rivals
  uint32_t mark;
  ARRAY(struct rival) rivals;
  uint32_t rivals_clock;
  bool in_batch, rivals_hold; // while accesses take effect in a row, the rivals are kept up to date
  ARRAY(struct range) ranges, unpolled;
  ARRAY(char) bytes;
  words polled; // by local state: see spin.c
};

struct windows *windows_new(void);
void windows_free(struct windows *windows);

void windows_apply(struct model *model, int rank, enum record_kind kind, struct entry entry);

// These are for requests of REQUEST_ACCESS and REQUEST_EPOCH; all but windows_retire only for incomplete ones.
enum readiness windows_readiness(struct model *model, int rank, const struct entry *request);
void windows_retire(struct model *model, int rank, const struct entry *request);
void windows_release(struct model *model, int rank, const struct entry *request);
void windows_need_completion(struct model *model, int rank, const struct entry *request, struct closure *closure);

// Adds the ranks that the request waits for, and returns what for.
const char *windows_partners(struct model *model, int rank, const struct entry *request, words *ranks);

bool windows_take_forced(struct model *model);
void windows_offer(struct model *model, int rank, struct choices *choices);
void windows_take(struct model *model, const struct transition *transition);

// Each entry of ACCESSES and EPOCHS has a group, after those of the rank's requests.
static inline uint32_t access_group(const struct model *model, int rank, size_t index) {
  return request_group(model, rank, view(model, rank, REQUESTS)->count + index);
}

static inline uint32_t epoch_group(const struct model *model, int rank, size_t index) {
  return access_group(model, rank, view(model, rank, ACCESSES)->count + index);
}

void windows_needs(struct model *model, int rank, uint32_t group, struct closure *closure);

// For a rank that spins on its window.
void windows_need_writers(struct model *model, int rank, struct closure *closure);

// Removes what can't matter any more.
void windows_collect(struct model *model);

#endif
