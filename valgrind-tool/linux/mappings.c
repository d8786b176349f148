#include "linux/mappings.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "linux/descriptors.h"
#include "linux/libraries.h"
#include "linux/mapped_files.h"
#include "linux/questions.h"
#include "memory/access.h"
#include "memory/blocks.h"
#include "memory/claims.h"
#include "memory/code.h"
#include "memory/mapped.h"
#include "rank/frames.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"
#include "step/step.h"
#include "step/verdicts.h"

static struct block *mapping_with(Addr start, size_t size) {
  struct block *block = heap_find(&rank->program_heap, start);
  bool holds = block && block->kind == BLOCK_MAPPED && is_between(start, block_start(block), block_end(block));
  return holds && size <= block_end(block) - start ? block : NULL;
}

static void protect(Addr start, size_t size, int protection) {
  uint8_t bits = protection & PROT_WRITE ? 0 : protection & PROT_READ ? SHADOW_READ_ONLY : SHADOW_FORBIDDEN;
  uint8_t all = SHADOW_READ_ONLY | SHADOW_FORBIDDEN;
  size_t first = bits ? 0 : shadow_find(start, all, size);
  if (bits && size > PROTECTED_BYTES) step_note_bound(BOUND_PROTECTION);
  shadow_change(start + first, least(size - first, PROTECTED_BYTES), all, bits);
}

static void refuse_code(int protection) {
  if (protection & PROT_EXEC) verdicts_undecided("makes code while it runs, which Aislinn does not model");
}

// Zeroed, and at the given address if that is not 0.
static long place(Addr fixed, size_t size, int protection) {
  if (fixed && !mapping_with(fixed, size)) verdicts_undecided("maps memory at an address of its own choice");
  if (fixed) snapshots_fill(fixed, 0, size);
  const struct block *block = fixed ? NULL : blocks_allocate(size, PAGE, BLOCK_MAPPED);
  if (!fixed && !block) return -ENOMEM;
  Addr start = fixed ? fixed : block_start(block);
  if (fixed || !(protection & PROT_WRITE)) protect(start, size, protection);
  return (long)start;
}

// The C library reserves a thread's stack, and then opens all but its guard. That would cost its size in shadow, twice.
static long place_stack(size_t size) {
  long start = place(0, size, PROT_READ | PROT_WRITE);
  if (start >= 0) protect(start, PAGE, PROT_NONE);
  return start;
}

// In the quarantine, a stack would cost its size in shadow. It is known by its guard.
static bool is_stack(const struct block *block) {
  return rank->threads && block->size > PAGE && *shadow_of(block_start(block)) & SHADOW_FORBIDDEN &&
         !*shadow_of(block_start(block) + PAGE);
}

static long map_file(Addr fixed, size_t size, int protection, bool shared, const struct open_file *file,
                     uint64_t offset) {
  bool writes = shared && protection & PROT_WRITE;
  if ((file->flags & O_ACCMODE) == O_WRONLY || (writes && (file->flags & O_ACCMODE) == O_RDONLY)) return -EACCES;
  struct file_request request = {FILE_READ, writes ? FILE_MAPS : 0, .node = file->node, .offset = offset, .size = size};
  long length = questions_result(request, NULL), start = length < 0 ? length : place(fixed, size, protection);
  if (start < 0) return start;
  snapshots_copy(start, (Addr)step_reply(length), length);
  if (writes) mapped_files_add(start, size, file->node, offset, length);
  return start;
}

static long map(Addr start, size_t size, int protection, int flags, int descriptor, uint64_t offset) {
  const struct open_file *file = flags & MAP_ANONYMOUS ? NULL : descriptors_find(descriptor);
  Addr fixed = flags & (MAP_FIXED | MAP_FIXED_NOREPLACE) ? start : 0;
  size = round_up(size, PAGE);
  if (!size || offset % PAGE || fixed % PAGE) return -EINVAL;
  if (!file && !(flags & MAP_ANONYMOUS)) return -EBADF;
  // For a library with a large alignment, the dynamic linker names a place in memory that it has reserved. It then
  // goes by the address that it gets, and gives the reserve back.
  if (libraries_hold(fixed) || (file && flags & MAP_DENYWRITE))
    return libraries_map(libraries_hold(fixed) ? fixed : 0, size, protection, file, offset);
  refuse_code(protection);
  if (!file && !fixed && flags & MAP_STACK && protection == PROT_NONE && size > PAGE) return place_stack(size);
  if (!file || file->kind == OPEN_ZERO) return place(fixed, size, protection);
  return file->kind == OPEN_FILE ? map_file(fixed, size, protection, flags & MAP_SHARED, file, offset) : -ENODEV;
}

static long synchronise(Addr start, size_t size) {
  return mapped_files_write_back(start, round_up(size, PAGE), false);
}

static long unmap(Addr start, size_t size) {
  size = round_up(size, PAGE);
  if (!size || start % PAGE) return -EINVAL;
  struct block *block = mapping_with(start, 1);
  if (!block) return 0;
  if (mapped_files_write_back(start, size, true) == ELSEWHERE) return ELSEWHERE;
  size = least(size, block_end(block) - start);
  claims_check_loss(start, size, block);
  if (size == block->size && is_stack(block))
    blocks_release(block);
  else if (size == block->size)
    blocks_retire(block);
  else
    protect(start, size, PROT_NONE);
  return 0;
}

static long remap(Addr start, size_t old_size, size_t size, int flags) {
  old_size = round_up(old_size, PAGE);
  size = round_up(size, PAGE);
  if (!size || start % PAGE || flags & ~MREMAP_MAYMOVE) return -EINVAL;
  if (!mapping_with(start, old_size)) return -EFAULT;
  if (mapped_files_hold(start)) verdicts_undecided("resizes a shared mapping of a file: use munmap and mmap");
  if (size < old_size) unmap(start + size, old_size - size);
  if (size <= old_size) return (long)start;
  long moved = flags & MREMAP_MAYMOVE ? place(0, size, PROT_READ | PROT_WRITE) : -ENOMEM;
  if (moved < 0) return moved;
  snapshots_copy(moved, start, old_size);
  unmap(start, old_size);
  return moved;
}

// Memory that is no mapping of the program's own keeps its protection. The dynamic linker can do without a change.
static void keep_protection(Addr start, size_t size, int protection) {
  if (!size || rank_is_of_first_edition() || starts_with(code_file_name(machine_pc()), "ld-linux")) return;
  bool is_writable = mapped_length(start, size, true) == size;
  if (protection & PROT_WRITE && !is_writable && mapped_length(start, size, false) == size)
    verdicts_undecided("makes its code or its constants writable, which Aislinn does not model");
  if (is_writable && !is_between(start, rank->stack_bottom, frames_of_first_thread().top)) refuse_code(protection);
  if (is_writable && !(protection & PROT_WRITE)) step_note_bound(BOUND_PROTECTION);
}

static long change_protection(Addr start, size_t size, int protection) {
  if (start % PAGE) return -EINVAL;
  if (is_between(start, HEAP_ZONE, DLOPEN_ZONE)) refuse_code(protection);
  if (mapping_with(start, round_up(size, PAGE)))
    protect(start, round_up(size, PAGE), protection);
  else
    keep_protection(start, size, protection);
  return 0;
}

static long advise(Addr start, size_t size, int advice) {
  if (advice == MADV_DONTNEED && mapping_with(start, size) && !mapped_files_hold(start)) snapshots_fill(start, 0, size);
  return 0;
}

static long set_break(Addr wanted) {
  if (wanted) verdicts_undecided("allocates memory with brk or sbrk: link it with the C library's own malloc");
  return (long)HEAP_ZONE;
}

const struct syscall_row mappings_syscalls[] = {SYSCALL(mmap, map),
                                                SYSCALL(munmap, unmap),
                                                SYSCALL(mremap, remap),
                                                SYSCALL(msync, synchronise),
                                                SYSCALL(mprotect, change_protection),
                                                SYSCALL(madvise, advise),
                                                SYSCALL(brk, set_break),
                                                SYSCALL(mlock, handlers_succeed),
                                                SYSCALL(munlock, handlers_succeed),
                                                SYSCALL(mlockall, handlers_succeed),
                                                SYSCALL(munlockall, handlers_succeed),
                                                {0}};
