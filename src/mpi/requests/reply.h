// The calls that end a step, and the reading of their replies.
#ifndef AISLINN_MPI_REPLY_H
#define AISLINN_MPI_REPLY_H

#include "mpi/requests/request.h"

// Waits for active requests, or polls them, and returns the answer. Those that it reports are finished and `chosen`.
bool reply_await(struct request *const *requests, size_t count, enum wait_mode mode, bool poll);

// Comes before the record of a call that ends the step, and gives its POLL_ flags.
uint32_t reply_begin_call(bool poll);

// Ends the step with a probe or a window's poll as its last record. `found` gets a probe's message.
bool reply_receive(struct completion *found);

// Ends the step so that other ranks' writes can reach this rank's windows.
void reply_poll_windows(void);

// Likewise if it has any, in a call that has nothing else to do: a loop may poll a window with any such call.
void reply_make_progress(void);

// Ends the step without waiting for anything, so that freed requests which the rank knows to be over end.
void reply_collect_freed(void);

// Whether another thread is waiting for one of them.
bool reply_is_awaited(struct request *const *requests, size_t count);

#endif
