// What `stat` and `statfs` say, and which paths name devices of the rank's own.
#ifndef AISLINN_WORLD_STATUS_H
#define AISLINN_WORLD_STATUS_H

#include <fcntl.h>

#include "protocol/files.h"
#include "world/calls.h"
#include "world/world.h"

// What a descriptor leads to. The values of the devices are their inode numbers, and 1 and 2 name the streams of text.
enum open_kind {
  OPEN_INPUT = 0,
  OPEN_OUTPUT = 1,
  OPEN_ERROR = 2,
  OPEN_NULL = 3,
  OPEN_ZERO = 4,
  OPEN_RANDOM = 5,
  OPEN_FILE,
  OPEN_FOLDER
};

extern const struct syscall_row status_syscalls[];

// OPEN_FILE if the path names no such device.
enum open_kind status_device_at(const char *path);

// S_IFIFO for a standard stream, S_IFCHR for another device, S_IFREG or S_IFDIR.
uint32_t status_type(enum open_kind kind);

// These fill the rank's struct stat, and return 0.
long status_of_file(const struct file_reply *file, uintptr_t status);
long status_of_device(enum open_kind kind, uintptr_t status);

// The answer to F_GETLK, from the reply to FILE_LOCK_TESTS.
void status_of_lock(const struct file_reply *reply, struct flock *lock);

#endif
