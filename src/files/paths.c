#include "files/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "files/hashes.h"
#include "files/nodes.h"

enum { MOST_LINKS = 40, DOT_ENTRIES = 2 };

// Where a path leads. Without an error, all folders on the way exist, though the node may not.
struct target {
  int error;
  uint32_t name, node, mode;
};

static struct target target_at(struct file_call *call, uint32_t name) {
  uint32_t node = overlay_find(call->overlay, name);
  return (struct target){0, name, node, node ? overlay_mode(call->overlay, node) : 0};
}

static void note_look(struct file_call *call, uint32_t name) {
  call_use_name(call, name, overlay_find(call->overlay, name) ? FILE_FINDS : FILE_MISSES);
}

// Ranks that each make a tree of folders ask for paths whose first parts may still be missing.
static void note_passage(struct file_call *call, uint32_t name) {
  uint32_t operation = call->request.operation;
  if (operation == FILE_STAT || operation == FILE_ACCESS || operation == FILE_READ_LINK ||
      operation == FILE_MAKE_FOLDER)
    note_look(call, name);
  else
    call_use_name(call, name, FILE_FOLLOWS);
}

static uint32_t entry_of(struct file_call *call, uint32_t folder, const char *entry, size_t length) {
  struct overlay *overlay = call->overlay;
  if (!kernel_names_self(overlay_name(overlay, folder)->path, entry, length, call->rank))
    return overlay_child(overlay, folder, entry, length);
  return overlay_child(overlay, overlay_child(overlay, ROOT_NAME, "proc", strlen("proc")), "self", strlen("self"));
}

// Notes the use of each name but the last, which is left to the operation.
static struct target walk(struct file_call *call, uint32_t from, const char *path, bool follow, int *links) {
  struct target at = target_at(call, *path == '/' ? ROOT_NAME : from);
  while (*path && !at.error) {
    if (!S_ISDIR(at.mode)) return (struct target){.error = at.node ? -ENOTDIR : -ENOENT};
    path += strspn(path, "/");
    size_t length = strcspn(path, "/");
    uint32_t folder = at.name;
    if (length > NAME_MAX) return (struct target){.error = -ENAMETOOLONG};
    if (length == 2 && !strncmp(path, "..", 2)) at = target_at(call, overlay_name(call->overlay, folder)->parent);
    if (length > 2 || strspn(path, ".") < length) at = target_at(call, entry_of(call, folder, path, length));
    path += length;
    bool last = !path[strspn(path, "/")], leads_on = S_ISLNK(at.mode) && (follow || *path);
    if (!last || leads_on) note_passage(call, at.name);
    if (last && !at.node) break;
    char text[PATH_MAX];
    if (leads_on && (++*links > MOST_LINKS || overlay_link_text(call->overlay, at.node, text) < 0))
      return (struct target){.error = -ELOOP};
    if (leads_on) at = walk(call, folder, text, true, links);
    if (leads_on && !last && !at.error) note_passage(call, at.name);
  }
  return at;
}

static struct target locate(struct file_call *call, const char *path, bool follow) {
  int links = 0;
  return walk(call, ROOT_NAME, path, follow, &links);
}

// Without `needs`, the rank only asks whether something is there.
static struct target find_existing(struct file_call *call, bool follow, bool needs) {
  struct target target = locate(call, call->path, follow);
  if (target.error) return target;
  if (needs)
    call_use_name(call, target.name, FILE_FOLLOWS);
  else
    note_look(call, target.name);
  return target.node ? target : (struct target){.error = -ENOENT};
}

static int permission(const struct file_call *call, uint32_t node, int mode) {
  const struct file_name *origin = overlay_origin(call->overlay, node);
  if (!origin) return mode & X_OK && !(overlay_get(call->overlay, node).mode & S_IXUSR) ? -EACCES : 0;
  return faccessat(AT_FDCWD, origin->path, mode, AT_EACCESS) ? -errno : 0;
}

static int folder_permission(struct file_call *call, uint32_t name) {
  return permission(call, overlay_find(call->overlay, overlay_name(call->overlay, name)->parent), W_OK);
}

// A call that fails has only looked at the name.
static int settle_change(struct file_call *call, uint32_t name, enum file_use_kind kind, int error) {
  if (!error) error = folder_permission(call, name);
  if (error)
    note_look(call, name);
  else
    call_use_name(call, name, kind);
  return error;
}

static int claim(struct file_call *call, struct target target) {
  return target.error ? target.error : settle_change(call, target.name, FILE_CREATES, target.node ? -EEXIST : 0);
}

static int64_t create_unnamed(struct file_call *call) {
  struct target folder = find_existing(call, true, true);
  int error = folder.error ? folder.error : S_ISDIR(folder.mode) ? permission(call, folder.node, W_OK) : -ENOTDIR;
  if (error) return error;
  char *last = alloc_format("(unnamed, of rank %d)", call->rank);
  uint32_t name = overlay_child(call->overlay, folder.name, last, strlen(last));
  free(last);
  nodes_describe(call, overlay_create(call->overlay, name, S_IFREG | (call->request.mode & ALLPERMS)));
  overlay_place(call->overlay, name, NO_NODE);
  return 0;
}

static int64_t create_file(struct file_call *call, struct target target) {
  uint32_t name = target.name;
  int error = claim(call, target);
  if (error) return error;
  call_last_use(call)->is_blind = !(call->request.flags & O_EXCL);
  nodes_describe(call, overlay_create(call->overlay, name, S_IFREG | (call->request.mode & ALLPERMS)));
  return call->request.flags & O_TRUNC ? nodes_resize(call, call->reply->node, 0) : 0;
}

static int open_error(struct file_call *call, struct target target) {
  uint32_t flags = call->request.flags;
  int mode = ((flags & O_ACCMODE) == O_WRONLY ? 0 : R_OK) | ((flags & O_ACCMODE) == O_RDONLY ? 0 : W_OK);
  if (!target.node) return -ENOENT;
  if (flags & O_CREAT && flags & O_EXCL) return -EEXIST;
  if (S_ISLNK(target.mode)) return -ELOOP;
  if (S_ISDIR(target.mode) && (mode & W_OK || flags & O_CREAT)) return -EISDIR;
  if (!S_ISDIR(target.mode) && flags & O_DIRECTORY) return -ENOTDIR;
  if (!S_ISDIR(target.mode) && !S_ISREG(target.mode))
    call_refuse(call, alloc_format("opens '%s', a device or pipe that Aislinn does not model", call->path));
  return permission(call, target.node, mode);
}

int64_t paths_open(struct file_call *call) {
  uint32_t flags = call->request.flags;
  if ((flags & O_TMPFILE) == O_TMPFILE) return create_unnamed(call);
  struct target target = locate(call, call->path, !(flags & (O_NOFOLLOW | O_EXCL)));
  if (target.error) return target.error;
  if (call->data.size) {
    nodes_describe(call, overlay_supply(call->overlay, target.name, call->data));
    return 0;
  }
  if (!target.node && flags & O_CREAT) return create_file(call, target);
  call_use_name(call, target.name, flags & O_CREAT ? FILE_FINDS : FILE_FOLLOWS);
  call_last_use(call)->is_blind = !(flags & O_EXCL);
  int error = open_error(call, target);
  if (error) return error;
  nodes_describe(call, target.node);
  return flags & O_TRUNC && S_ISREG(target.mode) ? nodes_resize(call, target.node, 0) : 0;
}

int64_t paths_stat(struct file_call *call) {
  struct target target = find_existing(call, !(call->request.flags & O_NOFOLLOW), false);
  return target.error ? target.error : nodes_measure(call, target.node);
}

int64_t paths_access(struct file_call *call) {
  struct target target = find_existing(call, true, false);
  return target.error ? target.error : permission(call, target.node, (int)call->request.mode);
}

static int64_t reply_text(struct file_call *call, const char *text) {
  memcpy(call_reply_room(call, strlen(text)), text, strlen(text));
  return (int64_t)strlen(text);
}

int64_t paths_read_link(struct file_call *call) {
  if (call->data.size) {
    memcpy(call_reply_room(call, call->data.size), call->data.bytes, call->data.size);
    return (int64_t)call->data.size;
  }
  struct target target = find_existing(call, false, false);
  if (target.error || !S_ISLNK(target.mode)) return target.error ? target.error : -EINVAL;
  char text[PATH_MAX];
  ssize_t length = overlay_link_text(call->overlay, target.node, text);
  return length < 0 ? length : reply_text(call, text);
}

static struct target find_folder(struct file_call *call) {
  struct target target = find_existing(call, true, true);
  return target.error || S_ISDIR(target.mode) ? target : (struct target){.error = -ENOTDIR};
}

int64_t paths_enter(struct file_call *call) {
  struct target target = find_folder(call);
  return target.error ? target.error : reply_text(call, overlay_name(call->overlay, target.name)->path);
}

int64_t paths_resize(struct file_call *call) {
  struct target target = find_existing(call, true, true);
  int error = target.error ? target.error : S_ISREG(target.mode) ? permission(call, target.node, W_OK) : -EISDIR;
  call->reply->node = target.node;
  return error ? error : nodes_resize(call, target.node, call->request.size);
}

int64_t paths_change_mode(struct file_call *call) {
  struct target target = find_existing(call, true, true);
  if (target.error) return target.error;
  struct file_node value = overlay_get(call->overlay, target.node);
  value.mode = (value.mode & S_IFMT) | (call->request.mode & ALLPERMS);
  overlay_set(call->overlay, target.node, value);
  return 0;
}

int64_t paths_make_folder(struct file_call *call) {
  struct target target = locate(call, call->path, false);
  int error = claim(call, target);
  if (!error) overlay_create(call->overlay, target.name, S_IFDIR | (call->request.mode & ALLPERMS));
  return error;
}

static struct target locate_second(struct file_call *call, bool follow) {
  char *path = alloc_format("%.*s", (int)call->data.size, (const char *)call->data.bytes);
  struct target target = locate(call, path, follow);
  free(path);
  return target;
}

int64_t paths_link(struct file_call *call) {
  struct target old = {.node = call->request.node};
  if (!old.node) {
    old = locate_second(call, !(call->request.flags & O_NOFOLLOW));
    if (!old.error) call_use_name(call, old.name, FILE_FOLLOWS);
  }
  if (old.error || !old.node || S_ISDIR(old.mode)) return old.error ? old.error : old.node ? -EPERM : -ENOENT;
  struct target new = locate(call, call->path, false);
  int error = claim(call, new);
  if (!error) overlay_place(call->overlay, new.name, old.node);
  return error;
}

int64_t paths_make_link(struct file_call *call) {
  struct target target = locate(call, call->path, false);
  int error = claim(call, target);
  if (!error) nodes_store(call, overlay_create(call->overlay, target.name, S_IFLNK | ACCESSPERMS), 0, call->data);
  return error;
}

static words list(struct file_call *call, uint32_t folder) {
  if (call->request.operation != FILE_LIST || !(call->request.flags & FILE_GLANCES)) call_use_listing(call, folder);
  return overlay_list(call->overlay, folder);
}

static int removal_error(struct file_call *call, struct target target, bool as_folder) {
  if (!target.node) return -ENOENT;
  if (!S_ISDIR(target.mode) || !as_folder) return as_folder ? -ENOTDIR : S_ISDIR(target.mode) ? -EISDIR : 0;
  words children = list(call, target.name);
  free(children.items);
  return children.count ? -ENOTEMPTY : 0;
}

int64_t paths_remove(struct file_call *call) {
  struct target target = locate(call, call->path, false);
  if (target.error) return target.error;
  int error =
      settle_change(call, target.name, FILE_REPLACES, removal_error(call, target, call->request.flags & O_DIRECTORY));
  if (!error) overlay_place(call->overlay, target.name, NO_NODE);
  return error;
}

static void move(struct file_call *call, uint32_t from, uint32_t to) {
  struct target source = target_at(call, from);
  words children = S_ISDIR(source.mode) ? list(call, from) : (words){0};
  overlay_place(call->overlay, to, source.node);
  overlay_place(call->overlay, from, NO_NODE);
  array_each(child, &children) {
    const char *last = overlay_name(call->overlay, *child)->last;
    move(call, *child, overlay_child(call->overlay, to, last, strlen(last)));
  }
  free(children.items);
}

// By way of a name that no path leads to.
static void exchange(struct file_call *call, uint32_t one, uint32_t other) {
  uint32_t aside = overlay_child(call->overlay, ROOT_NAME, "/", 1);
  move(call, one, aside);
  move(call, other, one);
  move(call, aside, other);
}

static bool lies_within(const struct file_call *call, uint32_t name, uint32_t folder) {
  while (name != ROOT_NAME)
    if ((name = overlay_name(call->overlay, name)->parent) == folder) return true;
  return false;
}

static int rename_error(struct file_call *call, struct target old, struct target new) {
  uint32_t flags = call->request.flags;
  if (!old.node || (!new.node &&flags &FILE_EXCHANGES)) return -ENOENT;
  if (new.node && (flags & O_EXCL)) return -EEXIST;
  if (old.name == new.name) return 0;
  if (lies_within(call, new.name, old.name) || (flags & FILE_EXCHANGES && lies_within(call, old.name, new.name)))
    return -EINVAL;
  int error = new.node && !(flags & FILE_EXCHANGES) ? removal_error(call, new, S_ISDIR(old.mode)) : 0;
  return error ? error : folder_permission(call, old.name);
}

int64_t paths_rename(struct file_call *call) {
  struct target old = locate(call, call->path, false), new = locate_second(call, false);
  if (old.error || new.error) return old.error ? old.error : new.error;
  int error = settle_change(call, new.name, FILE_REPLACES, rename_error(call, old, new));
  error = settle_change(call, old.name, FILE_REPLACES, error);
  if (!error && old.node != new.node)
    (call->request.flags & FILE_EXCHANGES ? exchange : move)(call, old.name, new.name);
  return error;
}

static bool add_entry(struct file_call *call, uint32_t name, const char *text, uint64_t offset) {
  size_t size = (offsetof(struct dirent64, d_name) + strlen(text) + 8) / 8 * 8;
  if (call->answer->data.count + size > call->request.size) return false;
  struct target target = target_at(call, name);
  struct dirent64 entry = {0};
  entry.d_ino = hashes_node_alias(call->overlay, target.node);
  entry.d_off = (off64_t)offset;
  entry.d_reclen = (unsigned short)size;
  entry.d_type = IFTODT(target.mode);
  snprintf(entry.d_name, sizeof entry.d_name, "%s", text);
  memcpy(call_reply_room(call, size), &entry, size);
  call->reply->offset = offset;
  return true;
}

// An offset counts the bytes of the names that were given.
static int64_t list_supplied(struct file_call *call, uint32_t folder) {
  const char *names = call->data.bytes;
  for (uint64_t at = call->request.offset, next; at < call->data.size; at = next) {
    next = at + strlen(names + at) + 1;
    if (!add_entry(call, folder, names + at, next)) break;
  }
  return (int64_t)call->answer->data.count;
}

// Past the dots, an offset stands for the last name given, so that a loop that removes what it lists skips nothing.
static uint64_t offset_after(struct file_call *call, uint32_t name) {
  return (uint64_t)hashes_name_alias(call->overlay, name) + DOT_ENTRIES;
}

// NULL if no listing has given that offset.
static const char *name_before(const struct file_call *call, uint64_t offset) {
  if (offset <= DOT_ENTRIES) return "";
  uint64_t alias = offset - DOT_ENTRIES;
  uint32_t name = alias > UINT32_MAX ? 0 : aliases_owner(&call->overlay->name_aliases, (uint32_t)alias);
  return name ? overlay_name(call->overlay, name)->last : NULL;
}

int64_t paths_list(struct file_call *call) {
  struct target folder = find_folder(call);
  uint64_t offset = call->reply->offset = call->request.offset;
  if (!folder.error && call->data.size) return list_supplied(call, folder.name);
  const char *previous = name_before(call, offset);
  if (folder.error || !previous) return folder.error ? folder.error : -EINVAL;
  bool fits = offset > 0 || add_entry(call, folder.name, ".", 1);
  fits = fits && (offset > 1 || add_entry(call, overlay_name(call->overlay, folder.name)->parent, "..", 2));
  words children = list(call, folder.name);
  array_each(child, &children) {
    const char *last = overlay_name(call->overlay, *child)->last;
    if (fits && strcmp(last, previous) > 0) fits = add_entry(call, *child, last, offset_after(call, *child));
  }
  free(children.items);
  return fits || call->answer->data.count ? (int64_t)call->answer->data.count : -EINVAL;
}
