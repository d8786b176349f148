#include "linux/questions.h"

#include "base/bytes.h"
#include "linux/clocks.h"
#include "memory/access.h"
#include "step/output.h"
#include "step/stacks.h"
#include "step/step.h"
#include "step/touches.h"

enum { SECTOR = 512 };

const struct file_reply *questions_ask(struct file_request request, const char *path, const struct iovec *data,
                                       size_t pieces) {
  if (rank->repeats_syscall) return step_reply(sizeof(struct file_reply));
  touches_report();
  stacks_add_site(NULL, 0);
  output_record(RECORD_FILE);
  output_field(&request, sizeof request);
  output_field(path, path ? VG_(strlen)(path) : 0);
  output_field(NULL, 0);
  for (size_t i = 0; i < pieces; i++) output_append(data[i].iov_base, data[i].iov_len);
  step_suspend_in_syscall();
  return NULL;
}

long questions_result(struct file_request request, const char *path) {
  const struct file_reply *reply = questions_ask(request, path, NULL, 0);
  return reply ? reply->result : ELSEWHERE;
}

long questions_store_status(const struct file_reply *reply, Addr address) {
  if (!reply || reply->result < 0) return reply ? reply->result : ELSEWHERE;
  struct stat *status = &STORE(struct stat, address);
  bytes_fill(status, 0, sizeof *status);
  status->st_dev = reply->device;
  status->st_ino = reply->inode;
  status->st_mode = reply->mode;
  status->st_nlink = 1;
  status->st_uid = (uid_t)base_syscall(SYS_geteuid, 0, 0, 0, 0, 0, 0);
  status->st_gid = (gid_t)base_syscall(SYS_getegid, 0, 0, 0, 0, 0, 0);
  status->st_size = (off_t)reply->size;
  status->st_blksize = 4 * PAGE;
  status->st_blocks = (blkcnt_t)((reply->size + SECTOR - 1) / SECTOR);
  status->st_atime = status->st_mtime = status->st_ctime =
      reply->modified ? (time_t)reply->modified : CLOCKS_FIRST_SECOND;
  return 0;
}
