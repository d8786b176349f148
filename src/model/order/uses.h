// A use is what a call or an instruction does to something that ranks share: some bytes of a window or a file, some
// names in a folder, or a window as a whole. It holds no data, so the same use in a loop is one use. While it goes on,
// it is among some rank's open uses; then it becomes a FACT_USE of the rank that knows that it is over.
#ifndef AISLINN_MODEL_ORDER_USES_H
#define AISLINN_MODEL_ORDER_USES_H

#include "model/state/state.h"
#include "protocol/windows.h"

enum __attribute__((packed)) use_space {
  SPACE_MEMORY,  // the object is a rank, and ranges are addresses in its windows
  SPACE_EPOCHS,  // the object is a rank whose window is locked or exposed; the range is always the same
  SPACE_FILE,    // the object is a node, and ranges are its bytes
  SPACE_FOLDER,  // the object is a folder, and ranges are the numbers of names
  SPACE_SIZE,    // the object is a node, whose size is asked for or changed; the range is always the same
  SPACE_LOCK,    // the object is a node, and ranges are what is locked
  SPACE_POINTER, // the object is a shared file pointer; the range is always the same
  SPACE_SHARED,  // the object is a piece of shared memory, and ranges are offsets: see windows/mirrors.h
};

enum __attribute__((packed)) use_mode {
  USE_READ,
  USE_WRITE,
  USE_ATOMIC_READ, // with MPI_NO_OP
  USE_ATOMIC_UPDATE,
  USE_SHARED_LOCK,
  USE_EXCLUSIVE_LOCK,
  USE_EXPOSURE,
  USE_CREATE,    // a name, where there was none
  USE_LOOK,      // whether there is one; or whether a file reaches into the range
  USE_FILL,      // a file grows over the range
  USE_UNCERTAIN, // two ranks have written it without order
};

enum __attribute__((packed)) use_role {
  ROLE_CALL,        // an access at its target, an epoch, or a call on a file
  ROLE_INSTRUCTION, // a load or store
  ROLE_BUFFER,      // an access's own buffer, which lies in a window
  ROLE_REGION,      // memory enters or leaves a window
  ROLE_SIZE,        // a call that asks for a file's size, or sets it
  ROLE_UNSYNCED,    // stands for an access to a file until its handle is synced
};

// Interned, so it has no padding.
struct use {
  uint64_t first, end; // of all its ranges
  union {
    uint64_t window;                 // of an access or an epoch; on a file, the context of its MPI_File_open, or 0
    struct touch_origin instruction; // of a load or a store, if its rank has mirrors
  };
  uint32_t object;
  uint32_t ranges; // a list of struct range, sorted and apart
  uint32_t site, stack;
  union {
    struct {
      uint32_t operation, type; // of an atomic use; a swap has no operation
    };
    struct {
      uint32_t rival, rival_stack; // the other writer of what is uncertain
    };
  };
  uint16_t origin; // the rank that uses
  enum use_space space;
  enum use_mode mode;
  enum use_role role;
  bool fetches;
  uint16_t promises; // of an epoch: its assertions; on a file, whether it is in atomic mode
};

_Static_assert(sizeof(struct use) == offsetof(struct use, promises) + sizeof(uint16_t), "a use has no padding");

// The object of a use in SPACE_SHARED is the id of one of these among the model's lists.
struct shared_piece {
  uint64_t window;
  uint64_t field; // its EXPOSE_PIECE
};

struct range_list {
  const struct range *items;
  size_t count;
};

static inline struct range_list range_list(struct bytes bytes) {
  return (struct range_list){bytes.bytes, bytes.size / sizeof(struct range)};
}

static inline const struct use *use_of(const struct cursor *cursor, uint32_t use) {
  return intern_get(&cursor->model->uses, use).bytes;
}

static inline struct range_list use_ranges(const struct cursor *cursor, const struct use *use) {
  return range_list(intern_get(&cursor->model->lists, use->ranges));
}

static inline bool use_is_atomic(const struct use *use) {
  return use->mode == USE_ATOMIC_READ || use->mode == USE_ATOMIC_UPDATE;
}

// A use by the call of a record, which is still to get its object and mode.
static inline struct use use_by(const struct cursor *cursor, int rank, uint32_t record) {
  return (struct use){
      .site = record_site(cursor->store, record), .stack = record_stack(cursor->store, record), .origin = rank};
}

// Fills in the use's ranges, which may come in any order.
uint32_t uses_intern(struct cursor *cursor, struct use use, struct range_list ranges);

// The first use with only the bytes that the other doesn't have; 0 if there are none.
uint32_t uses_without(struct cursor *cursor, uint32_t use, uint32_t other);

struct overlap {
  struct range common; // the first stretch that both have
  uint64_t shift;      // between the beginnings of the two ranges that have it
};

// `overlap` may be NULL.
bool uses_overlap(const struct cursor *cursor, const struct use *left, const struct use *right,
                  struct overlap *overlap);

#endif
