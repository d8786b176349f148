#include "files/inputs.h"

#include <dirent.h>
#include <unistd.h>

#include "support/name.h"

static struct name name_of_listing(const char *path) {
  name_list entries = {0};
  DIR *folder = opendir(path);
  for (const struct dirent *entry; folder && (entry = readdir(folder));)
    array_push(&entries, name_of_bytes(entry->d_name, strlen(entry->d_name)));
  if (folder) closedir(folder);
  struct name name = name_of_set(entries.items, entries.count);
  free(entries.items);
  return name;
}

static struct name name_of_link(const char *path) {
  char text[PATH_MAX];
  ssize_t length = readlink(path, text, sizeof text);
  return name_of_bytes(text, length < 0 ? 0 : (size_t)length);
}

static struct name name_on_disk(const char *path, bool is_listed) {
  struct stat status;
  if (lstat(path, &status)) return (struct name){0};
  struct name contents = S_ISREG(status.st_mode) ? name_of_file(path) : (struct name){0};
  if (S_ISLNK(status.st_mode)) contents = name_of_link(path);
  if (S_ISDIR(status.st_mode) && is_listed) contents = name_of_listing(path);
  return NAME_OF(name_of_number(status.st_mode), contents);
}

void inputs_pack(const struct overlay *overlay, const struct common *common, struct packer *packer) {
  array_each(entry, &overlay->names) {
    if (kernel_makes(entry->path) || !strcmp(entry->path, "/proc")) continue;
    struct name name = name_on_disk(entry->path, entry->listed);
    pack_word(packer, 1 + entry->listed);
    pack_text(packer, entry->path);
    pack_plain(packer, name);
  }
  pack_word(packer, 0);
  common_pack(common, packer);
}

static bool has_same_input(struct input *own, const struct input *saved, struct watch *watch) {
  size_t size = saved->bytes.count;
  if (!input_fill(own, size + saved->ended, watch)) return true; // the check ends for that
  return (saved->ended ? own->bytes.count == size : own->bytes.count >= size) &&
         (!size || !memcmp(own->bytes.items, saved->bytes.items, size));
}

char *inputs_compare(struct common *common, struct unpacker *unpacker, struct watch *watch) {
  char *changed = NULL;
  for (uint32_t word; (word = unpack_word(unpacker));) {
    const char *path = unpack_text(unpacker);
    struct name name;
    unpack_plain(unpacker, name);
    if (!changed && !name_equals(name, name_on_disk(path, word > 1))) changed = alloc_format("'%s'", path);
  }
  struct common saved = {0};
  common_unpack(&saved, unpacker);
  if (!changed && !has_same_input(&common->input, &saved.input, watch)) changed = alloc_format("standard input");
  array_each(range, &saved.libraries) {
    slots_place(&common->libraries, range->path,
                (struct file_request){.offset = range->first, .size = range->count, .mode = range->first + 1});
  }
  common_free(&saved);
  return changed;
}
