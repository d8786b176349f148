#include "replay/descriptors.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "replay/recording.h"
#include "replay/replay.h"
#include "replay/world.h"

enum { MOST_DESCRIPTORS = 1024, LONGEST_NAME = 64, BLOCK_SIZE = 16384, SECTOR = 512 };

struct stand_in {
  ino_t inode; // of the file in memory, or 0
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

long descriptors_open(const struct file_reply *file, const char *name, long flags) {
  struct stat status = {0};
  long descriptor = REAL(memfd_create, (long)"aislinn", 0);
  if (descriptor < 0 || descriptor >= MOST_DESCRIPTORS) return descriptor;
  REAL(ftruncate, descriptor, flags & O_TRUNC ? 0 : (long)file->size);
  REAL(fcntl, descriptor, F_SETFL, flags & O_APPEND);
  REAL(fstat, descriptor, (long)&status);
  stand_ins[descriptor] = (struct stand_in){status.st_ino, .file = *file};
  size_t length = strlen(name);
  snprintf(stand_ins[descriptor].name, LONGEST_NAME, "%s",
           length < LONGEST_NAME ? name : name + length - LONGEST_NAME + 1);
  return descriptor;
}

void descriptors_start(void) {
  close(STDIN_FILENO);
  if (descriptors_open(&(struct file_reply){.node = INPUT_NODE, .mode = S_IFIFO}, "", 0) != STDIN_FILENO)
    replay_fail("replace standard input");
}

static long duplicate(const struct trapped *call) {
  const struct stand_in *original = find(call->arguments[0]);
  long copy = traps_forward(call);
  if (original && copy >= 0 && copy < MOST_DESCRIPTORS) stand_ins[copy] = *original;
  return copy;
}

static long control(const struct trapped *call) {
  int command = (int)call->arguments[1];
  return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? duplicate(call) : traps_forward(call);
}

static void fill(long descriptor, const struct stand_in *stand_in) {
  struct answer answer = recording_answer(stand_in->file.node ? FILE_READ : FILE_INPUT, NULL, stand_in->file.node);
  if (!answer.found || answer.reply.result < 0) return;
  long flags = REAL(fcntl, descriptor, F_GETFL); // with O_APPEND, even pwrite appends
  REAL(fcntl, descriptor, F_SETFL, 0);
  REAL(pwrite64, descriptor, (long)answer.data, (long)answer.size, (long)answer.request.offset);
  if (answer.size < answer.request.size) REAL(ftruncate, descriptor, (long)answer.reply.offset);
  REAL(fcntl, descriptor, F_SETFL, flags);
}

static long read_file(const struct trapped *call) {
  const struct stand_in *stand_in = find(call->arguments[0]);
  if (stand_in && stand_in->file.node == RANDOM_NODE && call->number == SYS_read)
    return world_fill_random((void *)call->arguments[1], call->arguments[2]);
  if (stand_in) fill(call->arguments[0], stand_in);
  return traps_forward(call);
}

static long map_file(const struct trapped *call) {
  const struct stand_in *stand_in = call->arguments[3] & MAP_ANONYMOUS ? NULL : find(call->arguments[4]);
  if (stand_in) fill(call->arguments[4], stand_in);
  return traps_forward(call);
}

static long write_file(const struct trapped *call) {
  const struct stand_in *stand_in = find(call->arguments[0]);
  if (stand_in) recording_answer(call->number == SYS_ftruncate ? FILE_RESIZE : FILE_WRITE, NULL, stand_in->file.node);
  return traps_forward(call);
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
  return traps_forward(call);
}

void descriptors_describe(const struct file_reply *file, struct stat *status) {
  *status = (struct stat){file->device,
                          file->inode,
                          .st_nlink = 1,
                          .st_mode = file->mode,
                          .st_uid = geteuid(),
                          .st_gid = getegid(),
                          .st_size = (off_t)file->size,
                          .st_blksize = BLOCK_SIZE,
                          .st_blocks = (blkcnt_t)((file->size + SECTOR - 1) / SECTOR)};
  status->st_atime = status->st_mtime = status->st_ctime = file->modified ? file->modified : WORLD_FIRST_SECOND;
}

long descriptors_status(long descriptor, struct stat *status) {
  struct stand_in *stand_in = find(descriptor);
  if (stand_in) measure(descriptor, stand_in);
  long result = REAL(fstat, descriptor, (long)status);
  if (!stand_in || result < 0) return result;
  stand_in->file.size = status->st_size;
  descriptors_describe(&stand_in->file, status);
  return 0;
}

static long status_of_descriptor(const struct trapped *call) {
  return descriptors_status(call->arguments[0], (struct stat *)call->arguments[1]);
}

static long list_folder(const struct trapped *call) {
  const struct stand_in *stand_in = find(call->arguments[0]);
  if (!stand_in) return traps_forward(call);
  struct answer answer = recording_answer(FILE_LIST, stand_in->name, 0);
  if (answer.size > (unsigned)call->arguments[2]) return 0;
  if (answer.size) memcpy((void *)call->arguments[1], answer.data, answer.size);
  return answer.reply.result;
}

const struct trap descriptors_traps[] = {{SYS_dup, duplicate},
                                         {SYS_dup2, duplicate},
                                         {SYS_dup3, duplicate},
                                         {SYS_fcntl, control},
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
