#include "files/export.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, FOLDER_MODE = 0777 };

// The caller frees it.
static char *place_of(const char *path, const char *working) {
  size_t length = strcmp(working, "/") ? strlen(working) : 0;
  bool is_within = !strncmp(path, working, length) && path[length] == '/';
  return is_within ? alloc_format("%s", path + length + 1) : alloc_format("outside%s", path);
}

// Returns a descriptor of the folder that holds the last part, or -1. No link is followed on the way.
static int make_folders(int from, char **rest) {
  int folder = dup(from);
  for (char *slash; folder >= 0 && (slash = strchr(*rest, '/')); *rest = slash + 1) {
    *slash = '\0';
    bool exists = !mkdirat(folder, *rest, FOLDER_MODE) || errno == EEXIST;
    int next = exists ? openat(folder, *rest, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1, error = errno;
    *slash = '/';
    close(folder);
    folder = next;
    errno = error;
  }
  return folder;
}

// Zeros become holes.
static bool copy_contents(struct overlay *overlay, uint32_t node, int file) {
  struct file_node value = overlay_get(overlay, node);
  char *chunk = alloc_zeroed(CHUNK, 1);
  bool fine = !ftruncate(file, (off_t)value.size);
  for (uint64_t at = 0; fine; at += CHUNK) {
    if (value.changed) at = image_next_data(overlay->images, value.contents, at);
    if (at >= value.size) break;
    size_t size = value.size - at < CHUNK ? value.size - at : CHUNK;
    errno = ENOSPC;
    fine = overlay_read(overlay, node, at, chunk, size) && pwrite(file, chunk, size, (off_t)at) == (ssize_t)size;
  }
  free(chunk);
  return fine;
}

static bool write_node(struct overlay *overlay, uint32_t node, int folder, const char *last) {
  uint32_t mode = overlay_mode(overlay, node);
  char text[PATH_MAX];
  if (S_ISDIR(mode)) return !mkdirat(folder, last, FOLDER_MODE) || errno == EEXIST;
  if (S_ISLNK(mode)) return overlay_link_text(overlay, node, text) >= 0 && !symlinkat(text, folder, last);
  int file = openat(folder, last, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (mode & ACCESSPERMS) | S_IRUSR);
  if (file < 0) return false;
  bool fine = copy_contents(overlay, node, file);
  return !close(file) && fine;
}

// A file that was only renamed counts too.
static bool is_new(struct overlay *overlay, uint32_t name, uint32_t node) {
  return overlay_origin(overlay, node) != overlay_name(overlay, name) ||
         (S_ISREG(overlay_mode(overlay, node)) && overlay_get(overlay, node).changed);
}

json_t *export_changes(struct overlay *overlay, int folder) {
  char *working = getcwd(NULL, 0);
  json_t *outcome = json_object();
  json_int_t count = 0;
  for (uint32_t name = 0; name < overlay->names.count; name++) {
    uint32_t node = overlay_find(overlay, name);
    if (!node || !is_new(overlay, name, node)) continue;
    char *place = place_of(overlay_name(overlay, name)->path, working ? working : "/"), *last = place;
    int parent = make_folders(folder, &last);
    if (parent >= 0 && write_node(overlay, node, parent, last))
      count += !S_ISDIR(overlay_mode(overlay, node));
    else if (!json_object_get(outcome, "failure"))
      json_object_set_new(outcome, "failure", json_string(strerror(errno)));
    if (parent >= 0) close(parent);
    free(place);
  }
  free(working);
  json_object_set_new(outcome, "files", json_integer(count));
  return outcome;
}
