#include "replay/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "replay/recording.h"
#include "replay/replay.h"
#include "world/chance.h"

enum { MOST_DESCRIPTORS = 1024, LONGEST_NAME = 64 };

struct stand_in {
  ino_t inode;         // of the file in memory, or 0
  enum open_kind kind; // OPEN_FILE also for a folder
  struct file_reply file;
  char name[LONGEST_NAME]; // the end of it
};

// By the descriptor that each got when it was opened, or at its latest duplication.
static struct stand_in stand_ins[MOST_DESCRIPTORS];

static struct stand_in *find(long descriptor) {
  struct stat status = {0};
  if ((unsigned)descriptor >= MOST_DESCRIPTORS || !stand_ins[(unsigned)descriptor].inode) return NULL;
  REAL(fstat, descriptor, (long)&status);
  return status.st_ino == stand_ins[(unsigned)descriptor].inode ? &stand_ins[(unsigned)descriptor] : NULL;
}

long descriptors_open(enum open_kind kind, const struct file_reply *file, const char *name, long flags) {
  struct stat status = {0};
  long descriptor = REAL(memfd_create, (long)"aislinn", 0);
  if (descriptor >= MOST_DESCRIPTORS) REAL(close, descriptor);
  if (descriptor < 0 || descriptor >= MOST_DESCRIPTORS) return descriptor < 0 ? descriptor : -EMFILE;
  REAL(ftruncate, descriptor, flags & O_TRUNC ? 0 : (long)file->size);
  REAL(fcntl, descriptor, F_SETFL, flags & O_APPEND);
  REAL(fstat, descriptor, (long)&status);
  stand_ins[descriptor] = (struct stand_in){status.st_ino, kind, .file = *file};
  size_t length = strlen(name);
  snprintf(stand_ins[descriptor].name, LONGEST_NAME, "%s",
           length < LONGEST_NAME ? name : name + length - LONGEST_NAME + 1);
  return descriptor;
}

void descriptors_start(void) {
  close(STDIN_FILENO);
  if (descriptors_open(OPEN_INPUT, &(struct file_reply){0}, "", 0) != STDIN_FILENO)
    replay_fail("replace standard input");
}

static long duplicate(const struct trapped *call) {
  const struct stand_in *original = find(call->arguments[0]);
  long copy = linux_call(call);
  if (original && copy >= 0 && copy < MOST_DESCRIPTORS) stand_ins[copy] = *original;
  return copy;
}

static long lock(const struct trapped *call) {
  const struct stand_in *stand_in = find(call->arguments[0]);
  if (!stand_in) return linux_call(call);
  struct answer answer = recording_answer(FILE_LOCK, NULL, stand_in->file.node);
  while (answer.found && answer.request.flags & FILE_LOCK_OF_PROCESS) // that of a close
    answer = recording_answer(FILE_LOCK, NULL, stand_in->file.node);
  if (!(answer.request.flags & FILE_LOCK_TESTS)) return answer.reply.result;
  status_of_lock(&answer.reply, (struct flock *)call->arguments[2]);
  return 0;
}

static long control(const struct trapped *call) {
  int command = (int)call->arguments[1];
  if ((command >= F_GETLK && command <= F_SETLKW) || (command >= F_OFD_GETLK && command <= F_OFD_SETLKW))
    return lock(call);
  return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? duplicate(call) : linux_call(call);
}

static void fill(long descriptor, const struct stand_in *stand_in) {
  struct answer answer =
      recording_answer(stand_in->kind == OPEN_INPUT ? FILE_INPUT : FILE_READ, NULL, stand_in->file.node);
  if (!answer.found || answer.reply.result < 0) return;
  long flags = REAL(fcntl, descriptor, F_GETFL); // with O_APPEND, even pwrite appends
  REAL(fcntl, descriptor, F_SETFL, 0);
  REAL(pwrite64, descriptor, (long)answer.data, (long)answer.size, (long)answer.request.offset);
  if (answer.size < answer.request.size) REAL(ftruncate, descriptor, (long)answer.reply.offset);
  REAL(fcntl, descriptor, F_SETFL, flags);
}

static long read_random(const struct trapped *call) {
  struct iovec one = {(void *)call->arguments[1], call->arguments[2]};
  const struct iovec *pieces = call->number == SYS_readv ? one.iov_base : &one;
  size_t count = call->number == SYS_readv ? one.iov_len : 1, size = 0;
  for (size_t i = 0; i < count; size += pieces[i++].iov_len) chance_fill(pieces[i].iov_base, pieces[i].iov_len);
  return (long)size;
}

static long read_file(const struct trapped *call) {
  const struct stand_in *stand_in = find(call->arguments[0]);
  if (stand_in && stand_in->kind == OPEN_RANDOM) return read_random(call);
  if (stand_in) fill(call->arguments[0], stand_in);
  return linux_call(call);
}

static long map_file(const struct trapped *call) {
  const struct stand_in *stand_in = call->arguments[3] & MAP_ANONYMOUS ? NULL : find(call->arguments[4]);
  if (stand_in) fill(call->arguments[4], stand_in);
  return linux_call(call);
}

static long write_file(const struct trapped *call) {
  const struct stand_in *stand_in = find(call->arguments[0]);
  if (stand_in) recording_answer(call->number == SYS_ftruncate ? FILE_RESIZE : FILE_WRITE, NULL, stand_in->file.node);
  return linux_call(call);
}

// Linux copies once the source has what the check has read.
static long copy(const struct trapped *call) {
  bool sends = call->number == SYS_sendfile;
  long from = call->arguments[sends ? 1 : 0], *pointer = (long *)call->arguments[sends ? 2 : 1];
  const struct stand_in *source = find(from), *target = find(call->arguments[sends ? 0 : 2]);
  if (!source) return -ENOSYS;
  struct answer answer = recording_next_answer(target ? FILE_COPY : FILE_READ, (target ? target : source)->file.node);
  if (!answer.found || answer.reply.result <= 0) return answer.found ? answer.reply.result : -ENOSYS;
  REAL(pwrite64, from, (long)answer.data, (long)answer.size, pointer ? *pointer : REAL(lseek, from, 0, SEEK_CUR));
  struct trapped exact = *call;
  exact.arguments[sends ? 3 : 4] = answer.reply.result;
  return linux_call(&exact);
}

// Another rank may have changed the size.
static void measure(long descriptor, struct stand_in *stand_in) {
  struct answer answer = recording_next_answer(FILE_MEASURE, stand_in->file.node);
  if (!answer.found) return;
  stand_in->file = answer.reply;
  REAL(ftruncate, descriptor, (long)answer.reply.size);
}

static long seek(const struct trapped *call) {
  struct stand_in *stand_in = find(call->arguments[0]);
  if (stand_in && (int)call->arguments[2] == SEEK_END) measure(call->arguments[0], stand_in);
  return linux_call(call);
}

long descriptors_status(long descriptor, uintptr_t status) {
  struct stand_in *stand_in = find(descriptor);
  if (!stand_in)
    return descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO
               ? status_of_device((enum open_kind)descriptor, status)
               : REAL(fstat, descriptor, (long)status);
  if (stand_in->kind != OPEN_FILE) return status_of_device(stand_in->kind, status);
  measure(descriptor, stand_in);
  struct stat real = {0};
  REAL(fstat, descriptor, (long)&real);
  stand_in->file.size = real.st_size;
  return status_of_file(&stand_in->file, status);
}

static long status_of_descriptor(const struct trapped *call) {
  return descriptors_status(call->arguments[0], call->arguments[1]);
}

static long list_folder(const struct trapped *call) {
  const struct stand_in *stand_in = find(call->arguments[0]);
  if (!stand_in) return linux_call(call);
  struct answer answer = recording_answer(FILE_LIST, stand_in->name, 0);
  if (answer.size > (unsigned)call->arguments[2]) return 0;
  if (answer.size) memcpy((void *)call->arguments[1], answer.data, answer.size);
  return answer.reply.result;
}

const struct trap descriptors_traps[] = {{SYS_dup, duplicate},
                                         {SYS_dup2, duplicate},
                                         {SYS_dup3, duplicate},
                                         {SYS_fcntl, control},
                                         {SYS_flock, lock},
                                         {SYS_sendfile, copy},
                                         {SYS_copy_file_range, copy},
                                         {SYS_read, read_file},
                                         {SYS_pread64, read_file},
                                         {SYS_readv, read_file},
                                         {SYS_mmap, map_file},
                                         {SYS_write, write_file},
                                         {SYS_pwrite64, write_file},
                                         {SYS_writev, write_file},
                                         {SYS_ftruncate, write_file},
                                         {SYS_lseek, seek},
                                         {SYS_fstat, status_of_descriptor},
                                         {SYS_getdents64, list_folder},
                                         {0}};
