#include "files/common.h"

#include <errno.h>

void common_free(struct common *common) {
  free(common->input.bytes.items);
  kernel_free(&common->kernel);
  disk_free(&common->disk);
  slots_free(&common->libraries);
}

static int64_t lack(struct common *common, struct file_call *call) {
  common->is_lacking = true;
  call_refuse(call, alloc_format("needs what only the lead explorer has"));
  return -EINTR;
}

int64_t common_read_input(struct common *common, struct file_call *call, struct watch *watch) {
  if (common->is_copy && !input_suffices(&common->input, call)) return lack(common, call);
  return input_read(&common->input, call, watch);
}

int64_t common_place_library(struct common *common, struct file_call *call) {
  size_t count = common->libraries.count;
  int64_t first = slots_place(&common->libraries, call->path, call->request);
  return common->is_copy && common->libraries.count > count ? lack(common, call) : first;
}

static void pack_kernel(const struct kernel *kernel, struct packer *packer) {
  pack_word(packer, (uint32_t)kernel->texts.count);
  for (uint32_t i = 0; i < kernel->texts.count; i++) {
    pack_bytes(packer, intern_get(&kernel->paths, i + 1));
    pack_word(packer, kernel->texts.items[i].bytes != NULL);
    pack_bytes(packer, kernel->texts.items[i]);
  }
}

static void unpack_kernel(struct kernel *kernel, struct unpacker *unpacker) {
  for (uint32_t left = unpack_word(unpacker); left; left--) {
    if (!kernel->texts.count) intern_init(&kernel->paths);
    struct bytes path = unpack_bytes(unpacker);
    intern_add(&kernel->paths, path.bytes, path.size);
    bool is_readable = unpack_word(unpacker);
    struct bytes text = unpack_bytes(unpacker);
    text.bytes = is_readable ? memcpy(alloc_zeroed(text.size + 1, 1), text.bytes, text.size) : NULL;
    array_push(&kernel->texts, text);
  }
}

void common_pack(const struct common *common, struct packer *packer) {
  pack_bytes(packer, (struct bytes){common->input.bytes.items, common->input.bytes.count});
  pack_word(packer, common->input.ended);
  pack_word(packer, common->input.is_terminal);
  pack_kernel(&common->kernel, packer);
  disk_pack(&common->disk, packer);
  pack_word(packer, (uint32_t)common->libraries.count);
  array_each(range, &common->libraries) {
    pack_text(packer, range->path);
    pack_plain(packer, range->first);
    pack_plain(packer, range->count);
  }
}

void common_unpack(struct common *empty, struct unpacker *unpacker) {
  empty->is_copy = true;
  struct bytes input = unpack_bytes(unpacker);
  array_extend(&empty->input.bytes, input.size);
  memcpy(empty->input.bytes.items, input.bytes, input.size);
  empty->input.ended = unpack_word(unpacker);
  empty->input.is_terminal = unpack_word(unpacker);
  unpack_kernel(&empty->kernel, unpacker);
  disk_unpack(&empty->disk, unpacker);
  for (uint32_t left = unpack_word(unpacker); left; left--) {
    struct slot_range range = {.path = alloc_format("%s", unpack_text(unpacker))};
    unpack_plain(unpacker, range.first);
    unpack_plain(unpacker, range.count);
    array_push(&empty->libraries, range);
  }
}

void common_bequeath(struct common *common, struct packer *packer) {
  disk_hash_contents(&common->disk);
  common_pack(common, packer);
}

// If the watch stops the reading, the check ends for that.
static bool has_same_input(struct input *own, const struct input *saved, struct watch *watch) {
  size_t size = saved->bytes.count;
  if (!input_fill(own, size + saved->ended, watch)) return true;
  return (saved->ended ? own->bytes.count == size : own->bytes.count >= size) &&
         (!size || !memcmp(own->bytes.items, saved->bytes.items, size));
}

char *common_inherit(struct common *empty, struct unpacker *unpacker, struct watch *watch) {
  common_unpack(empty, unpacker);
  struct input saved = empty->input;
  empty->input = (struct input){0};
  empty->is_copy = false;
  char *changed = disk_find_change(&empty->disk);
  if (!changed && !has_same_input(&empty->input, &saved, watch)) changed = alloc_format("standard input");
  free(saved.bytes.items);
  return changed;
}

uint64_t common_measure(const struct common *common) {
  return common->disk.changes + common->input.bytes.count + common->input.ended + common->kernel.texts.count +
         common->libraries.count;
}
