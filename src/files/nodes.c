#include "files/nodes.h"

#include <errno.h>
#include <fcntl.h>

void nodes_describe(struct file_call *call, uint32_t node) {
  struct file_node value = overlay_get(call->overlay, node);
  const struct file_name *origin = overlay_origin(call->overlay, node);
  call->reply->node = node;
  call->reply->mode = value.mode;
  call->reply->inode = origin ? origin->disk.st_ino : node;
  call->reply->device = origin ? origin->disk.st_dev : 0;
  call->reply->on_disk = origin && !value.changed;
  call->reply->modified = origin && !value.changed ? (uint32_t)origin->disk.st_mtime : 0;
}

// Any write that could change the size reaches the last byte or beyond.
static uint64_t use_size(struct file_call *call, uint32_t node) {
  uint64_t size = overlay_get(call->overlay, node).size;
  call_use_bytes(call, node, size ? size - 1 : 0, TO_THE_END, FILE_READS);
  return size;
}

int64_t nodes_measure(struct file_call *call, uint32_t node) {
  nodes_describe(call, node);
  call->reply->size = use_size(call, node);
  return 0;
}

static int64_t give_up_changing(struct file_call *call, uint32_t node) {
  call_refuse(call, alloc_format("changes the file '%s', which can't be read or has more than %lu GB",
                                 overlay_node_path(call->overlay, node), OVERLAY_LARGEST_CHANGED >> 30));
  return -EIO;
}

int64_t nodes_resize(struct file_call *call, uint32_t node, uint64_t size) {
  uint64_t old_size = use_size(call, node);
  if (size == old_size ||
      (size < old_size && call->request.operation == FILE_RESIZE && call->request.flags & FILE_ONLY_GROW))
    return 0;
  if (size >= IMAGE_SIZE) return -EFBIG;
  call_use_bytes(call, node, size < old_size ? size : old_size, TO_THE_END, FILE_CHANGES);
  return overlay_resize(call->overlay, node, size) ? 0 : give_up_changing(call, node);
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
  uint64_t offset = call->request.offset, size = part_within(call, call->request.size);
  bool maps = call->request.flags & FILE_MAPS;
  call_use_bytes(call, node, offset, size < call->request.size ? TO_THE_END : offset + size,
                 maps ? FILE_CHANGES : FILE_READS);
  if (maps) set_mapper(call, (uint32_t)call->rank + 1);
  if (size && !overlay_read(call->overlay, node, offset, call_reply_room(call, size), size))
    call_refuse(call, alloc_format("reads the file '%s', which has changed on the disk or fails",
                                   overlay_node_path(call->overlay, node)));
  call->reply->offset = offset + size;
  return (int64_t)size;
}

int64_t nodes_write(struct file_call *call) {
  uint32_t node = call->request.node, flags = call->request.flags;
  uint64_t offset = flags & O_APPEND ? use_size(call, node) : call->request.offset;
  struct bytes data = call->data;
  if (flags & FILE_FROM_MEMORY) data.size = part_within(call, data.size);
  if (offset >= IMAGE_SIZE - data.size) return -EFBIG;
  call_use_bytes(call, node, offset, offset + data.size, FILE_CHANGES);
  if (data.size && !overlay_write(call->overlay, node, offset, data)) return give_up_changing(call, node);
  if (flags & FILE_UNMAPS) set_mapper(call, 0);
  call->reply->offset = offset + data.size;
  return (int64_t)data.size;
}
