#include "files/nodes.h"

#include <errno.h>
#include <fcntl.h>

#include "files/hashes.h"

void nodes_describe(struct file_call *call, uint32_t node) {
  struct file_node value = overlay_get(call->overlay, node);
  const struct file_name *origin = overlay_origin(call->overlay, node);
  call->reply->node = node;
  call->reply->mode = value.mode;
  call->reply->inode = origin ? origin->disk.st_ino : hashes_node_alias(call->overlay, node);
  call->reply->device = origin ? origin->disk.st_dev : 0;
  call->reply->on_disk = origin && !value.changed;
  call->reply->modified = origin && !value.changed ? (uint32_t)origin->disk.st_mtime : 0;
}

int64_t nodes_measure(struct file_call *call, uint32_t node) {
  nodes_describe(call, node);
  call->reply->size = overlay_get(call->overlay, node).size;
  call_use_size(call, node, FILE_ASKS_SIZE);
  return 0;
}

static bool give_up_changing(struct file_call *call, uint32_t node) {
  call_refuse(call, alloc_format("changes the file '%s', which can't be read or has more than %lu GB",
                                 overlay_node_path(call->overlay, node), OVERLAY_LARGEST_CHANGED >> 30));
  return false;
}

bool nodes_load(struct file_call *call, uint32_t node, uint64_t offset, void *bytes, uint64_t size) {
  if (!size || overlay_read(call->overlay, node, offset, bytes, size)) return true;
  call_refuse(call, alloc_format("reads the file '%s', which has changed on the disk or fails",
                                 overlay_node_path(call->overlay, node)));
  return false;
}

bool nodes_store(struct file_call *call, uint32_t node, uint64_t offset, struct bytes data) {
  return !data.size || overlay_write(call->overlay, node, offset, data) || give_up_changing(call, node);
}

// It cuts even where nothing is yet, since another rank's write may come first.
int64_t nodes_resize(struct file_call *call, uint32_t node, uint64_t size) {
  uint64_t old_size = overlay_get(call->overlay, node).size;
  bool only_grows = call->request.operation == FILE_RESIZE && call->request.flags & FILE_ONLY_GROW;
  if (size >= IMAGE_SIZE) return -EFBIG;
  if (!only_grows) call_use_bytes(call, node, size, TO_THE_END, FILE_CUTS);
  if (size == old_size || (size < old_size && only_grows)) return 0;
  if (size > old_size) call_use_bytes(call, node, old_size, size, FILE_FILLS);
  call_use_size(call, node, FILE_CHANGES_SIZE);
  return overlay_resize(call->overlay, node, size) || give_up_changing(call, node) ? 0 : -EIO;
}

static void set_mapper(struct file_call *call, uint32_t mapper) {
  struct file_node value = overlay_get(call->overlay, call->request.node);
  value.mapper = mapper;
  overlay_set(call->overlay, call->request.node, value);
}

// How many of the bytes from the request's offset on lie within the file.
static uint64_t part_within(const struct file_call *call, uint64_t size) {
  uint64_t end = overlay_get(call->overlay, call->request.node).size, offset = call->request.offset;
  return offset >= end ? 0 : size < end - offset ? size : end - offset;
}

int64_t nodes_read(struct file_call *call) {
  uint32_t node = call->request.node;
  uint64_t offset = call->request.offset, wanted = call->request.size, size = part_within(call, wanted);
  bool maps = call->request.flags & FILE_MAPS;
  call_use_bytes(call, node, offset, wanted < TO_THE_END - offset ? offset + wanted : TO_THE_END,
                 maps ? FILE_WRITES : FILE_READS);
  if (size < wanted) call_use_size(call, node, FILE_ASKS_SIZE);
  if (maps) set_mapper(call, (uint32_t)call->rank + 1);
  nodes_load(call, node, offset, size ? call_reply_room(call, size) : NULL, size);
  call->reply->offset = offset + size;
  return (int64_t)size;
}

int64_t nodes_write(struct file_call *call) {
  uint32_t node = call->request.node, flags = call->request.flags;
  uint64_t old_size = overlay_get(call->overlay, node).size,
           offset = flags & O_APPEND ? old_size : call->request.offset;
  struct bytes data = call->data;
  if (flags & FILE_FROM_MEMORY) data.size = part_within(call, data.size);
  if (offset >= IMAGE_SIZE - data.size) return -EFBIG;
  call_use_bytes(call, node, offset, offset + data.size, FILE_WRITES);
  if (data.size && offset + data.size > old_size)
    call_use_size(call, node, flags & O_APPEND ? FILE_APPENDS : FILE_CHANGES_SIZE);
  if (!nodes_store(call, node, offset, data)) return -EIO;
  if (flags & FILE_UNMAPS) set_mapper(call, 0);
  call->reply->offset = offset + data.size;
  return (int64_t)data.size;
}

// The reply has the bytes too, which a native replay needs.
int64_t nodes_copy(struct file_call *call) {
  struct file_call reading = *call;
  memcpy(&reading.request, call->data.bytes, sizeof reading.request);
  reading.request.node = hashes_aliased_node(call->overlay, reading.request.node);
  size_t size = (size_t)nodes_read(&reading);
  call->data = (struct bytes){call->answer->data.items, size};
  return nodes_write(call);
}
