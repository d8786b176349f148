// Answers a call on the file system, and does the operations on nodes itself.
#include "model/files.h"

#include <errno.h>
#include <fcntl.h>

#include "model/files_call.h"

enum { FIELD_REQUEST, FIELD_PATH, FIELD_DATA };

struct files *files_new(void) {
  struct files *files = alloc_zeroed(1, sizeof *files);
  overlay_init(&files->overlay);
  intern_init(&files->uses);
  return files;
}

void files_free(struct files *files) {
  overlay_free(&files->overlay);
  intern_free(&files->uses);
  free(files->node_users.items);
  free(files->name_users.items);
  free(files->list_users.items);
  free(files->input.items);
  free(files->data.items);
  free(files);
}

void *files_reply_room(struct file_call *call, size_t size) {
  size_t start = call->files->data.count;
  array_extend(&call->files->data, start + size);
  return call->files->data.items + start;
}

// The size is left out, since telling it is a use of the file.
void files_describe(struct file_call *call, uint32_t node) {
  struct file_node value = overlay_get(call->overlay, node);
  const struct file_name *origin = overlay_origin(call->overlay, node);
  call->reply.node = node;
  call->reply.mode = value.mode;
  call->reply.inode = origin ? origin->disk.st_ino : node;
  call->reply.device = origin ? origin->disk.st_dev : 0;
  call->reply.on_disk = origin && !value.changed;
  call->reply.modified = origin && !value.changed ? (uint32_t)origin->disk.st_mtime : 0;
}

// Any write that could change the size reaches the last byte or beyond.
static uint64_t use_size(struct file_call *call, uint32_t node) {
  uint64_t size = overlay_get(call->overlay, node).size;
  files_use_bytes(call, node, size ? size - 1 : 0, TO_THE_END, USE_READS);
  return size;
}

int64_t files_measure(struct file_call *call, uint32_t node) {
  files_describe(call, node);
  call->reply.size = use_size(call, node);
  return 0;
}

static int64_t give_up_changing(struct file_call *call, uint32_t node) {
  files_give_up(call, alloc_format("changes the file '%s', which can't be read or has more than %lu GB",
                                   files_node_path(call, node), OVERLAY_LARGEST_CHANGED >> 30));
  return -EIO;
}

int64_t files_resize(struct file_call *call, uint32_t node, uint64_t size) {
  uint64_t old_size = use_size(call, node);
  if (size == old_size ||
      (size < old_size && call->request.operation == FILE_RESIZE && call->request.flags & FILE_ONLY_GROW))
    return 0;
  if (size >= IMAGE_SIZE) return -EFBIG;
  files_use_bytes(call, node, size < old_size ? size : old_size, TO_THE_END, USE_CHANGES);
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

static int64_t read_node(struct file_call *call) {
  uint32_t node = call->request.node;
  uint64_t offset = call->request.offset, size = part_within(call, call->request.size);
  bool maps = call->request.flags & FILE_MAPS;
  files_use_bytes(call, node, offset, size < call->request.size ? TO_THE_END : offset + size,
                  maps ? USE_CHANGES : USE_READS);
  if (maps) set_mapper(call, (uint32_t)call->rank + 1);
  if (size && !overlay_read(call->overlay, node, offset, files_reply_room(call, size), size))
    files_give_up(
        call, alloc_format("reads the file '%s', which has changed on the disk or fails", files_node_path(call, node)));
  call->reply.offset = offset + size;
  return (int64_t)size;
}

static int64_t write_node(struct file_call *call) {
  uint32_t node = call->request.node, flags = call->request.flags;
  uint64_t offset = flags & O_APPEND ? use_size(call, node) : call->request.offset;
  struct bytes data = call->data;
  if (flags & FILE_FROM_MEMORY) data.size = part_within(call, data.size);
  if (offset >= IMAGE_SIZE - data.size) return -EFBIG;
  files_use_bytes(call, node, offset, offset + data.size, USE_CHANGES);
  if (data.size && !overlay_write(call->overlay, node, offset, data)) return give_up_changing(call, node);
  if (flags & FILE_UNMAPS) set_mapper(call, 0);
  call->reply.offset = offset + data.size;
  return (int64_t)data.size;
}

static int64_t measure_node(struct file_call *call) {
  return files_measure(call, call->request.node);
}

static int64_t resize(struct file_call *call) {
  return call->request.node ? files_resize(call, call->request.node, call->request.size) : files_resize_path(call);
}

void files_answer(struct model *model, int rank) {
  static int64_t (*const operations[])(struct file_call * call) = {[FILE_OPEN] = files_open,
                                                                   [FILE_STAT] = files_stat,
                                                                   [FILE_ACCESS] = files_access,
                                                                   [FILE_READ_LINK] = files_read_link,
                                                                   [FILE_MAKE_FOLDER] = files_make_folder,
                                                                   [FILE_REMOVE] = files_remove,
                                                                   [FILE_RENAME] = files_rename,
                                                                   [FILE_LIST] = files_list,
                                                                   [FILE_CHANGE_MODE] = files_change_mode,
                                                                   [FILE_ENTER] = files_enter,
                                                                   [FILE_MEASURE] = measure_node,
                                                                   [FILE_RESIZE] = resize,
                                                                   [FILE_READ] = read_node,
                                                                   [FILE_WRITE] = write_node,
                                                                   [FILE_INPUT] = files_input};
  struct files *files = model->file_system;
  uint32_t record = model->rank[rank].call;
  struct file_call call = {model,
                           files,
                           &files->overlay,
                           rank,
                           *(const struct file_request *)record_head(model->store, record),
                           record_text(model->store, record, FIELD_PATH),
                           .data = record_bytes(model->store, record, FIELD_DATA)};
  files->overlay.images = &model->images;
  files->overlay.changes = &model->files;
  files->data.count = 0;
  call.reply.result = operations[call.request.operation](&call);
  reply_add(&model->reply, &call.reply, sizeof call.reply);
  if (files->data.count)
    reply_add_field(&model->reply, intern_add(&model->store->fields, files->data.items, files->data.count),
                    files->data.count);
  free(call.path);
}
