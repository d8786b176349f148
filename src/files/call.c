#include "files/call.h"

void call_use_bytes(struct file_call *call, uint32_t node, uint64_t start, uint64_t end, enum file_use_kind kind) {
  uint32_t mapper = overlay_get(call->overlay, node).mapper;
  if (mapper && mapper != (uint32_t)call->rank + 1)
    call_refuse(call, alloc_format("uses the file '%s' while rank %u has it mapped for writing: unmap it first",
                                   overlay_node_path(call->overlay, node), mapper - 1));
  array_push(&call->answer->uses, {FILE_BYTES, kind, node, start, end});
}

void call_use_name(struct file_call *call, uint32_t name, enum file_use_kind kind) {
  uint32_t folder = overlay_name(call->overlay, name)->parent;
  array_push(&call->answer->uses, {FILE_NAME, kind, folder, name, (uint64_t)name + 1});
}

void call_use_listing(struct file_call *call, uint32_t folder) {
  array_push(&call->answer->uses, {FILE_LISTING, FILE_READS, folder, 0, TO_THE_END});
}

void call_refuse(struct file_call *call, char *reason) {
  if (call->answer->refusal)
    free(reason);
  else
    call->answer->refusal = reason;
}

void *call_reply_room(struct file_call *call, size_t size) {
  size_t start = call->answer->data.count;
  array_extend(&call->answer->data, start + size);
  return call->answer->data.items + start;
}
