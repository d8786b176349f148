#include "linux/paths.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include <pub_tool_clientstate.h>

#include "base/bytes.h"
#include "linux/descriptors.h"
#include "linux/mapped_files.h"
#include "linux/proc.h"
#include "linux/questions.h"
#include "memory/access.h"
#include "memory/kept.h"
#include "step/step.h"

struct path {
  long error;
  char text[2 * PATH_MAX + 2];
};

static bool join(struct path *path, int folder, Addr name) {
  size_t length = access_scan(name, PATH_MAX, 0, 0);
  const char *text = (const char *)name;
  const struct open_file *start = descriptors_find(folder);
  bool relative = text[0] != '/';
  path->error = !length ? -ENOENT : length == PATH_MAX ? -ENAMETOOLONG : 0;
  if (!path->error && relative && folder != AT_FDCWD)
    path->error = !start ? -EBADF : start->kind != OPEN_FOLDER ? -ENOTDIR : 0;
  if (path->error) return false;
  const char *prefix = !relative ? "" : folder == AT_FDCWD ? proc_working_folder() : start->path;
  if (VG_(snprintf)(path->text, sizeof path->text, "%s%s%s", prefix, relative ? "/" : "", text) >= PATH_MAX)
    path->error = -ENAMETOOLONG;
  return !path->error;
}

static bool resolve(struct path *path, int folder, Addr name) {
  if (!join(path, folder, name)) return false;
  proc_follow(path->text, sizeof path->text);
  return true;
}

static long ask(struct file_request request, int folder, Addr name) {
  struct path path;
  return resolve(&path, folder, name) ? questions_result(request, path.text) : path.error;
}

static long open_at(int folder, Addr name, uint32_t flags, uint32_t mode) {
  struct path path;
  if (!resolve(&path, folder, name)) return path.error;
  bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
  if (is_unnamed && rank_is_of_first_edition()) return -EOPNOTSUPP;
  struct open_file file = {.kind = status_device_at(path.text), .flags = flags};
  if (file.kind != OPEN_FILE) return descriptors_open(file);
  mode = flags & O_CREAT || is_unnamed ? mode & ~rank->file_mask : 0;
  struct iovec supplied = (flags & O_ACCMODE) == O_RDONLY ? proc_supply(FILE_OPEN, path.text) : (struct iovec){0};
  const struct file_reply *reply =
      questions_ask((struct file_request){FILE_OPEN, flags, .mode = mode}, path.text, &supplied, 1);
  if (!reply || reply->result < 0) return reply ? reply->result : ELSEWHERE;
  return descriptors_open((struct open_file){S_ISDIR(reply->mode) ? OPEN_FOLDER : OPEN_FILE, flags, reply->node,
                                             .path = is_unnamed ? NULL : path.text, .on_disk = reply->on_disk});
}

static long open_path(Addr name, uint32_t flags, uint32_t mode) {
  return open_at(AT_FDCWD, name, flags, mode);
}

static long create(Addr name, uint32_t mode) {
  return open_path(name, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

static long status_at(int folder, Addr name, Addr status, int flags) {
  if (flags & AT_EMPTY_PATH && !LOAD(char, name)) return descriptors_status(folder, status);
  struct path path;
  if (!resolve(&path, folder, name)) return path.error;
  if (status_device_at(path.text) != OPEN_FILE) return status_of_device(status_device_at(path.text), status);
  struct file_request request = {FILE_STAT, .flags = flags & AT_SYMLINK_NOFOLLOW ? O_NOFOLLOW : 0};
  return questions_store_status(questions_ask(request, path.text, NULL, 0), status);
}

static long status_of_path(Addr name, Addr status) {
  return status_at(AT_FDCWD, name, status, 0);
}

static long status_of_link(Addr name, Addr status) {
  return status_at(AT_FDCWD, name, status, AT_SYMLINK_NOFOLLOW);
}

static long access_at(int folder, Addr name, uint32_t mode) {
  return ask((struct file_request){FILE_ACCESS, .mode = mode}, folder, name);
}

static long access_path(Addr name, uint32_t mode) {
  return access_at(AT_FDCWD, name, mode);
}

static long store_text(Addr into, size_t room, const char *text, size_t length) {
  bytes_copy(access_store(into, least(room, length)), text, least(room, length));
  return (long)least(room, length);
}

static long read_link_at(int folder, Addr name, Addr into, unsigned room) {
  struct path path;
  if (!join(&path, folder, name)) return path.error;
  if (!VG_(strcmp)(path.text, "/proc/self/exe"))
    return store_text(into, room, VG_(args_the_exename), VG_(strlen)(VG_(args_the_exename)));
  struct iovec supplied = proc_supply(FILE_READ_LINK, path.text);
  if (!supplied.iov_len) proc_follow(path.text, sizeof path.text);
  const struct file_reply *reply =
      questions_ask((struct file_request){.operation = FILE_READ_LINK}, path.text, &supplied, 1);
  long length = reply ? reply->result : ELSEWHERE;
  return length < 0 ? length : store_text(into, room, step_reply(length), length);
}

static long read_link(Addr name, Addr into, unsigned room) {
  return read_link_at(AT_FDCWD, name, into, room);
}

static long make_folder_at(int folder, Addr name, uint32_t mode) {
  return ask((struct file_request){FILE_MAKE_FOLDER, .mode = mode & ~rank->file_mask}, folder, name);
}

static long make_folder(Addr name, uint32_t mode) {
  return make_folder_at(AT_FDCWD, name, mode);
}

static long remove_at(int folder, Addr name, int flags) {
  return ask((struct file_request){FILE_REMOVE, .flags = flags & AT_REMOVEDIR ? O_DIRECTORY : 0}, folder, name);
}

static long remove_file(Addr name) {
  return remove_at(AT_FDCWD, name, 0);
}

static long remove_folder(Addr name) {
  return remove_at(AT_FDCWD, name, AT_REMOVEDIR);
}

static long ask_with_text(struct file_request request, const char *path, const char *text) {
  const struct file_reply *reply = questions_ask(request, path, &(struct iovec){(void *)text, VG_(strlen)(text)}, 1);
  return reply ? reply->result : ELSEWHERE;
}

static long rename_with_flags(int old_folder, Addr old_name, int new_folder, Addr new_name, unsigned flags) {
  struct path old, new;
  if (flags > RENAME_EXCHANGE || (flags == RENAME_EXCHANGE && rank_is_of_first_edition())) return -EINVAL;
  if (!resolve(&old, old_folder, old_name)) return old.error;
  if (!resolve(&new, new_folder, new_name)) return new.error;
  struct file_request request = {FILE_RENAME, .flags = flags == RENAME_EXCHANGE ? FILE_EXCHANGES : flags ? O_EXCL : 0};
  return ask_with_text(request, old.text, new.text);
}

static long rename_at(int old_folder, Addr old_name, int new_folder, Addr new_name) {
  return rename_with_flags(old_folder, old_name, new_folder, new_name, 0);
}

static long rename_path(Addr old_name, Addr new_name) {
  return rename_at(AT_FDCWD, old_name, AT_FDCWD, new_name);
}

static long resize(Addr name, int64_t size) {
  struct path path;
  if (size < 0 || !resolve(&path, AT_FDCWD, name)) return size < 0 ? -EINVAL : path.error;
  const struct file_reply *reply = questions_ask((struct file_request){FILE_RESIZE, .size = size}, path.text, NULL, 0);
  if (reply && !reply->result) mapped_files_resize(reply->node, size, false);
  return reply ? reply->result : ELSEWHERE;
}

static long change_mode_at(int folder, Addr name, uint32_t mode) {
  return ask((struct file_request){FILE_CHANGE_MODE, .mode = mode}, folder, name);
}

static long change_mode(Addr name, uint32_t mode) {
  return change_mode_at(AT_FDCWD, name, mode);
}

static long enter(const char *path) {
  long length = questions_result((struct file_request){.operation = FILE_ENTER}, path);
  if (length < 0) return length;
  kept_free(rank->folder);
  rank->folder = kept_allocate(length + 1);
  bytes_copy(rank->folder, step_reply(length), length);
  return 0;
}

static long enter_path(Addr name) {
  struct path path;
  return resolve(&path, AT_FDCWD, name) ? enter(path.text) : path.error;
}

static long enter_descriptor(int descriptor) {
  const struct open_file *file = descriptors_find(descriptor);
  return !file ? -EBADF : file->kind != OPEN_FOLDER ? -ENOTDIR : enter(file->path);
}

static long get_folder(Addr into, size_t room) {
  size_t size = VG_(strlen)(proc_working_folder()) + 1;
  return size > room ? -ERANGE : store_text(into, room, proc_working_folder(), size);
}

static long set_mask(uint32_t mask) {
  long before = rank->file_mask;
  rank->file_mask = mask & ACCESSPERMS;
  return before;
}

// A file without a name gets one through its descriptor, or through that's entry in /proc.
static const struct open_file *file_behind(int folder, Addr name, int flags) {
  static const char prefix[] = "/proc/self/fd/";
  size_t length = access_scan(name, PATH_MAX, 0, 0);
  if (!length) return flags & AT_EMPTY_PATH ? descriptors_find(folder) : NULL;
  if (length == PATH_MAX || !(flags & AT_SYMLINK_FOLLOW) || !starts_with((const char *)name, prefix)) return NULL;
  return descriptors_find((int)VG_(strtoll10)((const char *)name + sizeof prefix - 1, NULL));
}

static long link_at(int old_folder, Addr old_name, int new_folder, Addr new_name, int flags) {
  struct path old = {0}, new;
  const struct open_file *file = file_behind(old_folder, old_name, flags);
  if (file && file->kind != OPEN_FILE) return -EPERM;
  if (!file && !resolve(&old, old_folder, old_name)) return old.error;
  if (!resolve(&new, new_folder, new_name)) return new.error;
  struct file_request request = {FILE_LINK, flags & AT_SYMLINK_FOLLOW ? 0 : O_NOFOLLOW, .node = file ? file->node : 0};
  return ask_with_text(request, new.text, old.text);
}

static long link_path(Addr old_name, Addr new_name) {
  return link_at(AT_FDCWD, old_name, AT_FDCWD, new_name, 0);
}

static long make_link_at(Addr text, int folder, Addr name) {
  struct path path;
  size_t length = access_scan(text, PATH_MAX, 0, 0);
  if (!length || length == PATH_MAX) return length ? -ENAMETOOLONG : -ENOENT;
  if (!resolve(&path, folder, name)) return path.error;
  return ask_with_text((struct file_request){.operation = FILE_MAKE_LINK}, path.text, (const char *)text);
}

static long make_link(Addr text, Addr name) {
  return make_link_at(text, AT_FDCWD, name);
}

// Times and owners of files never change.
static long touch_at(int folder, Addr name) {
  if (!name || !LOAD(char, name)) return descriptors_find(folder) ? 0 : -EBADF;
  return access_at(folder, name, F_OK);
}

static long touch(Addr name) {
  return access_path(name, F_OK);
}

const struct syscall_row paths_syscalls[] = {SYSCALL(openat, open_at),
                                             SYSCALL(open, open_path),
                                             SYSCALL(creat, create),
                                             SYSCALL(newfstatat, status_at),
                                             SYSCALL(stat, status_of_path),
                                             SYSCALL(lstat, status_of_link),
                                             SYSCALL(faccessat, access_at),
                                             SYSCALL(access, access_path),
                                             SYSCALL(readlinkat, read_link_at),
                                             SYSCALL(readlink, read_link),
                                             SYSCALL(mkdirat, make_folder_at),
                                             SYSCALL(mkdir, make_folder),
                                             SYSCALL(unlinkat, remove_at),
                                             SYSCALL(unlink, remove_file),
                                             SYSCALL(rmdir, remove_folder),
                                             SYSCALL(renameat2, rename_with_flags),
                                             SYSCALL(renameat, rename_at),
                                             SYSCALL(rename, rename_path),
                                             SYSCALL(truncate, resize),
                                             SYSCALL(fchmodat, change_mode_at),
                                             SYSCALL(chmod, change_mode),
                                             SYSCALL(chdir, enter_path),
                                             SYSCALL(fchdir, enter_descriptor),
                                             SYSCALL(getcwd, get_folder),
                                             SYSCALL(umask, set_mask),
                                             SYSCALL(link, link_path),
                                             SYSCALL(linkat, link_at),
                                             SYSCALL(symlink, make_link),
                                             SYSCALL(symlinkat, make_link_at),
                                             SYSCALL(utimensat, touch_at),
                                             SYSCALL(fchownat, touch_at),
                                             SYSCALL(chown, touch),
                                             SYSCALL(lchown, touch),
                                             {0}};
