// A Valgrind process that runs steps of the program, for any rank, and keeps snapshots of it.
#ifndef AISLINN_RANKS_WORKER_H
#define AISLINN_RANKS_WORKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/uio.h>

#include "ranks/launch.h"

struct step_result {
  uint64_t hash[2];  // of the local state; the same in every worker of one launch. Unset if the rank has ended
  uint32_t snapshot; // NO_SNAPSHOT if the rank has ended. Each result holds a reference of its own
  bool is_anonymous; // the rank hasn't used who it is yet: see sharing.h
  bool reads_clock, allocates;
  bool is_cut;            // it was interrupted, or its batch had no room for it
  uint64_t work;          // a deterministic measure of the step's cost, in blocks executed
  uint64_t memory;        // bytes that the worker now spends on snapshots
  const uint8_t *records; // owned by the worker, valid until its next step begins that isn't appended
  size_t size;
};

enum worker_status { WORKER_DONE, WORKER_BUSY, WORKER_FAILED };

// Starts the process, which dies with the caller however that ends. It boots as its first step, which needs no
// worker_begin, and whose call is RECORD_START unless the program ends before. Returns NULL and sets *error, which the
// caller frees, if it can't be started.
struct worker *worker_start(const struct launch *launch, char **error);
void worker_stop(struct worker *worker);
pid_t worker_pid(const struct worker *worker);

// Begins the step from a snapshot, with the concatenation of the pieces as its reply.
void worker_begin(struct worker *worker, uint32_t snapshot, const struct iovec *reply, size_t pieces);

// Likewise, but the step is interrupted once it has done about so much work.
void worker_begin_limited(struct worker *worker, uint32_t snapshot, const struct iovec *reply, size_t pieces,
                          uint64_t most_work);

// Adds a step to the batch that the last worker_begin has opened, which may have BATCH_STEPS. They finish in order.
// False if there is no room for the reply.
bool worker_append(struct worker *worker, uint32_t snapshot, const struct iovec *reply, size_t pieces,
                   uint64_t most_work);

// In place of a step: its records are those of protocol/differences.h.
void worker_begin_comparison(struct worker *worker, uint32_t snapshot, uint32_t other);

// Waits for the step to end. Gives WORKER_BUSY after `milliseconds`, or when a signal handler has run.
enum worker_status worker_finish(struct worker *worker, int milliseconds, struct step_result *result);

// The next place that the worker has named, or NULL. Those in the records of its finished steps are all there.
const struct named_place *worker_take_place(struct worker *worker);

// Whether it has mapped code since this was last asked.
bool worker_has_new_code(struct worker *worker);

// Makes the running step end soon, with a site and RECORD_UNDECIDED.
void worker_interrupt(struct worker *worker);

// Spares the worker the surroundings of buffers with this key (buffers.h), unless it forgets the key again.
void worker_settle(struct worker *worker, uint64_t key);

// Drops a reference. The memory is freed before the next step runs that isn't appended.
void worker_release(struct worker *worker, uint32_t snapshot);

// A failed assertion in the worker is no WORKER_FAILED: it fails as one of the caller's own, with the worker's place.
// After WORKER_FAILED: why, in a line (such as the dynamic linker's complaint), and whether something else killed it.
const char *worker_failure(const struct worker *worker);
bool worker_was_killed(const struct worker *worker);

// The bytes of snapshots that a worker can keep under `ulimit -v`, with as much left for those in use.
uint64_t worker_snapshot_room(void);

#endif
