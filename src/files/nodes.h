// The operations on a file's contents and size.
#ifndef AISLINN_FILES_NODES_H
#define AISLINN_FILES_NODES_H

#include "files/call.h"

// Fills the reply with what `stat` says, but for the size: telling that is a use of the file.
void nodes_describe(struct file_call *call, uint32_t node);

int64_t nodes_measure(struct file_call *call, uint32_t node);
int64_t nodes_resize(struct file_call *call, uint32_t node, uint64_t size);
int64_t nodes_read(struct file_call *call);
int64_t nodes_write(struct file_call *call);
int64_t nodes_copy(struct file_call *call);

// These note no use, and refuse the call if they fail.
bool nodes_load(struct file_call *call, uint32_t node, uint64_t offset, void *bytes, uint64_t size);
bool nodes_store(struct file_call *call, uint32_t node, uint64_t offset, struct bytes data);

#endif
