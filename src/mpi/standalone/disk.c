#include "mpi/standalone/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mpi/standalone/failure.h"
#include "mpi/standalone/operations.h"
#include "protocol/io.h"
#include "protocol/windows.h"
#include "support/invariant.h"

enum { NEW_FILE_MODE = 0666, CHUNK = 1 << 14 };

// By descriptor. A file has one shared pointer at a time.
static struct pointer { uint64_t name, value; } * pointers;
static size_t pointer_count;

static int64_t outcome(int64_t result) {
  return result < 0 ? -errno : result;
}

static int64_t advance(const struct io_head *head) {
  if (head->node >= pointer_count) {
    pointers = reallocarray(pointers, head->node + 1, sizeof *pointers);
    if (!pointers) failure_stop(FAILED_BY_LIMIT, "the MPI library ran out of memory");
    while (pointer_count <= head->node) pointers[pointer_count++] = (struct pointer){0};
  }
  struct pointer *pointer = &pointers[head->node];
  if (pointer->name != head->context) *pointer = (struct pointer){head->context, 0};
  return (int64_t)((pointer->value += head->amount) - head->amount);
}

static int64_t on_path(const struct io_head *head, struct guest_field subject) {
  char *path = strndup(subject.bytes, subject.size);
  if (!path) return -ENOMEM;
  int64_t result =
      outcome(head->action == IO_OPEN ? open(path, (int)head->amount | O_CLOEXEC, NEW_FILE_MODE) : unlink(path));
  free(path);
  return result;
}

static int64_t resize(const struct io_head *head) {
  bool is_large_enough = head->flags & IO_ONLY_GROW && lseek((int)head->node, 0, SEEK_END) >= (off_t)head->amount;
  return is_large_enough ? 0 : outcome(ftruncate((int)head->node, (off_t)head->amount));
}

// Reads if there is no data to write.
static int64_t transfer(int file, struct guest_field subject, const char *data, struct record *read) {
  int64_t total = 0;
  char chunk[CHUNK];
  const struct range *ranges = subject.bytes;
  for (size_t i = 0; i < subject.size / sizeof *ranges; i++) {
    for (uint64_t at = ranges[i].address, end = range_end(ranges[i]); at < end;) {
      ssize_t part = data ? pwrite(file, data + total, end - at, (off_t)at)
                          : pread(file, chunk, end - at < CHUNK ? end - at : CHUNK, (off_t)at);
      if (part <= 0) return part ? -errno : total;
      if (!data) record_append(read, chunk, part);
      at += part;
      total += part;
    }
  }
  return total;
}

static int64_t perform(const struct record *io, struct record *reply) {
  const struct io_head *head = record_first(io);
  struct guest_field subject = record_field_at(io, IO_SUBJECT);
  switch ((enum io_action)head->action) {
  case IO_OPEN:
  case IO_DELETE: return on_path(head, subject);
  case IO_MEASURE: return outcome(lseek((int)head->node, 0, SEEK_END));
  case IO_RESIZE: return resize(head);
  case IO_READ: return transfer((int)head->node, subject, NULL, reply);
  case IO_WRITE: return transfer((int)head->node, subject, record_field_at(io, IO_DATA).bytes, NULL);
  case IO_ADVANCE: return advance(head);
  case IO_SYNC: return outcome(fdatasync((int)head->node));
  case IO_CLOSE: return outcome(close((int)head->node));
  }
  UNREACHABLE();
}

void disk_perform(const struct record *io) {
  uint32_t slot = ((const struct io_head *)record_first(io))->slot;
  if (slot == NO_SLOT) {
    perform(io, NULL);
    return;
  }
  struct operation *operation = operations_post(io, slot);
  struct record *reply = operations_data(operation);
  record_append(reply, &(struct io_result){0}, sizeof(struct io_result));
  struct io_result result = {perform(io, reply)};
  memcpy(reply->bytes, &result, sizeof result);
  operation->completion.size = reply->size;
  operations_complete(operation);
}
