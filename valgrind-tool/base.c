#include "base.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include <pub_tool_libcfile.h>

#include "machine.h"

struct channel *channel;

static void *map(Addr start, size_t size, int flags, int file) {
  long address = machine_syscall(SYS_mmap, start, size, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, file, 0);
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

void base_open_channel(void) {
  struct vg_stat status;
  if (VG_(fstat)(CHANNEL_DESCRIPTOR, &status) || status.size != CHANNEL_SIZE)
    base_fail("this tool is a part of Aislinn, and only runs when that starts it");
  channel = map(0, CHANNEL_SIZE, MAP_SHARED, CHANNEL_DESCRIPTOR);
  VG_(close)(CHANNEL_DESCRIPTOR);
}
