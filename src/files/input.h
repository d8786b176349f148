// Standard input, which the explorer reads only when rank 0 asks for more of it, and keeps for the other schedules.
#ifndef AISLINN_FILES_INPUT_H
#define AISLINN_FILES_INPUT_H

#include "files/call.h"
#include "support/watch.h"

// Zeroed, nothing has been read. Its owner frees the bytes.
struct input {
  ARRAY(char) bytes;
  bool ended, is_terminal;
};

// Whether the call can be answered with what has been read.
bool input_suffices(const struct input *input, const struct file_call *call);
// Reads until it has so many bytes, or all. False if the watch has stopped that.
bool input_fill(struct input *input, size_t size, struct watch *watch);

int64_t input_read(struct input *input, struct file_call *call, struct watch *watch);

#endif
