// Requests: every operation that the explorer takes part in is one, also that of a blocking call.
//
// A call fills a draft on its stack and launches it. A blocking call runs the draft itself, in slot 0, or amid other
// threads in the slot of a stand-in. Any other gets a copy with a handle, whose place in the table gives its slot.
#ifndef AISLINN_MPI_REQUEST_H
#define AISLINN_MPI_REQUEST_H

#include "mpi/abis/abi.h"
#include "mpi/buffers/buffer_checks.h"

struct request;

// Any function may be NULL.
struct request_class {
  // Emits the operation's records. It finds the request POSTED, and may change that.
  void (*start)(struct request *request);
  // Reads the data of one completion from the reply, and does nothing that could end the step.
  void (*take)(struct request *request, const struct completion *completion);
  // Runs once the reply has been read, and the buffers are the program's again.
  void (*finish)(struct request *request);
  // Runs each time before the program is given the status.
  void (*query)(struct request *request);
  // For MPI_Cancel, and for MPI_Request_free while it is active. Without them, these calls are erroneous.
  void (*cancel)(struct request *request);
  void (*release)(struct request *request);
  // Runs before the request's handle is freed.
  void (*dispose)(struct request *request);
  bool sends_later; // its send buffer is neither read nor owned at the start
};

enum progress {
  INACTIVE,
  HELD,     // only a call of this rank can move it on
  POSTED,   // the explorer has its slot
  COMPLETE, // without the explorer, although a poll may still say no
  REPORTED, // complete, and the program may know it
};

// Ranks are those of the communicator.
struct transfer {
  uint64_t context;
  int destination, send_tag, source, receive_tag;
  enum send_mode mode;
  bool sends, receives, claimed, sets_aside;
  bool cancelling; // MPI_Cancel has been called since it was started
  bool must_fill;  // a hint has promised that its message fills the receive buffer
  int partitions, unready;
  bool *ready;              // for each partition of a send
  struct request **holders; // for each of a receive that has arrived: its owner until the program knows that, or NULL
};

struct generalized {
  void *query, *free, *cancel; // the program's callbacks
  void *state;
  enum language language;
  bool freed;
};

struct request {
  struct object object;
  const struct request_class *class;
  struct comm *comm;
  enum progress progress;
  uint32_t slot;
  uint32_t completions; // taken since it was started
  bool persistent;
  bool in_place;               // its send and receive buffers may be the same
  bool internal;               // they are the library's own memory
  bool chosen;                 // in the call that is looking at it
  uint64_t stack;              // where it was started
  const struct entry *awaiter; // the call that waits for it while other threads run, or NULL
  MPI_Status status;
  struct buffer send, receive;        // without a type if unused
  const struct blocks *given, *taken; // a collective has these instead
  struct op *op;                      // that it holds, or NULL
  struct temporary *memory;
  union {
    struct transfer transfer;
    struct generalized generalized;
    uint64_t pool;
    struct join *join;
    struct data_access *data_access;
    struct {
      const struct io_head *head;
      const char *path;
      int64_t value;
    } question; // about a file
    struct {
      struct window *window; // NULL if it moves no data
      int target;
      struct request *next, **link; // among the target's posted accesses, and what points to it there
    } access;
  };
};

// What it reads and what it writes.
struct blocks request_given(const struct request *request);
struct blocks request_taken(const struct request *request);

// The steps of a launch: a copy with a handle and a slot, the check of its buffers, and its start.
// If the draft names a slot, the copy gets the first free one from there on.
struct request *request_new(const struct request *draft);
void request_check_buffers(const struct request *request);
void request_start(struct request *request);

// Tells the model of its buffers that lie in windows. Comes just before the operation's record.
void request_occupy_regions(const struct request *request);

// Turns a request of request_new into a copy of another draft, in the same slot.
void request_redefine(struct request *request, const struct request *draft);

// One that the program doesn't see, to hold a slot.
struct request *request_new_hidden(const struct request *draft);

// Gives the draft of a blocking call a slot of its own, and keeps its objects alive, if other threads can run
// meanwhile. Returns the holder, or NULL.
struct request *request_lend_slot(struct request *draft);

// One that only lends its slot to memory as an owner, and the end of such an owner, which accepts NULL.
struct request *request_new_holder(void);
void request_free_holder(struct request **holder);

// Gives the buffers back and finishes the request, once the explorer has reported it.
void request_finish(struct request *request);

// Copies its status for the program, and returns its error code.
int request_give_status(struct request *request, MPI_Status *status);

// Makes a reported request inactive, and frees it unless it is persistent.
void request_retire(struct request *request);
void request_free(struct request *request);

// NULL for MPI_REQUEST_NULL. The request's communicator gives the call its error handler.
struct request *check_request_or_null(MPI_Request handle, const char *name);
struct request *check_request(MPI_Request handle, const char *name);

#endif
