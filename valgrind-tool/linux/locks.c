#include "linux/locks.h"

#include <fcntl.h>
#include <sys/file.h>

#include "linux/questions.h"
#include "memory/access.h"
#include "rank/rank.h"
#include "step/verdicts.h"

static uint32_t owner_of(const struct open_file *file) {
  return (uint32_t)(Addr)file | 1;
}

static bool is_in_model(const struct open_file *file) {
  return file->kind == OPEN_FILE || file->kind == OPEN_FOLDER;
}

static const struct file_reply *ask(struct file_request request) {
  const struct file_reply *reply = questions_ask(request, NULL, NULL, 0);
  if (reply) rank->has_locked = true;
  return reply;
}

long locks_whole(const struct open_file *file, int operation) {
  int kind = operation & ~LOCK_NB;
  if (kind != LOCK_SH && kind != LOCK_EX && kind != LOCK_UN) return -EINVAL;
  if (!is_in_model(file)) return 0;
  uint32_t flags = kind == LOCK_SH ? FILE_LOCK_SHARED : kind == LOCK_EX ? FILE_LOCK_EXCLUSIVE : 0;
  if (!(operation & LOCK_NB)) flags |= FILE_LOCK_WAITS;
  const struct file_reply *reply =
      ask((struct file_request){FILE_LOCK, flags, owner_of(file), file->node, FILE_WHOLE_LOCK, 1});
  return reply ? reply->result : ELSEWHERE;
}

// Returns an error, or 0.
static long set_range(struct file_request *request, const struct open_file *file, const struct flock *lock) {
  if (lock->l_whence == SEEK_END) {
    // Without an offset or a length, it is the lock of those who append. It may as well cover the whole file.
    if (lock->l_start || lock->l_len)
      verdicts_undecided("locks a range that counts from a file's end, which Aislinn does not model: use SEEK_SET");
  } else if (lock->l_whence != SEEK_SET && lock->l_whence != SEEK_CUR) {
    return -EINVAL;
  }
  int64_t start = (int64_t)((uint64_t)lock->l_start + (lock->l_whence == SEEK_CUR ? file->offset : 0));
  if (start < 0 || (lock->l_len < 0 && start + lock->l_len < 0)) return -EINVAL;
  request->offset = lock->l_len < 0 ? start + lock->l_len : start;
  request->size = lock->l_len < 0 ? -lock->l_len : lock->l_len;
  if (request->size > FILE_WHOLE_LOCK - request->offset) return -EOVERFLOW;
  if (!request->size) request->size = FILE_WHOLE_LOCK - request->offset;
  return 0;
}

long locks_range(const struct open_file *file, int command, Addr address) {
  struct flock lock = LOAD(struct flock, address);
  bool tests = command == F_GETLK || command == F_OFD_GETLK, waits = command == F_SETLKW || command == F_OFD_SETLKW;
  bool is_of_process = command == F_GETLK || command == F_SETLK || command == F_SETLKW;
  if (lock.l_type != F_RDLCK && lock.l_type != F_WRLCK && (tests || lock.l_type != F_UNLCK)) return -EINVAL;
  if (!tests && lock.l_type != F_UNLCK && (file->flags & O_ACCMODE) == (lock.l_type == F_RDLCK ? O_WRONLY : O_RDONLY))
    return -EBADF;
  struct file_request request = {FILE_LOCK, (tests ? FILE_LOCK_TESTS : 0) | (waits ? FILE_LOCK_WAITS : 0),
                                 is_of_process ? 0 : owner_of(file), .node = file->node};
  request.flags |= lock.l_type == F_RDLCK ? FILE_LOCK_SHARED : lock.l_type == F_WRLCK ? FILE_LOCK_EXCLUSIVE : 0;
  long error = set_range(&request, file, &lock);
  if (error) return error;
  const struct file_reply *reply = is_in_model(file) ? ask(request) : &(struct file_reply){0};
  if (!reply || !tests) return reply ? reply->result : ELSEWHERE;
  status_of_lock(reply, &lock);
  STORE(struct flock, address) = lock;
  return 0;
}

// Closing any descriptor of a file ends all locks that the process has on it.
long locks_close(const struct open_file *file) {
  if (!rank->has_locked || !is_in_model(file)) return 0;
  uint32_t owner = file->references == 1 ? owner_of(file) : 0;
  return questions_result(
      (struct file_request){FILE_LOCK, FILE_LOCK_OF_PROCESS, owner, file->node, 0, FILE_WHOLE_LOCK + 1}, NULL);
}

long locks_end(void) {
  if (!rank->has_locked) return 0;
  if (!questions_ask((struct file_request){FILE_LOCK, FILE_LOCK_EVERYTHING, .size = 1}, NULL, NULL, 0))
    return ELSEWHERE;
  rank->has_locked = false;
  questions_continue();
  return 0;
}
