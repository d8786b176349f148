// Standard input, which the explorer reads only when rank 0 asks for more of it, and keeps for the other schedules.
#ifndef AISLINN_FILES_INPUT_H
#define AISLINN_FILES_INPUT_H

#include "files/call.h"
#include "support/watch.h"

// Zeroed, nothing has been read. Its owner frees the bytes.
struct input {
  ARRAY(char) bytes;
  bool ended;
};

int64_t input_read(struct input *input, struct file_call *call, struct watch *watch);

#endif
