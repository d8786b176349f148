#include "linux/transfers.h"

#include <fcntl.h>
#include <limits.h>

#include "linux/descriptors.h"
#include "linux/fortran.h"
#include "linux/mapped_files.h"
#include "linux/proc.h"
#include "linux/questions.h"
#include "memory/access.h"
#include "snapshot/snapshots.h"
#include "step/handovers.h"
#include "step/output.h"
#include "step/python.h"
#include "step/step.h"
#include "world/chance.h"

#define MOST_BYTES 0x7ffff000UL // in one call, as on Linux
#define OWN_OFFSET (-1L)

struct pieces {
  const struct iovec *items;
  size_t count;
};

static void print(uint32_t stream, const void *bytes, size_t size) {
  handovers_name_thread();
  output_text(stream, bytes, size);
}

static size_t total_size(struct pieces pieces) {
  size_t size = 0;
  for (size_t i = 0; i < pieces.count; i++) size += least(pieces.items[i].iov_len, MOST_BYTES - size);
  return size;
}

typedef void source(uint8_t *bytes, size_t size);

static void from_zeros(uint8_t *bytes, size_t size) {
  bytes_fill(bytes, 0, size);
}

static void from_reply(uint8_t *bytes, size_t size) {
  bytes_copy(bytes, step_reply(size), size);
}

static long scatter(struct pieces pieces, size_t size, source *fill) {
  for (size_t i = 0, left = size, part; left && i < pieces.count; i++, left -= part) {
    part = least(left, pieces.items[i].iov_len);
    fill(access_store((Addr)pieces.items[i].iov_base, part), part);
  }
  return (long)size;
}

static long read_from_model(enum file_operation operation, struct open_file *file, struct pieces pieces,
                            int64_t offset) {
  struct file_request request = {operation, .node = file->node,
                                 .offset = offset == OWN_OFFSET ? file->offset : (uint64_t)offset,
                                 .size = total_size(pieces)};
  if (!request.size) return 0;
  const struct file_reply *reply = questions_ask(request, NULL, NULL, 0);
  if (!reply || reply->result < 0) return reply ? reply->result : ELSEWHERE;
  if (offset == OWN_OFFSET) EDIT(file->offset) = reply->offset;
  return scatter(pieces, reply->result, from_reply);
}

static long read_pieces(int descriptor, struct pieces pieces, int64_t offset) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file || (file->flags & O_ACCMODE) == O_WRONLY) return -EBADF;
  switch (file->kind) {
  case OPEN_INPUT: return host_world()->identity.rank ? 0 : read_from_model(FILE_INPUT, file, pieces, offset);
  case OPEN_OUTPUT:
  case OPEN_ERROR:
  case OPEN_NULL: return 0;
  case OPEN_ZERO: return scatter(pieces, total_size(pieces), from_zeros);
  case OPEN_RANDOM: return scatter(pieces, total_size(pieces), chance_fill);
  case OPEN_FILE: return read_from_model(FILE_READ, file, pieces, offset);
  case OPEN_FOLDER: return -EISDIR;
  }
  UNREACHABLE();
}

static long write_to_model(struct open_file *file, struct pieces pieces, int64_t offset) {
  struct file_request request = {FILE_WRITE, file->flags & O_APPEND, .node = file->node,
                                 .offset = offset == OWN_OFFSET ? file->offset : (uint64_t)offset};
  const struct file_reply *reply = questions_ask(request, NULL, pieces.items, pieces.count);
  if (!reply || reply->result < 0) return reply ? reply->result : ELSEWHERE;
  if (offset == OWN_OFFSET) EDIT(file->offset) = reply->offset;
  mapped_files_resize(file->node, reply->offset, true);
  return reply->result;
}

static long write_pieces(int descriptor, struct pieces pieces, int64_t offset) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file || (file->flags & O_ACCMODE) == O_RDONLY) return -EBADF;
  size_t size = 0;
  for (size_t i = 0; i < pieces.count; size += pieces.items[i++].iov_len)
    access_load((Addr)pieces.items[i].iov_base, pieces.items[i].iov_len);
  if (file->kind == OPEN_ERROR) fortran_note_message(pieces.items, pieces.count);
  switch (file->kind) {
  case OPEN_OUTPUT:
  case OPEN_ERROR:
    for (size_t i = 0; i < pieces.count; i++) print(file->kind, pieces.items[i].iov_base, pieces.items[i].iov_len);
    return (long)size;
  case OPEN_FILE: return size ? write_to_model(file, pieces, offset) : 0;
  case OPEN_INPUT:
  case OPEN_NULL:
  case OPEN_ZERO:
  case OPEN_RANDOM:
  case OPEN_FOLDER: return (long)size;
  }
  UNREACHABLE();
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
  long result = write_pieces(descriptor, ONE_PIECE(bytes, size), OWN_OFFSET);
  const struct open_file *file = descriptors_find(descriptor);
  bool prints = file && (file->kind == OPEN_OUTPUT || file->kind == OPEN_ERROR) && descriptor <= OPEN_ERROR;
  if (prints) fortran_forget_printed((Addr)bytes, size);
  return result;
}

static long write_at(int descriptor, void *bytes, size_t size, int64_t offset) {
  return offset < 0 ? -EINVAL : write_pieces(descriptor, ONE_PIECE(bytes, size), offset);
}

static long write_vector(int descriptor, Addr items, unsigned count) {
  return count > IOV_MAX ? -EINVAL : write_pieces(descriptor, vector(items, count), OWN_OFFSET);
}

// One side of a copy: at the offset that the program points to, or else at the descriptor's own.
struct copy_end {
  struct open_file *file;
  Addr pointer;
};

static uint64_t offset_of(struct copy_end end) {
  return end.pointer ? LOAD(uint64_t, end.pointer) : end.file->offset;
}

static void advance(struct copy_end end, size_t size) {
  uint64_t offset = offset_of(end) + size;
  *(end.pointer ? &STORE(uint64_t, end.pointer) : &EDIT(end.file->offset)) = offset;
}

static long copy(struct copy_end from, struct copy_end to, size_t size) {
  if (rank_is_of_first_edition()) return -ENOSYS;
  if (!from.file || !to.file || (from.file->flags & O_ACCMODE) == O_WRONLY || (to.file->flags & O_ACCMODE) == O_RDONLY)
    return -EBADF;
  bool prints = to.file->kind == OPEN_OUTPUT || to.file->kind == OPEN_ERROR, stores = to.file->kind == OPEN_FILE;
  if (from.file->kind != OPEN_FILE || to.file->flags & O_APPEND || (int64_t)(offset_of(from) | offset_of(to)) < 0)
    return -EINVAL;
  struct file_request reading = {FILE_READ, .node = from.file->node, .offset = offset_of(from),
                                 least(size, MOST_BYTES)};
  struct file_request writing = {FILE_COPY, .node = to.file->node, .offset = offset_of(to)};
  if (!size) return 0;
  const struct file_reply *reply = stores ? questions_ask(writing, NULL, &(struct iovec){&reading, sizeof reading}, 1)
                                          : questions_ask(reading, NULL, NULL, 0);
  if (!reply || reply->result <= 0) return reply ? reply->result : ELSEWHERE;
  const void *bytes = step_reply(reply->result);
  if (prints) print(to.file->kind, bytes, reply->result);
  advance(from, reply->result);
  if (!stores) return reply->result;
  advance(to, reply->result);
  mapped_files_resize(to.file->node, reply->offset, true);
  return reply->result;
}

static long send_file(int to, int from, Addr offset, size_t size) {
  return copy((struct copy_end){descriptors_find(from), offset}, (struct copy_end){descriptors_find(to), 0}, size);
}

static long copy_range(int from, Addr from_offset, int to, Addr to_offset, size_t size, unsigned flags) {
  struct open_file *target = descriptors_find(to);
  if (!rank_is_of_first_edition() && (flags || (target && target->kind != OPEN_FILE))) return -EINVAL;
  return copy((struct copy_end){descriptors_find(from), from_offset}, (struct copy_end){target, to_offset}, size);
}

static long list_folder(int descriptor, void *bytes, unsigned size) {
  struct open_file *file = descriptors_find(descriptor);
  if (!file || file->kind != OPEN_FOLDER) return file ? -ENOTDIR : -EBADF;
  struct iovec supplied = proc_supply(FILE_LIST, file->path);
  struct file_request request = {FILE_LIST, python_is_importing() ? FILE_GLANCES : 0, .offset = file->offset,
                                 .size = size};
  const struct file_reply *reply = questions_ask(request, file->path, &supplied, 1);
  if (!reply || reply->result < 0) return reply ? reply->result : ELSEWHERE;
  EDIT(file->offset) = reply->offset;
  return scatter(ONE_PIECE(bytes, size), reply->result, from_reply);
}

const struct syscall_row transfers_syscalls[] = {SYSCALL(read, read_bytes),
                                                 SYSCALL(pread64, read_at),
                                                 SYSCALL(readv, read_vector),
                                                 SYSCALL(write, write_bytes),
                                                 SYSCALL(pwrite64, write_at),
                                                 SYSCALL(writev, write_vector),
                                                 SYSCALL(getdents64, list_folder),
                                                 SYSCALL(sendfile, send_file),
                                                 SYSCALL(copy_file_range, copy_range),
                                                 {0}};
