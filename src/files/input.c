#include "files/input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { PART_SIZE = 1 << 16, WAIT_MILLISECONDS = 50 };

static void read_more(struct input *input) {
  if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, WAIT_MILLISECONDS) <= 0) return;
  array_reserve(&input->bytes, input->bytes.count + PART_SIZE);
  ssize_t size = read(STDIN_FILENO, input->bytes.items + input->bytes.count, PART_SIZE);
  if (size > 0) input->bytes.count += (size_t)size;
  input->ended = !size || (size < 0 && errno != EINTR && errno != EAGAIN);
  input->is_terminal |= isatty(STDIN_FILENO);
}

// How much a read gets, or SIZE_MAX if that isn't known yet. It never depends on timing: a read from a terminal ends
// with its line, and any other only at the end of the input.
static size_t readable(const struct input *input, size_t offset, size_t wanted) {
  size_t size = input->bytes.count - (offset < input->bytes.count ? offset : input->bytes.count);
  if (size > wanted) size = wanted;
  const char *line_end = size && input->is_terminal ? memchr(input->bytes.items + offset, '\n', size) : NULL;
  if (line_end) return (size_t)(line_end + 1 - (input->bytes.items + offset));
  return size == wanted || input->ended ? size : SIZE_MAX;
}

bool input_suffices(const struct input *input, const struct file_call *call) {
  return readable(input, call->request.offset, call->request.size) != SIZE_MAX;
}

bool input_fill(struct input *input, size_t size, struct watch *watch) {
  while (input->bytes.count < size && !input->ended && !watch_look(watch)) read_more(input);
  return !watch->reason;
}

int64_t input_read(struct input *input, struct file_call *call, struct watch *watch) {
  size_t offset = call->request.offset, size;
  while ((size = readable(input, offset, call->request.size)) == SIZE_MAX) {
    if (watch_look(watch)) {
      call_refuse(call, alloc_format("was waiting for standard input: %s", watch->reason));
      return -EINTR;
    }
    read_more(input);
  }
  if (size) memcpy(call_reply_room(call, size), input->bytes.items + offset, size);
  call->reply->offset = offset + size;
  return (int64_t)size;
}
