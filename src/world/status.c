#include "world/status.h"

#include <limits.h>
#include <sys/stat.h>
#include <sys/statfs.h>

enum { SECTOR = 512, DISK_BLOCK = 4096, BUFFER_BYTES = 16384, ROOMY = 1 << 30 };

static bool equal(const char *left, const char *right) {
  while (*left && *left == *right) left++, right++;
  return *left == *right;
}

enum open_kind status_device_at(const char *path) {
  static const struct {
    const char *path;
    enum open_kind kind;
  } devices[] = {{"/dev/stdin", OPEN_INPUT},  {"/dev/stdout", OPEN_OUTPUT}, {"/dev/stderr", OPEN_ERROR},
                 {"/dev/null", OPEN_NULL},    {"/dev/zero", OPEN_ZERO},     {"/dev/urandom", OPEN_RANDOM},
                 {"/dev/random", OPEN_RANDOM}};
  for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
    if (equal(path, devices[i].path)) return devices[i].kind;
  return OPEN_FILE;
}

uint32_t status_type(enum open_kind kind) {
  switch (kind) {
  case OPEN_INPUT:
  case OPEN_OUTPUT:
  case OPEN_ERROR: return S_IFIFO;
  case OPEN_NULL:
  case OPEN_ZERO:
  case OPEN_RANDOM: return S_IFCHR;
  case OPEN_FILE: return S_IFREG;
  case OPEN_FOLDER: return S_IFDIR;
  }
  __builtin_trap();
}

long status_of_file(const struct file_reply *file, uintptr_t address) {
  struct stat *status = __builtin_memset(&STORE(struct stat, address), 0, sizeof *status);
  status->st_dev = file->device;
  status->st_ino = file->inode;
  status->st_mode = file->mode;
  status->st_nlink = 1;
  status->st_uid = (uid_t)host_ask_linux(SYS_geteuid, 0);
  status->st_gid = (gid_t)host_ask_linux(SYS_getegid, 0);
  status->st_size = (off_t)file->size;
  status->st_blksize = BUFFER_BYTES;
  status->st_blocks = (blkcnt_t)((file->size + SECTOR - 1) / SECTOR);
  status->st_atime = status->st_mtime = status->st_ctime =
      (time_t)(file->modified ? file->modified : host_common_rules()->first_second);
  return 0;
}

long status_of_device(enum open_kind kind, uintptr_t status) {
  return status_of_file(&(struct file_reply){.mode = status_type(kind) | DEFFILEMODE, .inode = kind}, status);
}

// One roomy disk, whatever the file.
static long describe_disk(uint64_t file, uintptr_t address) {
  (void)file;
  struct statfs *disk = __builtin_memset(&STORE(struct statfs, address), 0, sizeof *disk);
  disk->f_bsize = disk->f_frsize = DISK_BLOCK;
  disk->f_blocks = disk->f_bfree = disk->f_bavail = disk->f_files = disk->f_ffree = ROOMY;
  disk->f_namelen = NAME_MAX;
  return 0;
}

const struct syscall_row status_syscalls[] = {SYSCALL(statfs, describe_disk), SYSCALL(fstatfs, describe_disk), {0}};

void status_of_lock(const struct file_reply *reply, struct flock *lock) {
  lock->l_type = reply->result & FILE_LOCK_SHARED ? F_RDLCK : reply->result ? F_WRLCK : F_UNLCK;
  if (!reply->result) return;
  lock->l_whence = SEEK_SET;
  lock->l_start = (off_t)reply->offset;
  lock->l_len = reply->offset + reply->size == FILE_WHOLE_LOCK ? 0 : (off_t)reply->size;
  lock->l_pid = FIRST_PROCESS_ID + (pid_t)reply->node;
}
