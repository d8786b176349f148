#include "linux/libraries.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <pub_tool_libcfile.h>

#include "base/bytes.h"
#include "base/core.h"
#include "linux/questions.h"
#include "rank/rank.h"
#include "step/verdicts.h"

enum { ALIGNMENT = 2 << 20 };

struct mapping {
  struct mapping *next;
  Addr start, end;
  uint64_t library; // the hash of its path, for a first mapping
};

static struct mapping *mappings;

static bool is_made(const struct mapping *wanted, const char *path) {
  for (const struct mapping *made = mappings; made; made = made->next) {
    if (made->start == wanted->start && made->end == wanted->end && made->library == wanted->library) return true;
    if (made->library && wanted->library && made->start < wanted->end && wanted->start < made->end)
      verdicts_undecided("loads '%s', whose address another library has taken: load a copy with another name", path);
  }
  return false;
}

static long make(const struct mapping *mapping, int protection, const char *path, uint64_t offset) {
  int file = path ? VG_(fd_open)(path, O_RDONLY, 0) : -1;
  if (path && file < 0) return -EACCES;
  SysRes result =
      vgModuleLocal_generic_PRE_sys_mmap(THE_THREAD, mapping->start, mapping->end - mapping->start, protection,
                                         MAP_PRIVATE | MAP_FIXED | (path ? 0 : MAP_ANONYMOUS), file, (Off64T)offset);
  if (path) VG_(close)(file);
  if (sr_isError(result)) return -(long)sr_Err(result);
  struct mapping *made = VG_(malloc)("aislinn.library", sizeof *made);
  *made = *mapping;
  mappings = made;
  return (long)mapping->start;
}

// The hash makes the place depend on the order of loading only if two libraries would collide.
static long place(const char *path, uint64_t hash, size_t size) {
  uint32_t starts = (VALGRIND_ZONE - DLOPEN_ZONE - size) / ALIGNMENT;
  if (rank_is_of_first_edition()) return (long)(hash % starts);
  return questions_result((struct file_request){FILE_PLACE, .mode = starts, .offset = hash % starts,
                                                .size = round_up(size, ALIGNMENT) / ALIGNMENT},
                          path);
}

long libraries_map(Addr fixed, size_t size, int protection, const struct open_file *file, uint64_t offset) {
  const char *path = file ? file->path : NULL;
  if (file && !file->on_disk) verdicts_undecided("loads a library that it has written itself");
  if (size > GIGABYTE * 4) return -ENOMEM;
  struct mapping mapping = {.next = mappings, .start = fixed};
  if (!fixed) {
    mapping.library = (uint64_t)bytes_hash(path, VG_(strlen)(path)) | 1UL << 63;
    long slot = place(path, mapping.library, size);
    if (slot < 0) return slot;
    mapping.start = DLOPEN_ZONE + slot * ALIGNMENT;
  }
  mapping.end = mapping.start + size;
  return is_made(&mapping, path) ? (long)mapping.start : make(&mapping, protection, path, offset);
}
