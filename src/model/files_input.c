// Standard input, which the explorer reads only when rank 0 asks for more of it, and keeps for the other schedules.
#include "model/files_call.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { PART_SIZE = 1 << 16, WAIT_MILLISECONDS = 50 };

static void read_more(struct files *files) {
  if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, WAIT_MILLISECONDS) <= 0) return;
  array_reserve(&files->input, files->input.count + PART_SIZE);
  ssize_t size = read(STDIN_FILENO, files->input.items + files->input.count, PART_SIZE);
  if (size > 0) files->input.count += (size_t)size;
  files->input_ended = !size || (size < 0 && errno != EINTR && errno != EAGAIN);
}

// How much a read gets, or SIZE_MAX if that isn't known yet. It never depends on timing: a read from a terminal ends
// with its line, and any other only at the end of the input.
static size_t readable(const struct files *files, size_t offset, size_t wanted) {
  size_t size = files->input.count - (offset < files->input.count ? offset : files->input.count);
  if (size > wanted) size = wanted;
  const char *line_end = size && isatty(STDIN_FILENO) ? memchr(files->input.items + offset, '\n', size) : NULL;
  if (line_end) return (size_t)(line_end + 1 - (files->input.items + offset));
  return size == wanted || files->input_ended ? size : SIZE_MAX;
}

int64_t files_input(struct file_call *call) {
  struct watch *watch = call->model->ranks->pool.watch;
  size_t offset = call->request.offset, size;
  while ((size = readable(call->files, offset, call->request.size)) == SIZE_MAX) {
    if (watch_look(watch)) {
      files_give_up(call, alloc_format("was waiting for standard input: %s", watch->reason));
      return -EINTR;
    }
    read_more(call->files);
  }
  if (size) memcpy(files_reply_room(call, size), call->files->input.items + offset, size);
  call->reply.offset = offset + size;
  return (int64_t)size;
}
