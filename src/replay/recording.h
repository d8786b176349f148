// Reads the recording (protocol/recording.h). A *stretch* is the replies on files between two other replies.
#ifndef AISLINN_REPLAY_RECORDING_H
#define AISLINN_REPLAY_RECORDING_H

#include <stdbool.h>
#include <stddef.h>

#include "protocol/recording.h"
#include "protocol/records.h"
#include "protocol/threads.h"

// Takes the descriptor, and reads the rules.
void recording_open(int descriptor);

// Goes on to the reply to a call of this kind. False if the schedule has ended; stops if it has another call next.
bool recording_advance(enum record_kind kind);

// The next bytes of that reply.
const void *recording_take(size_t size);
size_t recording_left(void);

// The computation that the check's reading of the clock at this time has shown.
uint64_t recording_take_leap(uint64_t now);

// False past the last.
bool recording_handover(size_t index, struct handover *handover);

// Visits the instruction of each RECORD_ATOMIC that is still to come.
void recording_each_atomic(void (*visit)(const char *path, size_t path_size, uint64_t offset, size_t length));

struct answer {
  bool found;
  struct file_request request;
  struct file_reply reply;
  const char *data;
  size_t size;
};

// The answer to the next such request in the stretch, on a path that ends with `name`, or else on `node`. Requests
// before it are passed over: the C library and the dynamic linker need not make the same ones natively.
struct answer recording_answer(enum file_operation operation, const char *name, uint32_t node);

// The same, but only if nothing comes before it.
struct answer recording_next_answer(enum file_operation operation, uint32_t node);

#endif
