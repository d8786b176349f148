// What the model keeps for each rank, besides its local state. Each list is in an order that doesn't depend on the
// schedule, so that equal situations are equal states.
//
// Entries are saved and compared as bytes, so they have no padding. `record` is the record that made an entry, and
// `clock` is a vector clock (order/order.h). The members from `event` on are no part of the state: the call in the
// trace, and the operation's number (struct effect), which rises along a list that is in the order of posting.
#ifndef AISLINN_MODEL_STATE_LISTS_H
#define AISLINN_MODEL_STATE_LISTS_H

#include <stdbool.h>
#include <stddef.h>

#include "support/deque.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

enum __attribute__((packed)) request_kind {
  REQUEST_SEND,
  REQUEST_RECEIVE,
  REQUEST_JOIN,
  REQUEST_DRAIN, // waits for buffered messages to leave the attached buffer
  REQUEST_ACCESS,
  REQUEST_SYNCHRONISATION, // of a window
  REQUEST_FILE,
};

// An operation that the rank hasn't seen complete. In the order of posting.
struct request {
  uint32_t record, slot;
  uint32_t clock;     // what its completion will tell the rank; of an open receive, what the rank knew when it posted
  union {             // once it is complete
    uint32_t send;    // of a receive: the record of its message
    uint32_t blocks;  // of a join: a list of fields, its data; likewise of an access to a file
    uint32_t fetched; // of an access: a field
    uint32_t is_late; // but of an open receive: a service can't count on it (services/services.c)
  };
  uint16_t peer; // the destination, the target, or the sender of the message that it has taken
  enum request_kind kind;
  bool complete : 1;
  bool cancelling : 1; // MPI_Cancel was called, and neither it nor a match has won yet
  bool cancelled : 1;
  bool freed : 1;          // nobody will wait for it
  bool assumed : 1;        // a wildcard that was decided as if no late message could come
  bool awaits_receipt : 1; // of a receive: its message does
  bool keeps_slot : 1;     // of a freed send: the rank is to be told when it is over
  bool known_over : 1;     // and can be now
  uint32_t event, number;
};

// A message that no receive has taken. An inbox is sorted by sender, and then in the order of sending.
struct message {
  uint32_t record, clock;
  uint32_t claimed_for; // the slot for which a matched probe holds it
  uint16_t sender;
  bool has_request; // its send is still among the sender's requests
  bool claimed : 1;
  bool awaits_receipt : 1; // it matters when its sender knows that it was received: it is buffered, or may be freed
  bool probed : 1;         // a probe has found it, and no receive that accepts it was posted since
  uint8_t unused : 5;
  uint32_t event, number;
};

// The rank's share of a collective that not all have joined. In the order of joining.
struct join {
  uint32_t record, clock;
  bool has_request;
  bool disagrees; // with another, which is yet to be reported
  uint16_t unused;
  uint32_t event, number;
};

// A poll that has said no since the rank last sent or received.
struct failed_poll {
  uint32_t call, times;
};

// Unless noted, a fact goes once all ranks know it.
enum __attribute__((packed)) fact_kind {
  FACT_DROPPED,  // goes at the end of the round
  FACT_POSTED,   // the receive `record` is posted, as ready sends must know; goes when it is matched
  FACT_SENT,     // the send `record` has begun, as a freed receive must know; goes when its receive is reported
  FACT_RECEIVED, // the message `record` has arrived; goes when its `sender` knows
  FACT_ASSUMED,  // the wildcard or probe `record` was decided as if no late message could come
  FACT_EXPOSED,  // the MPI_Win_post `record` was called, with MPI_MODE_NOCHECK
  FACT_USE,      // `use` is over
  FACT_OBSERVED, // an atomic operation or a poll has read what `use` wrote; goes with that use
};

// Something that the rank has done, of which it matters who knows. In the order of doing.
struct fact {
  uint32_t record, use;
  uint32_t observer; // of an observation: the use that has read, or 0 if that has all the bytes.
                     // Of an assumption: the record that was decided
  uint16_t sender;
  enum fact_kind kind;
  uint8_t unused;
  uint32_t event;
};

// Memory that the rank exposes in a window.
struct region {
  uint32_t record;
  uint32_t first_store; // the stack of the first since the rank last synchronised the window, or 0
  uint32_t clock;       // of a mirror: what the rank knew at its last sync
};

// An access that the rank has issued, and that hasn't taken effect. In the order of issuing.
struct access {
  uint32_t record, use;
  uint32_t clock; // of its origin when it was issued
  uint16_t target;
  bool has_request;
  uint8_t unused;
  uint32_t event, number;
};

// An operation of MPI on a file, which hasn't taken effect. In the order of issuing.
struct file_access {
  uint32_t record;
  uint32_t clock; // of its rank when it was issued
  uint32_t event, number;
};

// An MPI file that the rank has open. In the order of opening.
struct file_handle {
  uint32_t record;
  uint32_t clock; // of the rank at its last sync
  uint32_t node;
};

enum __attribute__((packed)) epoch_opening { OPENED_BY_FENCE, OPENED_BY_LOCK, OPENED_BY_START, OPENED_BY_POST };

// An epoch of the rank towards one target; for a fence or a post that is the rank itself. Sorted by opening, window and
// target.
struct epoch {
  uint32_t record;
  uint32_t clock; // what being granted teaches; of a start with MPI_MODE_NOCHECK, until then what the rank knew
  uint16_t target;
  enum epoch_opening opening;
  bool granted : 1;
  bool accessed : 1; // of a lock: the rank has issued an access under it
  uint8_t unused : 6;
  uint32_t event, number;
};

enum __attribute__((packed)) notice_kind { NOTICE_POST, NOTICE_COMPLETE, NOTICE_UNLOCK, NOTICE_EXCLUSIVE_UNLOCK };

// What another rank's epoch has left for this one. An unlock's peer is the rank itself. Sorted by kind, window and
// peer.
struct notice {
  uint32_t record, clock;
  uint16_t peer;
  enum notice_kind kind;
  uint8_t unused;
  uint32_t event;
};

enum __attribute__((packed)) open_until {
  UNTIL_FLUSH,         // a write or an update at its target
  UNTIL_COMPLETE,      // at its origin, which a flush also brings about
  UNTIL_OBSERVED,      // likewise; the access has read what this use wrote, which then becomes a FACT_OBSERVED
  UNTIL_REPORTED,      // the buffer of a send, a receive or a collective
  UNTIL_WIN_WAIT,      // handed to the target by MPI_Win_complete
  UNTIL_EPOCH_ENDS,    // a lock or an exposure
  UNTIL_FILE_REPORTED, // a nonblocking access to a file
  UNTIL_SYNC,          // of its file's handle
  UNTIL_OVERWRITTEN,   // uncertain bytes of a file
  UNTIL_UNLOCK,        // a lock on a file
  UNTIL_FORGOTTEN,     // such a lock that is over, with what the next one learns; it goes when that is nothing
  UNTIL_WINDOW_SYNC,   // a store to shared memory that its rank hasn't synced
};

// A use of a window or a file (order/uses.h) that the rank doesn't know to be over. Sorted by use, end, peer and
// access.
struct open_use {
  uint32_t use;
  uint32_t access;   // the record of the access, or the RECORD_OCCUPY, whose local completion ends it; or 0
  uint32_t observer; // as in its fact
  uint32_t clock;    // what its end teaches
  uint16_t peer;     // the other rank
  enum open_until until;
  uint8_t unused;
  uint32_t event;
};

// What an access has written into the rank's windows. Sorted by use.
struct remote_write {
  uint32_t use;
  uint32_t clock;       // what reading its bytes teaches
  uint32_t undelivered; // a use with the bytes that the rank's real memory still lacks, or 0
};

// A thread of the rank, other than one to which the rank's own call belongs. Sorted by number.
struct thread {
  uint32_t record;
  uint32_t call; // the record in which it waits: its own, unless it is in a call
  uint32_t event;
};

#pragma GCC diagnostic pop

// A loose service of the rank (services/services.h). In the order of beginning.
struct service {
  uint32_t record; // the send of its message
  uint32_t clock;  // while it runs: the rank's own
  uint32_t steps;  // a list: for each, its reply and its routine
  uint32_t sends;  // a list of records
  uint32_t slots;  // a list: of its operations that are under way
  uint16_t sender;
  uint16_t bit, after; // it goes by one bit; those of the services that must come before it
  bool is_running, has_received;
};

// What the rank's local state would be with only some of its loose services (services/shadows.h). Sorted by those.
struct shadow {
  uint32_t local;
  uint32_t done;  // all bits but those of the services that it lacks
  uint32_t stack; // of the message whose service is to blame if it differs
};

// The rank has got an unusual answer from a wide wait (requests/wide.h). A state has at most one of these.
struct sample {
  uint32_t call;   // the first that got one
  uint32_t origin; // the rank's local state before that; this and the next three are 0 once nothing is to be compared
  uint32_t sends;  // a list: what it has sent since
  uint32_t third;  // a list: the call and the reply of the third request, which overwrites what the others have left
  uint16_t steps;
  uint8_t singles;           // how many requests were reported alone, up to three
  bool rises : 1, falls : 1; // each was the first that could be, or the last
  bool is_closed : 1;        // it gets no more unusual answers
  bool is_over : 1;          // it has got the usual one
  uint8_t unused : 4;
};

// The lists of a rank, but for its inbox: the type of their entries, their name, and the bytes of an entry that are
// part of the state.
#define LISTS_WITH_CLOCKS(X)                                                                                           \
  X(request, requests, offsetof(struct request, event))                                                                \
  X(join, joins, offsetof(struct join, event))                                                                         \
  X(access, accesses, offsetof(struct access, event))                                                                  \
  X(file_access, file_accesses, offsetof(struct file_access, event))                                                   \
  X(file_handle, file_handles, sizeof(struct file_handle))                                                             \
  X(epoch, epochs, offsetof(struct epoch, event))                                                                      \
  X(notice, notices, offsetof(struct notice, event))                                                                   \
  X(open_use, open_uses, offsetof(struct open_use, event))                                                             \
  X(remote_write, remote_writes, sizeof(struct remote_write))                                                          \
  X(service, services, sizeof(struct service))                                                                         \
  X(region, regions, sizeof(struct region))

#define LISTS(X)                                                                                                       \
  LISTS_WITH_CLOCKS(X)                                                                                                 \
  X(failed_poll, failed_polls, sizeof(struct failed_poll))                                                             \
  X(shadow, shadows, sizeof(struct shadow))                                                                            \
  X(sample, samples, sizeof(struct sample))                                                                            \
  X(fact, facts, offsetof(struct fact, event))                                                                         \
  X(thread, threads, offsetof(struct thread, event))

#define DEFINE_LIST(type, name, saved) typedef DEQUE(struct type) type##_list;
LISTS(DEFINE_LIST)
#undef DEFINE_LIST

typedef DEQUE(struct message) message_list;

// An index in a list, for an entry that isn't there.
#define NONE SIZE_MAX

// The index of the first message whose sender is at least this one.
static inline size_t inbox_first_from(const message_list *inbox, int sender) {
  return array_first_from(inbox, sender, sender);
}

#endif
