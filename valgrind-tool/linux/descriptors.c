#include "linux/descriptors.h"

#include <fcntl.h>

#include "linux/locks.h"
#include "linux/mapped_files.h"
#include "linux/questions.h"
#include "memory/access.h"
#include "memory/kept.h"
#include "rank/rank.h"
#include "snapshot/snapshots.h"
#include "step/stacks.h"

enum { CHANGEABLE_FLAGS = O_APPEND | O_NONBLOCK };

static struct open_file **const table = RANK_PART(PART_DESCRIPTORS);

struct open_file *descriptors_find(int descriptor) {
  return (unsigned)descriptor < MOST_DESCRIPTORS ? table[descriptor] : NULL;
}

static long first_free(unsigned from) {
  while (from < MOST_DESCRIPTORS && table[from]) from++;
  return from < MOST_DESCRIPTORS ? (long)from : -EMFILE;
}

static long install(long descriptor, struct open_file *file) {
  if (descriptor < 0) return descriptor;
  EDIT(table[descriptor]) = file;
  EDIT(file->references)++;
  return descriptor;
}

long descriptors_open(struct open_file file) {
  long descriptor = first_free(0);
  if (descriptor < 0) return descriptor;
  struct open_file *opened = kept_allocate(sizeof *opened);
  opened->kind = file.kind;
  opened->flags = file.flags & (O_ACCMODE | CHANGEABLE_FLAGS);
  opened->node = file.node;
  opened->path = file.path ? kept_copy_text(file.path) : NULL;
  opened->on_disk = file.on_disk;
  return install(descriptor, opened);
}

void descriptors_boot(void) {
  rank->file_mask = S_IWGRP | S_IWOTH;
  descriptors_open((struct open_file){.kind = OPEN_INPUT, .flags = O_RDONLY});
  descriptors_open((struct open_file){.kind = OPEN_OUTPUT, .flags = O_WRONLY});
  descriptors_open((struct open_file){.kind = OPEN_ERROR, .flags = O_WRONLY});
}

static long close_descriptor(int descriptor) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file) return -EBADF;
  if (locks_close(file)) return ELSEWHERE;
  EDIT(table[descriptor]) = NULL;
  if (--EDIT(file->references)) return 0;
  kept_free(file->path);
  kept_free(file);
  return 0;
}

static long duplicate(int descriptor) {
  return descriptors_find(descriptor) ? install(first_free(0), table[descriptor]) : -EBADF;
}

static long duplicate_onto(int descriptor, int target) {
  if (!descriptors_find(descriptor) || (unsigned)target >= MOST_DESCRIPTORS) return -EBADF;
  if (descriptor == target) return target;
  if (close_descriptor(target) == ELSEWHERE) return ELSEWHERE;
  return install(target, table[descriptor]);
}

static long lock_file(int descriptor, int operation) {
  return descriptors_find(descriptor) ? locks_whole(table[descriptor], operation) : -EBADF;
}

// Nothing is ever executed, so closing on exec means nothing.
static long control(int descriptor, int command, uint64_t argument) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file) return -EBADF;
  switch (command) {
  case F_DUPFD:
  case F_DUPFD_CLOEXEC: return install(first_free(argument), file);
  case F_GETFD:
  case F_SETFD: return 0;
  case F_GETFL: return file->flags;
  case F_SETFL: EDIT(file->flags) = (file->flags & ~CHANGEABLE_FLAGS) | (argument & CHANGEABLE_FLAGS); return 0;
  case F_GETLK:
  case F_SETLK:
  case F_SETLKW:
  case F_OFD_GETLK:
  case F_OFD_SETLK:
  case F_OFD_SETLKW: return locks_range(file, command, argument);
  default: return -EINVAL;
  }
}

static long control_device(int descriptor) {
  return descriptors_find(descriptor) ? -ENOTTY : -EBADF;
}

static long do_nothing(int descriptor) {
  return descriptors_find(descriptor) ? 0 : -EBADF;
}

static const struct file_reply *measure(const struct open_file *file) {
  return questions_ask((struct file_request){FILE_MEASURE, .node = file->node}, NULL, NULL, 0);
}

static bool is_device(const struct open_file *file) {
  return S_ISFIFO(status_type(file->kind)) || S_ISCHR(status_type(file->kind));
}

// stdio asks only for the size of its buffer, and must not seem to depend on what other ranks have written.
long descriptors_status(int descriptor, Addr status) {
  const struct open_file *file = descriptors_find(descriptor);
  if (!file) return -EBADF;
  if (is_device(file)) return status_of_device(file->kind, status);
  if (stacks_are_within("_IO_file_doallocate"))
    return questions_store_status(&(struct file_reply){.mode = S_IFREG}, status);
  return questions_store_status(measure(file), status);
}

static long seek(int descriptor, int64_t offset, int whence) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file) return -EBADF;
  if (is_device(file)) return S_ISFIFO(status_type(file->kind)) ? -ESPIPE : 0;
  if (whence < SEEK_SET || whence > SEEK_END) return -EINVAL;
  uint64_t origin = whence == SEEK_CUR ? file->offset : 0;
  if (whence == SEEK_END) {
    const struct file_reply *reply = measure(file);
    if (!reply) return ELSEWHERE;
    origin = reply->size;
  }
  if ((int64_t)(origin + offset) < 0) return -EINVAL;
  return (long)(EDIT(file->offset) = origin + offset);
}

static long change_size(int descriptor, int64_t size, uint32_t flags) {
  const struct open_file *file = descriptors_find(descriptor);
  if (!file) return -EBADF;
  if (file->kind != OPEN_FILE || (file->flags & O_ACCMODE) == O_RDONLY || size < 0) return -EINVAL;
  long result = questions_result((struct file_request){FILE_RESIZE, flags, .node = file->node, .size = size}, NULL);
  if (!result) mapped_files_resize(file->node, size, flags & FILE_ONLY_GROW);
  return result;
}

static long resize(int descriptor, int64_t size) {
  return change_size(descriptor, size, 0);
}

static long allocate(int descriptor, int mode, uint64_t offset, uint64_t size) {
  return mode ? -EOPNOTSUPP : change_size(descriptor, (int64_t)(offset + size), FILE_ONLY_GROW);
}

static long change_mode(int descriptor, uint32_t mode) {
  const struct open_file *file = descriptors_find(descriptor);
  if (!file || !file->path) return file ? 0 : -EBADF;
  return questions_result((struct file_request){FILE_CHANGE_MODE, .mode = mode}, file->path);
}

// Python makes one to see whether it can. Using it isn't modelled.
static long open_event_poll(void) {
  return descriptors_open((struct open_file){.kind = OPEN_NULL, .flags = O_RDWR});
}

const struct syscall_row descriptors_syscalls[] = {SYSCALL(close, close_descriptor),
                                                   SYSCALL(dup, duplicate),
                                                   SYSCALL(dup2, duplicate_onto),
                                                   SYSCALL(dup3, duplicate_onto),
                                                   SYSCALL(fcntl, control),
                                                   SYSCALL(flock, lock_file),
                                                   SYSCALL(ioctl, control_device),
                                                   SYSCALL(fsync, do_nothing),
                                                   SYSCALL(fdatasync, do_nothing),
                                                   SYSCALL(fadvise64, do_nothing),
                                                   SYSCALL(sync, handlers_succeed),
                                                   SYSCALL(fstat, descriptors_status),
                                                   SYSCALL(lseek, seek),
                                                   SYSCALL(ftruncate, resize),
                                                   SYSCALL(fallocate, allocate),
                                                   SYSCALL(fchmod, change_mode),
                                                   SYSCALL(fchown, do_nothing),
                                                   SYSCALL(epoll_create1, open_event_poll),
                                                   {0}};
