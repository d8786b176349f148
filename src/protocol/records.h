// What a rank tells the explorer in a step, and the reply that starts its next step.
//
// A step yields a list of records. A record is a kind and a list of fields, each a byte string that the explorer
// interns on its own. The last record of a step is its call: the one that waits for a reply, or ends the rank.
// Structs here have no padding and unused members are zero, so that equal meanings are equal bytes. Ranks are ranks
// of MPI_COMM_WORLD. Replies hold no addresses, so they also serve a rank that is replayed natively.
#ifndef AISLINN_PROTOCOL_RECORDS_H
#define AISLINN_PROTOCOL_RECORDS_H

#include <stdbool.h>
#include <stdint.h>

// Each kind is followed by its fields. Fields left off at the end count as empty. A stack is an array of uint64_t,
// innermost frame first, each an address inside the instruction that the frame executes.
enum record_kind {
  // The place of the records that follow in this step: stack; struct call (functions.h), empty outside MPI calls;
  // a byte if this very call has had a site before.
  RECORD_SITE,
  RECORD_TEXT,    // uint32_t 1 or 2, for stdout or stderr; the bytes
  RECORD_FINDING, // struct finding_head; message; details (details.h); then pairs of label and stack
  RECORD_BUFFER,  // a buffer to compare with the program's variables: see buffers.h
  RECORD_PROFILE, // struct profile_head
  RECORD_BOUND,   // struct bound_head; what it concerns, if anything; a stack, if not that of the site
  RECORD_LEAPS,   // struct leap for each reading of the clock in this step that showed computation

  RECORD_SEND,    // struct send_head; signature; data
  RECORD_RECEIVE, // struct receive_head; signature; for ANY_RANK, the int32_t ranks that could send; what is set aside
  RECORD_JOIN,    // the fields of enum join_field
  RECORD_DRAIN,   // struct drain_head
  RECORD_CANCEL,  // uint32_t slot
  // uint32_t slot: nobody will wait for it; a byte if it holds one send, never cancelled, and is to stay taken. That
  // one, and one that holds a receive, get a COMPLETION_RELEASED once the rank can know that they are over. Others are
  // free.
  RECORD_RELEASE,

  RECORD_EXPOSE, // this and the next five: see windows.h
  RECORD_CONCEAL,
  RECORD_ACCESS,
  RECORD_EPOCH,
  RECORD_TOUCH,
  RECORD_OCCUPY,

  RECORD_IO, // see io.h

  RECORD_THREAD,   // this and the next three: see threads.h
  RECORD_TURN,     // uint32_t thread, whose records follow. A step begins with those of thread 0
  RECORD_HANDOVER, // struct handover
  RECORD_LESSON,   // struct lesson_head. It counts before all else in its step

  // Calls.
  RECORD_START,       // no fields; the reply is a struct start_reply, then struct rules if not those of the launch
  RECORD_WAIT,        // struct wait_head; uint32_t slots. The reply is an MPI reply
  RECORD_PROBE,       // struct probe_head; an empty field; senders as for a receive. The reply is an MPI reply
  RECORD_WINDOW_POLL, // uint32_t POLL_ flags. The reply is an MPI reply without completions
  RECORD_FILE,        // see files.h
  RECORD_ATOMIC,      // see windows.h. The reply is an MPI reply without completions
  RECORD_STUDY,       // uint32_t enum topic; the reply is the uint32_t keys of the lessons on it
  RECORD_SWITCH, // follows the running thread's call, if any. The reply is a uint32_t thread, then that one's reply
  RECORD_PAUSE,  // follows an error that the rank can survive; the reply is empty

  // Calls that get no reply.
  RECORD_EXIT,      // int32_t status. A finding for a non-zero status comes before it
  RECORD_DEAD,      // follows an error that ends the rank
  RECORD_UNDECIDED, // why the rank can't be followed any further, and what to do about it
};

enum { ANY_RANK = -1, ANY_TAG = -2, NO_RANK = -3 };

// A slot names a request within its rank. Several operations may share one, which is complete when all of them are.
// NO_SLOT marks an operation that nobody waits for, and in a wait it stands for a request that is complete already.
#define NO_SLOT UINT32_MAX

// Under the rule answer_slots, those of the sends that follow a probe's yes begin here.
enum { FIRST_ANSWER_SLOT = 64 };

struct start_reply {
  int32_t rank, size;
};

struct finding_head {
  uint32_t kind;     // enum finding_kind
  uint32_t returned; // the program gets an error code and goes on, so this is only a warning
};

// Something was assumed or skipped here. It is no effect of the step, so the model never sees it.
struct bound_head {
  uint32_t kind; // enum bound_kind (findings/bound_kinds.h)
};

// A native replay can't count what the rank computes, so it is told. The model never sees these.
struct leap {
  uint64_t rank;
  uint64_t from, length; // in nanoseconds: the clock before the reading, and the computation
};

struct profile_head {
  uint64_t instructions, allocations, allocated_bytes; // in this step
};

enum send_mode { SEND_STANDARD, SEND_SYNCHRONOUS, SEND_BUFFERED, SEND_READY };

// Whether a send is judged by what its rank knows: that there is room, or that the receive is posted.
static inline bool send_mode_consults_order(enum send_mode mode) {
  switch (mode) {
  case SEND_BUFFERED:
  case SEND_READY: return true;
  case SEND_STANDARD:
  case SEND_SYNCHRONOUS: break;
  }
  return false;
}

struct send_head {
  uint64_t context; // of the communicator: equal on all its ranks, and different from that of any other in use
  uint32_t slot;    // NO_SLOT for SEND_BUFFERED
  int32_t destination, tag;
  uint32_t mode;
  // For SEND_BUFFERED: which attached buffer, its size (UINT64_MAX if automatic), and the room that this send takes.
  uint64_t pool, pool_size, room;
};

struct receive_head {
  uint64_t context;
  uint32_t slot;
  int32_t source, tag;
  uint32_t claimed : 1;         // takes the message that a probe has claimed for this slot; source and tag are unused
  uint32_t wants_signature : 1; // that of the message, in its completion
  uint32_t returns_errors : 1;  // truncation becomes an error code
  uint32_t sets_aside : 1;      // the buffer's former contents are in the record, and no longer in the rank
  uint32_t overtakes : 1;       // may take any message that it accepts, also before an earlier receive that overtakes
  uint32_t unused : 27;
  uint64_t capacity; // in bytes
};

// Complete when the messages buffered in a pool have left it, which frees their room.
struct drain_head {
  uint64_t pool;
  uint64_t slot;
};

enum join_field {
  JOIN_HEAD,       // struct join_head
  JOIN_MEMBERS,    // int32_t ranks of all who join, in the same order on each of them
  JOIN_SENDS,      // struct join_route for each piece of data that this rank gives
  JOIN_RECEIVES,   // struct join_route for each piece that it gets; those of no bytes don't make it wait
  JOIN_TERMS,      // details (details.h) that must be the same on all members
  JOIN_SIDE_TERMS, // likewise, among the members with the same side
  JOIN_BLOCKS,     // from here, two fields for each block: signature; data (empty for a block that is only received)
};

enum join_mode { JOIN_BLOCKING, JOIN_NONBLOCKING, JOIN_PERSISTENT };
enum join_place { PLACE_FREE, PLACE_SEPARATE, PLACE_IN_PLACE }; // PLACE_FREE: ranks need not agree

enum {
  JOIN_WAITS_FOR_ALL = 1, // never completes before all have joined, and orders everything before with everything after
  JOIN_OPENS_EPOCH = 2,   // a fence: later accesses in EPOCH_FENCE, to the window with this context, wait for all
  JOIN_NO_PUT = 4,        // a fence that promises that nobody writes to this rank's window until the next one
  JOIN_FENCE = 8,
  JOIN_NO_STORE = 16,         // a fence that says that this rank hasn't stored to its window since the last one
  JOIN_WANTS_SIGNATURES = 32, // those of the senders, in its completion
  JOIN_ORDERS_NOTHING = 64,   // it waits as it otherwise would, but the standard gives its rank no order from that
};

// The n-th join of each member with one context forms one collective.
struct join_head {
  uint64_t context;
  uint64_t user_function; // the address of a user operation's function, or 0
  uint32_t slot;
  uint32_t function;  // the number of its blocking form without large counts (functions.h)
  int32_t root;       // NO_RANK if there is none, or if this rank isn't told (MPI_PROC_NULL on an intercommunicator)
  uint32_t operation; // the ABI value of a predefined operation, or 0
  uint8_t mode, place, side, flags; // side: which group of an intercommunicator, 0 or 1
  uint32_t unused;
};

// A send route meets the peer's receive route with the same tag; routes that are alike meet in order. A route that
// meets none counts as meeting one of no bytes.
struct join_route {
  int32_t peer;
  uint32_t tag, block;
};

enum wait_mode { WAIT_ALL, WAIT_ANY, WAIT_SOME };

enum {
  POLL = 1,            // the answer may be no
  POLL_READ_CLOCK = 2, // the rank has read its clock since its previous poll
};

struct wait_head {
  uint32_t mode, poll;
};

struct probe_head {
  uint64_t context;
  uint32_t slot; // a matched probe claims the message for this slot; otherwise NO_SLOT
  int32_t source, tag;
  uint32_t poll;
};

// An MPI reply is a struct reply_head, then `patches` times a struct patch (windows.h) and its bytes, then
// `completions` times a struct completion and its data.
//
// For a wait, the completions of each request that is reported come in the order of the call's slots, and within a
// slot in the order of posting. A request given as NO_SLOT gets one completion without data. Completions of released
// requests come first, in any MPI reply. A probe that finds a message gets one completion, whose data is left out.
struct reply_head {
  uint32_t yes; // 0 if a poll says no
  uint32_t patches, completions;
  uint32_t clock_jump; // if not 0, the rank's clock advances by 2^clock_jump nanoseconds
};

enum completion_flag { COMPLETION_CANCELLED = 1, COMPLETION_TRUNCATED = 2, COMPLETION_RELEASED = 4 };

// The data of a receive is the message, cut to the capacity; the rest of what it has set aside follows, and doesn't
// count in the size. That of a join is the data of each receive route in turn, each of exactly the size that the
// route's signature describes. That of an access is what it fetched; for a file, see io.h.
//
// A signature that is wanted is a uint64_t size and its bytes. It comes last for a receive, and doesn't count in the
// size; for a join, it follows each route's data, if there is any.
struct completion {
  uint32_t index; // in the call's slots; with COMPLETION_RELEASED, the slot
  uint32_t flags;
  int32_t source, tag; // of the message, for receives and probes
  uint64_t size;       // of the data
};

#endif
