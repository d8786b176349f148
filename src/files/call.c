#include "files/call.h"

#include "support/invariant.h"

void call_use_bytes(struct file_call *call, uint32_t node, uint64_t start, uint64_t end, enum file_use_kind kind) {
  uint32_t mapper = overlay_get(call->overlay, node).mapper;
  if (mapper && mapper != (uint32_t)call->rank + 1)
    call_refuse(call, alloc_format("uses the file '%s' while rank %u has it mapped for writing: unmap it first",
                                   overlay_node_path(call->overlay, node), mapper - 1));
  array_push(&call->answer->uses, {kind, node, start, .end = end});
}

void call_use_size(struct file_call *call, uint32_t node, enum file_use_kind kind) {
  call_use_bytes(call, node, 0, 1, kind);
}

void call_use_name(struct file_call *call, uint32_t name, enum file_use_kind kind) {
  uint32_t folder = overlay_name(call->overlay, name)->parent;
  array_push(&call->answer->uses, {kind, folder, name, .end = (uint64_t)name + 1});
}

void call_use_listing(struct file_call *call, uint32_t folder) {
  array_push(&call->answer->uses, {FILE_LISTS, folder, 0, .end = TO_THE_END});
}

struct file_use *call_last_use(const struct file_call *call) {
  assert(call->answer->uses.count);
  return &call->answer->uses.items[call->answer->uses.count - 1];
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
