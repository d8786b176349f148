// What files say about the rank itself: its folder in /proc, its host's name, and the addresses of all hosts. The rank
// supplies these with its question (protocol/files.h), so that a replay is given the same.
#ifndef AISLINN_TOOL_PROC_H
#define AISLINN_TOOL_PROC_H

#include "protocol/files.h"

#include "base/base.h"

#include <sys/uio.h>

// For FILE_OPEN, FILE_READ_LINK and FILE_LIST. Empty unless it is one of these. Valid until the next call.
struct iovec proc_supply(enum file_operation operation, const char *path);

// Replaces a link such as /proc/self/exe or /dev/fd/3, at the start of a path, by what it leads to.
void proc_follow(char *path, size_t room);

const char *proc_working_folder(void);

// The start of the executable's name.
enum { PROC_NAME_SIZE = 16 };
const char *proc_name(void);

#endif
