// The locks of flock and fcntl. The model keeps them, and makes a rank wait.
#ifndef AISLINN_TOOL_LOCKS_H
#define AISLINN_TOOL_LOCKS_H

#include "linux/open_file.h"

long locks_whole(const struct open_file *file, int operation);
long locks_range(const struct open_file *file, int command, Addr lock);

// Before a descriptor of the file is closed, and before the rank ends. Each returns 0 or ELSEWHERE.
long locks_close(const struct open_file *file);
long locks_end(void);

#endif
