// What MPI's calls do to the files: see protocol/io.h.
#ifndef AISLINN_FILES_IO_H
#define AISLINN_FILES_IO_H

#include "files/call.h"
#include "protocol/io.h"

// Returns the value of the result. The call gets its request, and its path if it has one.
int64_t io_perform(struct file_call *call, const struct io_head *head, struct bytes subject);

#endif
