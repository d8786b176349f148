// Uses of windows, and the conflicts between them. A use is an access, a load or store of a rank's own window, or a
// lock or exposure epoch. It stays in some rank's OPEN_USES until a call completes it, and then becomes a FACT_USE of
// that rank. A new use conflicts with those that are open, and with those whose facts it doesn't know: its rivals.
#ifndef AISLINN_MODEL_USES_H
#define AISLINN_MODEL_USES_H

#include "model/windows.h"

enum use_mode { USE_READ, USE_WRITE, USE_ATOMIC, USE_SHARED_LOCK, USE_EXCLUSIVE_LOCK, USE_EXPOSURE };

enum use_role {
  ROLE_REMOTE, // an access at its target, or an epoch
  ROLE_LOCAL,  // a load or store
  ROLE_BUFFER, // an access's own buffer, which lies in a window
  ROLE_REGION, // memory enters or leaves a window
};

// Interned, so it has no padding. It holds no data: the same use in a loop is one use.
struct use {
  uint64_t first, end; // of all its bytes
  uint64_t window;     // for ROLE_REMOTE
  uint32_t ranges;     // a list of struct range, sorted and apart
  uint32_t site, stack;
  uint32_t operation, type; // for USE_ATOMIC; a swap has no operation
  uint16_t target, origin;
  uint8_t mode, role, fetches, promises;
  uint32_t unused;
};

// An entry's kind in OPEN_USES. Its record is the use, its peer is the other rank, and its clock is what its
// completion teaches. For the kinds that end with an access's request, `result` is that access's record.
enum open_kind {
  OPEN_REMOTE, // until a flush
  OPEN_LOCAL,  // until the access is complete at its origin, or a flush
  OPEN_SIGHT,  // likewise; the access has read what this use wrote, and it becomes a FACT_SEEN
  OPEN_HANDED, // in the target's list, until its MPI_Win_wait
  OPEN_EPOCH,
};

struct range_list {
  const struct range *items;
  size_t count;
};

static inline struct range_list range_list(struct bytes bytes) {
  return (struct range_list){bytes.bytes, bytes.size / sizeof(struct range)};
}

static inline const struct use *use_of(const struct model *model, uint32_t use) {
  return intern_get(&model->windows->uses, use).bytes;
}

static inline struct range_list use_ranges(const struct model *model, const struct use *use) {
  return range_list(intern_get(&model->lists, use->ranges));
}

static inline bool use_applies(const struct use *use, const char *operation) {
  return use->operation && !strcmp(handle_name(use->operation), operation);
}

// Fills in the use's bytes from the ranges, which may come in any order.
uint32_t uses_intern(struct model *model, struct use use, struct range_list ranges);

struct overlap {
  struct range bytes;
  uint64_t shift; // between the beginnings of the two ranges that have them
};

// Whether they have bytes in common, and if so the first stretch of them. `common` may be NULL.
bool uses_overlap(const struct model *model, const struct use *left, const struct use *right, struct overlap *common);

// Sets windows->rivals to the uses that aren't ordered before the clock.
void uses_find_rivals(struct model *model, uint32_t clock);

static inline bool uses_is_rival(const struct model *model, uint32_t use) {
  return use < model->windows->marks.count && model->windows->marks.items[use] == model->windows->mark;
}

// Raises the races of a use that begins with this knowledge, and learns where the order of uses is a choice. Leaves
// its rivals found.
void uses_check(struct model *model, uint32_t use, uint32_t clock, uint32_t event);

// Within a batch, uses are only checked and opened, so their rivals needn't be found anew for each.
void uses_batch(struct model *model, bool begins);

void uses_note_contention(struct model *model, const struct use *use);

void uses_open(struct model *model, int rank, struct entry open);

// The rank learns that the use is over. The caller sweeps the list.
void uses_close(struct model *model, int rank, struct entry *open);

// A use that is over at once.
void uses_pass(struct model *model, int rank, uint32_t use, uint32_t event);

// The use writes again, so whoever saw its former write knows nothing of this one.
void uses_forget_sights(struct model *model, uint32_t use);

// Drops repeated facts, and the sights of uses that are gone. Leaves as rivals all that aren't.
void uses_collect(struct model *model);

#endif
