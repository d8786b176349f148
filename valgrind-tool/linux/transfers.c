#include "linux/transfers.h"

#include <fcntl.h>
#include <limits.h>

#include "linux/clocks.h"
#include "linux/descriptors.h"
#include "linux/questions.h"
#include "memory/access.h"
#include "snapshot/snapshots.h"
#include "step/output.h"
#include "step/step.h"

#define MOST_BYTES 0x7ffff000UL // in one call, as on Linux
#define OWN_OFFSET (-1L)

struct pieces {
  const struct iovec *items;
  size_t count;
};

static size_t total_size(struct pieces pieces) {
  size_t size = 0;
  for (size_t i = 0; i < pieces.count; i++) size += least(pieces.items[i].iov_len, MOST_BYTES - size);
  return size;
}

static long scatter(struct pieces pieces, size_t size, enum open_kind kind) {
  for (size_t i = 0, left = size, part; left && i < pieces.count; i++, left -= part) {
    part = least(left, pieces.items[i].iov_len);
    uint8_t *bytes = access_store((Addr)pieces.items[i].iov_base, part);
    if (kind == OPEN_ZERO)
      bytes_fill(bytes, 0, part);
    else if (kind == OPEN_RANDOM)
      clocks_fill_random(bytes, part);
    else
      bytes_copy(bytes, step_reply(part), part);
  }
  return (long)size;
}

static long read_pieces(int descriptor, struct pieces pieces, int64_t offset) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file || (file->flags & O_ACCMODE) == O_WRONLY) return -EBADF;
  if (file->kind == OPEN_FOLDER) return -EISDIR;
  size_t size = total_size(pieces);
  if (file->kind == OPEN_ZERO || file->kind == OPEN_RANDOM) return scatter(pieces, size, file->kind);
  if (!size || (file->kind != OPEN_FILE && (file->kind != OPEN_INPUT || rank->identity.rank))) return 0;
  struct file_request request = {file->kind == OPEN_INPUT ? FILE_INPUT : FILE_READ, .node = file->node,
                                 .offset = offset == OWN_OFFSET ? file->offset : (uint64_t)offset, .size = size};
  const struct file_reply *reply = questions_ask(request, NULL, NULL, 0);
  if (!reply || reply->result < 0) return reply ? reply->result : ELSEWHERE;
  if (offset == OWN_OFFSET) EDIT(file->offset) = reply->offset;
  return scatter(pieces, reply->result, file->kind);
}

static long write_pieces(int descriptor, struct pieces pieces, int64_t offset) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file || (file->flags & O_ACCMODE) == O_RDONLY) return -EBADF;
  size_t size = 0;
  for (const struct iovec *piece = pieces.items; piece < pieces.items + pieces.count; size += piece++->iov_len) {
    const void *bytes = access_load((Addr)piece->iov_base, piece->iov_len);
    if (file->kind == OPEN_OUTPUT || file->kind == OPEN_ERROR) output_text(file->kind, bytes, piece->iov_len);
  }
  if (file->kind != OPEN_FILE || !size) return (long)size;
  struct file_request request = {FILE_WRITE, file->flags & O_APPEND, .node = file->node,
                                 .offset = offset == OWN_OFFSET ? file->offset : (uint64_t)offset};
  const struct file_reply *reply = questions_ask(request, NULL, pieces.items, pieces.count);
  if (reply && reply->result >= 0 && offset == OWN_OFFSET) EDIT(file->offset) = reply->offset;
  return reply ? reply->result : ELSEWHERE;
}

#define ONE_PIECE(bytes, size) ((struct pieces){&(struct iovec){bytes, size}, 1})

static struct pieces vector(Addr items, size_t count) {
  return (struct pieces){access_load(items, count * sizeof(struct iovec)), count};
}

static long read_bytes(int descriptor, void *bytes, size_t size) {
  return read_pieces(descriptor, ONE_PIECE(bytes, size), OWN_OFFSET);
}

static long read_at(int descriptor, void *bytes, size_t size, int64_t offset) {
  return offset < 0 ? -EINVAL : read_pieces(descriptor, ONE_PIECE(bytes, size), offset);
}

static long read_vector(int descriptor, Addr items, unsigned count) {
  return count > IOV_MAX ? -EINVAL : read_pieces(descriptor, vector(items, count), OWN_OFFSET);
}

static long write_bytes(int descriptor, void *bytes, size_t size) {
  return write_pieces(descriptor, ONE_PIECE(bytes, size), OWN_OFFSET);
}

static long write_at(int descriptor, void *bytes, size_t size, int64_t offset) {
  return offset < 0 ? -EINVAL : write_pieces(descriptor, ONE_PIECE(bytes, size), offset);
}

static long write_vector(int descriptor, Addr items, unsigned count) {
  return count > IOV_MAX ? -EINVAL : write_pieces(descriptor, vector(items, count), OWN_OFFSET);
}

static long list_folder(int descriptor, void *bytes, unsigned size) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file || file->kind != OPEN_FOLDER) return file ? -ENOTDIR : -EBADF;
  const struct file_reply *reply =
      questions_ask((struct file_request){FILE_LIST, .offset = file->offset, .size = size}, file->path, NULL, 0);
  if (!reply || reply->result < 0) return reply ? reply->result : ELSEWHERE;
  EDIT(file->offset) = reply->offset;
  return scatter(ONE_PIECE(bytes, size), reply->result, file->kind);
}

const struct syscall_row transfers_syscalls[] = {SYSCALL(read, read_bytes),        SYSCALL(pread64, read_at),
                                                 SYSCALL(readv, read_vector),      SYSCALL(write, write_bytes),
                                                 SYSCALL(pwrite64, write_at),      SYSCALL(writev, write_vector),
                                                 SYSCALL(getdents64, list_folder), {0}};
