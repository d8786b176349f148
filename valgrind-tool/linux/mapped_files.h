// Shared mappings of files that can be written. Their bytes go to the file on msync, on munmap and at the rank's end.
#ifndef AISLINN_TOOL_MAPPED_FILES_H
#define AISLINN_TOOL_MAPPED_FILES_H

#include "linux/handlers.h"

// `length` is how much of it the file has. The pages wholly beyond that may not be touched.
void mapped_files_add(Addr start, size_t size, uint32_t node, uint64_t offset, size_t length);
bool mapped_files_hold(Addr address);

// After the rank has given the file this size, or with `only_grows` at least this size.
void mapped_files_resize(uint32_t node, uint64_t size, bool only_grows);

// Each returns 0 or ELSEWHERE.
long mapped_files_write_back(Addr start, size_t size, bool unmaps);
long mapped_files_end(void);

#endif
