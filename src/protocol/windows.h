// The records of one-sided communication. Addresses are those of the rank that owns the memory.
//
// The library checks what one rank can know: epochs, bounds of windows that aren't dynamic, signatures, and its own
// buffers. The model moves the data, grants locks, and checks what involves several ranks.
#ifndef AISLINN_PROTOCOL_WINDOWS_H
#define AISLINN_PROTOCOL_WINDOWS_H

#include <stdbool.h>
#include <stdint.h>

enum expose_field {
  EXPOSE_HEAD,      // struct region_head
  EXPOSE_STRETCHES, // struct range for those that may not be zero
  EXPOSE_BYTES,     // theirs
  EXPOSE_PIECE,     // if it is this rank's mirror of shared memory: a uint32_t that numbers that within the window
};

// RECORD_CONCEAL has only this.
struct region_head {
  uint64_t window; // a context
  uint64_t address, size;
  uint64_t region; // names it within its rank
};

// Bytes that other ranks wrote into a region.
struct patch {
  uint64_t region, offset, size;
};

struct range {
  uint64_t address, size;
};

static inline uint64_t range_end(struct range range) {
  return range.address + range.size;
}

static inline struct range range_intersection(struct range left, struct range right) {
  uint64_t first = left.address > right.address ? left.address : right.address;
  uint64_t end = range_end(left) < range_end(right) ? range_end(left) : range_end(right);
  return (struct range){first, first < end ? end - first : 0};
}

// RECORD_TOUCH: all that one instruction of the program has loaded from its regions, or stored there.
enum touch_field {
  TOUCH_STORES, // a uint32_t, 0 for loads
  TOUCH_STACK,
  TOUCH_RANGES, // struct range
  TOUCH_DATA,   // of stores: the bytes as they are now
  TOUCH_ORIGIN, // struct touch_origin, if the rank has mirrors
};

enum touch_manner {
  TOUCH_PLAIN,
  TOUCH_LOCKED, // by an instruction that is atomic, though no lesson says so yet
  TOUCH_ATOMIC, // by the instruction before which the last step ended
  TOUCH_UPDATE, // likewise, and it loads what it overwrites
};

struct touch_origin {
  uint32_t key, manner; // of the instruction
};

// RECORD_ATOMIC: the rank is about to run an instruction of which there is a lesson. This head; the path of its file.
struct atomic_head {
  uint32_t poll, length;
  uint64_t offset; // in the file
};

// RECORD_OCCUPY: the buffers of the operation that is posted next lie in regions, and are in use until its slot is
// reported.
enum occupy_field {
  OCCUPY_SLOT,   // a uint32_t
  OCCUPY_LOADED, // struct range
  OCCUPY_STORED, // struct range
};

enum access_field {
  ACCESS_HEAD,    // struct access_head
  ACCESS_RANGES,  // struct range: the target's bytes, in the order of the data
  ACCESS_DATA,    // packed; for ACCESS_SWAP the new value, then the value to compare with
  ACCESS_LOADS,   // struct range: the origin's buffers that it reads; may be left empty if outside all its regions
  ACCESS_RESULTS, // struct range: likewise, where the fetched data goes, in order
};

enum access_kind { ACCESS_PUT, ACCESS_GET, ACCESS_ACCUMULATE, ACCESS_FETCH_ACCUMULATE, ACCESS_SWAP };
enum epoch_kind { EPOCH_FENCE, EPOCH_LOCK, EPOCH_START };

// Whether the origin gets the target's data.
static inline bool access_kind_fetches(enum access_kind kind) {
  switch (kind) {
  case ACCESS_GET:
  case ACCESS_FETCH_ACCUMULATE:
  case ACCESS_SWAP: return true;
  case ACCESS_PUT:
  case ACCESS_ACCUMULATE: break;
  }
  return false;
}

// Whether it takes effect on each element at once.
static inline bool access_kind_is_atomic(enum access_kind kind) {
  switch (kind) {
  case ACCESS_ACCUMULATE:
  case ACCESS_FETCH_ACCUMULATE:
  case ACCESS_SWAP: return true;
  case ACCESS_PUT:
  case ACCESS_GET: break;
  }
  return false;
}

// As accumulate_ordering names them: a read after a read, a read after a write, and so on.
enum { ORDER_RAR = 1, ORDER_RAW = 2, ORDER_WAR = 4, ORDER_WAW = 8 };

// Its slot completes when the access is complete at the origin.
struct access_head {
  uint64_t window;
  uint32_t slot;
  int32_t target;
  uint32_t operation, type; // ABI values of the operation and of the predefined type, for the atomic kinds
  uint32_t kind;
  uint16_t epoch;
  uint16_t unordered; // the orders among its origin's atomic accesses that are given up
};

enum epoch_action {
  EPOCH_LOCK_SHARED, // complete once the lock is held; for another rank's lock, possibly before
  EPOCH_LOCK_EXCLUSIVE,
  EPOCH_FLUSH,  // complete once earlier accesses to the peers are complete at their targets
  EPOCH_UNLOCK, // a flush that also releases the peers' locks
  EPOCH_POST,   // takes NO_SLOT
  EPOCH_BEGIN,  // MPI_Win_start: complete once the peers have posted, or possibly before
  EPOCH_COMPLETE,
  EPOCH_WAIT, // complete once the peers of the last post have completed
};

// Whether it asks for the peers' locks.
static inline bool epoch_action_locks(enum epoch_action action) {
  switch (action) {
  case EPOCH_LOCK_SHARED:
  case EPOCH_LOCK_EXCLUSIVE: return true;
  case EPOCH_FLUSH:
  case EPOCH_UNLOCK:
  case EPOCH_POST:
  case EPOCH_BEGIN:
  case EPOCH_COMPLETE:
  case EPOCH_WAIT: break;
  }
  return false;
}

// RECORD_EPOCH: struct epoch_head; the int32_t ranks of the peers.
//
// A fence is an EPOCH_FLUSH to all ranks that the closing epoch accessed, a wait for it and for the epoch's accesses,
// then a join with the window's context and JOIN_OPENS_EPOCH (unless MPI_MODE_NOSUCCEED), and a wait for that. If it
// can close an epoch, the join also has JOIN_WAITS_FOR_ALL. With MPI_MODE_NOPUT, it has JOIN_NO_PUT.
struct epoch_head {
  uint64_t window;
  uint32_t slot;
  uint16_t action;
  uint16_t promises;
};

// The assertions that the model checks.
enum { PROMISE_NO_CHECK = 1, PROMISE_NO_PUT = 2, PROMISE_NO_STORE = 4 };

#endif
