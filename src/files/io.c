#include "files/io.h"

#include <errno.h>
#include <fcntl.h>

#include "files/hashes.h"
#include "files/nodes.h"
#include "files/paths.h"
#include "protocol/windows.h"
#include "support/invariant.h"

enum { NEW_FILE_MODE = 0644 };

// Each change of an image costs a path of its tree, and each read of the disk a system call. So the ranges within a
// stretch of this size are handled together.
enum { STRETCH = 1 << 16 };

struct pieces {
  const struct range *next, *end;
};

static struct pieces pieces_of(struct bytes subject) {
  const struct range *first = subject.bytes;
  return (struct pieces){first, first + subject.size / sizeof *first};
}

// Takes the next ranges that lie close together, and sets what they span.
static struct pieces take_stretch(struct pieces *rest, struct range *span) {
  struct pieces taken = {rest->next, rest->next};
  *span = *taken.end++;
  for (; taken.end < rest->end && taken.end->address >= span->address; taken.end++) {
    uint64_t size = range_end(*taken.end) - span->address;
    if (size > STRETCH) break;
    if (size > span->size) span->size = size;
  }
  rest->next = taken.end;
  return taken;
}

// The bytes past the file's end are zeros. The caller frees them.
static char *load_span(struct file_call *call, struct range span) {
  struct range held = range_intersection(span, (struct range){0, overlay_get(call->overlay, call->request.node).size});
  char *bytes = alloc_zeroed(span.size, 1);
  nodes_load(call, call->request.node, span.address, bytes, held.size);
  return bytes;
}

static void use_scattered(struct file_call *call, enum file_use_kind kind) {
  call_use_bytes(call, call->request.node, 0, TO_THE_END, kind);
  call_last_use(call)->is_scattered = true;
}

static int64_t read_ranges(struct file_call *call, struct pieces rest) {
  struct range file = {0, overlay_get(call->overlay, call->request.node).size}, span;
  use_scattered(call, FILE_READS);
  for (bool has_ended = false; !has_ended && rest.next < rest.end;) {
    struct pieces stretch = take_stretch(&rest, &span);
    span.size = range_intersection(span, file).size;
    char *bytes = load_span(call, span);
    for (const struct range *range = stretch.next; !has_ended && range < stretch.end; range++) {
      uint64_t size = range_intersection(*range, file).size;
      if (size) memcpy(call_reply_room(call, size), bytes + (range->address - span.address), size);
      has_ended = size < range->size;
    }
    free(bytes);
    if (has_ended) call_use_bytes(call, call->request.node, file.size, TO_THE_END, FILE_ENDS);
  }
  return (int64_t)call->answer->data.count;
}

static int64_t write_ranges(struct file_call *call, struct pieces rest) {
  uint32_t node = call->request.node;
  uint64_t old_size = overlay_get(call->overlay, node).size;
  for (const struct range *range = rest.next; range < rest.end; range++)
    if (range_end(*range) >= IMAGE_SIZE) return -EFBIG;
  use_scattered(call, FILE_WRITES);
  bool has_holes = rest.end - rest.next > 1 || (rest.next < rest.end && rest.next->address > old_size), fine = true;
  for (const char *data = call->data.bytes; fine && rest.next < rest.end;) {
    struct range span;
    struct pieces stretch = take_stretch(&rest, &span);
    char *bytes = stretch.end - stretch.next > 1 ? load_span(call, span) : alloc_resize(NULL, span.size, 1);
    for (const struct range *range = stretch.next; range < stretch.end; data += range++->size)
      memcpy(bytes + (range->address - span.address), data, range->size);
    fine = nodes_store(call, node, span.address, (struct bytes){bytes, span.size});
    free(bytes);
  }
  uint64_t size = overlay_get(call->overlay, node).size;
  if (size > old_size && has_holes) call_use_bytes(call, node, old_size, size, FILE_FILLS);
  if (size > old_size) call_use_size(call, node, FILE_CHANGES_SIZE);
  return fine ? (int64_t)call->data.size : -EIO;
}

// Any write that could change the size reaches the last byte or beyond.
static int64_t measure(struct file_call *call) {
  uint64_t size = overlay_get(call->overlay, call->request.node).size;
  call_use_bytes(call, call->request.node, size ? size - 1 : 0, TO_THE_END, FILE_MEASURES);
  return (int64_t)size;
}

static int64_t open_file(struct file_call *call, uint32_t flags) {
  call->request = (struct file_request){FILE_OPEN, flags, .mode = NEW_FILE_MODE};
  int64_t error = paths_open(call);
  if (error || S_ISDIR(call->reply->mode)) return error ? error : -EISDIR;
  return hashes_node_alias(call->overlay, call->reply->node);
}

int64_t io_perform(struct file_call *call, const struct io_head *head, struct bytes subject) {
  call->request.node = hashes_aliased_node(call->overlay, head->node);
  if (head->action == IO_OPEN || head->action == IO_DELETE)
    call->path = alloc_format("%.*s", (int)subject.size, (const char *)subject.bytes);
  switch ((enum io_action)head->action) {
  case IO_OPEN: return open_file(call, (uint32_t)head->amount);
  case IO_DELETE: call->request.operation = FILE_REMOVE; return paths_remove(call);
  case IO_MEASURE: return measure(call);
  case IO_RESIZE:
    call->request.operation = FILE_RESIZE;
    call->request.flags = head->flags & IO_ONLY_GROW ? FILE_ONLY_GROW : 0;
    return nodes_resize(call, call->request.node, head->amount);
  case IO_READ: return read_ranges(call, pieces_of(subject));
  case IO_WRITE: return write_ranges(call, pieces_of(subject));
  case IO_ADVANCE: return (int64_t)overlay_advance(call->overlay, head->context, head->amount);
  case IO_SYNC:
  case IO_CLOSE: break; // these change no file
  }
  UNREACHABLE();
}
