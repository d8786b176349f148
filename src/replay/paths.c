#include "replay/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "replay/descriptors.h"
#include "replay/recording.h"

// The arguments from the path on. A folder before it can be left out, since answers are found by the path's end.
static const long *from_path(const struct trapped *call) {
  switch (call->number) {
  case SYS_openat:
  case SYS_newfstatat:
  case SYS_faccessat:
  case SYS_readlinkat:
  case SYS_mkdirat:
  case SYS_unlinkat:
  case SYS_renameat:
  case SYS_renameat2:
  case SYS_utimensat:
  case SYS_fchownat:
  case SYS_fchmodat: return call->arguments + 1;
  default: return call->arguments;
  }
}

static struct answer answer_to(const struct trapped *call, enum file_operation operation) {
  return recording_answer(operation, (const char *)from_path(call)[0], 0);
}

static long open_path(const struct trapped *call) {
  const char *name = (const char *)from_path(call)[0];
  long flags = call->number == SYS_creat ? O_WRONLY | O_CREAT | O_TRUNC : (int)from_path(call)[1];
  enum open_kind kind = status_device_at(name);
  switch (kind) {
  case OPEN_INPUT: return dup(STDIN_FILENO);
  case OPEN_OUTPUT: return dup(STDOUT_FILENO);
  case OPEN_ERROR: return dup(STDERR_FILENO);
  case OPEN_NULL:
  case OPEN_ZERO: return linux_call(call);
  case OPEN_RANDOM: return descriptors_open(kind, &(struct file_reply){0}, name, 0);
  case OPEN_FILE:
  case OPEN_FOLDER: break;
  }

  // Addresses aren't those of the check.
  if (!fnmatch("/proc/*/maps", name, 0)) return REAL(open, (long)"/proc/self/maps", flags);

  struct answer answer = answer_to(call, FILE_OPEN);
  if (!answer.found && (flags & O_TMPFILE) == O_TMPFILE) return -EOPNOTSUPP;
  // The name of a temporary file differs from that in the check.
  if (!answer.found && flags & O_EXCL) answer = recording_next_answer(FILE_OPEN, 0);
  if (!answer.found && !(flags & (O_ACCMODE | O_CREAT | O_TRUNC))) return linux_call(call);
  return answer.reply.result < 0 ? answer.reply.result : descriptors_open(OPEN_FILE, &answer.reply, name, flags);
}

static long status_of_path(const struct trapped *call) {
  uintptr_t status = from_path(call)[1];
  if (call->number == SYS_newfstatat && call->arguments[3] & AT_EMPTY_PATH && !*(const char *)call->arguments[1])
    return descriptors_status(call->arguments[0], status);
  enum open_kind kind = status_device_at((const char *)from_path(call)[0]);
  if (kind != OPEN_FILE) return status_of_device(kind, status);
  struct answer answer = answer_to(call, FILE_STAT);
  if (!answer.found) return linux_call(call);
  return answer.reply.result < 0 ? answer.reply.result : status_of_file(&answer.reply, status);
}

static long access_path(const struct trapped *call) {
  struct answer answer = answer_to(call, FILE_ACCESS);
  return answer.found ? answer.reply.result : linux_call(call);
}

static long read_link(const struct trapped *call) {
  struct answer answer = answer_to(call, FILE_READ_LINK);
  if (!answer.found || answer.reply.result < 0) return answer.found ? answer.reply.result : linux_call(call);
  size_t room = (unsigned)from_path(call)[2], size = answer.size < room ? answer.size : room;
  memcpy((void *)from_path(call)[1], answer.data, size);
  return (long)size;
}

// The folder may be one that the rank has only seemed to make.
static long enter(const struct trapped *call) {
  struct answer answer = call->number == SYS_chdir ? answer_to(call, FILE_ENTER) : recording_next_answer(FILE_ENTER, 0);
  long result = linux_call(call);
  return !answer.found ? result : answer.reply.result < 0 ? answer.reply.result : 0;
}

#define CHANGE(name, operation)                                                                                        \
  static long name(const struct trapped *call) {                                                                       \
    return answer_to(call, operation).reply.result;                                                                    \
  }

CHANGE(make_folder, FILE_MAKE_FOLDER)
CHANGE(remove_path, FILE_REMOVE)
CHANGE(rename_path, FILE_RENAME)
CHANGE(resize, FILE_RESIZE)
CHANGE(change_mode, FILE_CHANGE_MODE)

// These are found by the new name.
static long link_path(const struct trapped *call) {
  bool is_hard = call->number == SYS_link || call->number == SYS_linkat;
  long name = call->arguments[call->number == SYS_linkat ? 3 : call->number == SYS_symlinkat ? 2 : 1];
  return recording_answer(is_hard ? FILE_LINK : FILE_MAKE_LINK, (const char *)name, 0).reply.result;
}

static long touch(const struct trapped *call) {
  return from_path(call)[0] ? answer_to(call, FILE_ACCESS).reply.result : 0;
}

static long lack(const struct trapped *call) {
  (void)call;
  return -ENOSYS;
}

#define ROW(name, handler)                                                                                             \
  { SYS_##name, handler }

const struct trap paths_traps[] = {ROW(open, open_path),
                                   ROW(openat, open_path),
                                   ROW(creat, open_path),
                                   ROW(stat, status_of_path),
                                   ROW(lstat, status_of_path),
                                   ROW(newfstatat, status_of_path),
                                   ROW(access, access_path),
                                   ROW(faccessat, access_path),
                                   ROW(readlink, read_link),
                                   ROW(readlinkat, read_link),
                                   ROW(chdir, enter),
                                   ROW(fchdir, enter),
                                   ROW(mkdir, make_folder),
                                   ROW(mkdirat, make_folder),
                                   ROW(unlink, remove_path),
                                   ROW(unlinkat, remove_path),
                                   ROW(rmdir, remove_path),
                                   ROW(rename, rename_path),
                                   ROW(renameat, rename_path),
                                   ROW(renameat2, rename_path),
                                   ROW(truncate, resize),
                                   ROW(chmod, change_mode),
                                   ROW(fchmodat, change_mode),
                                   ROW(link, link_path),
                                   ROW(linkat, link_path),
                                   ROW(symlink, link_path),
                                   ROW(symlinkat, link_path),
                                   ROW(chown, touch),
                                   ROW(lchown, touch),
                                   ROW(fchownat, touch),
                                   ROW(utimensat, touch),
                                   // As in the check, callers do without these.
                                   ROW(statx, lack),
                                   ROW(faccessat2, lack),
                                   // A check ends at these, but a rank that outlives its finding can get there.
                                   ROW(openat2, lack),
                                   ROW(mknod, lack),
                                   ROW(mknodat, lack),
                                   ROW(setxattr, lack),
                                   ROW(removexattr, lack),
                                   ROW(execve, lack),
                                   ROW(execveat, lack),
                                   ROW(socket, lack),
                                   {0}};
