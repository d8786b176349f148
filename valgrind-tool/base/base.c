#include "base/base.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include <pub_tool_libcfile.h>

#include "base/core.h"

struct channel *channel;
struct heap_ends heap_ends;

long base_syscall(long number, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f) {
  SysRes result = VG_(do_syscall)(number, a, b, c, d, e, f, 0, 0);
  return sr_isError(result) ? -(long)sr_Err(result) : (long)sr_Res(result);
}

static void *map(Addr start, size_t size, int flags, int file) {
  long address = base_syscall(SYS_mmap, start, size, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, file, 0);
  if (address < 0)
    base_fail("cannot reserve %lu MB of address space: see ulimit -v and the sysctl vm.overcommit_memory", size >> 20);
  return (void *)address;
}

void *base_reserve(Addr start, size_t size) {
  return map(start, size, MAP_PRIVATE | MAP_ANONYMOUS | (start ? MAP_FIXED_NOREPLACE : 0), -1);
}

void base_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  VG_(vprintf)(format, arguments);
  va_end(arguments);
  VG_(printf)("\n");
  VG_(exit)(1);
}

void base_break(const char *condition, const char *file, int line) {
  VG_(strncpy)(channel->broken.condition, condition, sizeof channel->broken.condition - 1);
  VG_(strncpy)(channel->broken.file, file, sizeof channel->broken.file - 1);
  channel->broken.line = most(line, 1);
  VG_(exit)(1);
}

void *base_share(int descriptor, size_t size) {
  struct vg_stat status;
  if (VG_(fstat)(descriptor, &status) || (size_t)status.size < size)
    base_fail("this tool is a part of Aislinn, and only runs when that starts it");
  void *memory = map(0, status.size, MAP_SHARED, descriptor);
  VG_(close)(descriptor);
  return memory;
}

static Addr end_within(Addr start, Addr end, enum space_share share) {
  return base_is_tight() ? start + space_grant(channel->space_limit, end - start - SPACE_GRAIN, share) : end;
}

size_t base_capacity(size_t wanted, size_t item_size, enum space_share share) {
  return space_grant(channel->space_limit, wanted * item_size, share) / item_size;
}

void base_open_channel(void) {
  channel = base_share(CHANNEL_DESCRIPTOR, CHANNEL_RELEASES);
  heap_ends.library = end_within(LIBRARY_ZONE, HEAP_ZONE, SHARE_LIBRARY_HEAP);
  heap_ends.program = end_within(HEAP_ZONE, HEAP_END, SHARE_PROGRAM_HEAP);
}
