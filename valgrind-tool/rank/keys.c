#include "rank/keys.h"

#include "base/bytes.h"

struct file_place keys_place(Addr pc) {
  const NSegment *segment = VG_(am_find_nsegment)(pc);
  const char *path = segment ? VG_(am_get_filename)(segment) : NULL;
  return path ? (struct file_place){path, pc - segment->start + segment->offset} : (struct file_place){"", pc};
}

uint32_t keys_of(Addr pc) {
  static Addr page;
  static uint64_t page_key;
  if (page != pc / PAGE) {
    struct file_place place = keys_place(pc & -PAGE);
    const char *slash = VG_(strrchr)(place.path, '/'), *name = slash ? slash + 1 : place.path;
    page = pc / PAGE;
    page_key = (uint64_t)bytes_hash(name, VG_(strlen)(name)) + place.offset;
  }
  return (uint32_t)(page_key + pc % PAGE) | 1U << 31;
}
