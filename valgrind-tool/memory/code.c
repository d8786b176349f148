#include "memory/code.h"

#include <pub_tool_clientstate.h>

#include "rank/rank.h"

static const char *path_at(Addr pc) {
  const NSegment *segment = VG_(am_find_nsegment)(pc);
  const char *path = segment ? VG_(am_get_filename)(segment) : NULL;
  return path ? path : "";
}

static const char *name_in(const char *path) {
  const char *slash = VG_(strrchr)(path, '/');
  return slash ? slash + 1 : path;
}

const char *code_file_name(Addr pc) {
  return name_in(path_at(pc));
}

static enum code_owner owner_of(const char *path) {
  const char *name = name_in(path), *own = path_at((Addr)guest.signal_return);
  if (starts_with(name, "libc.so") || starts_with(name, "ld-linux")) return CODE_C_LIBRARY;
  if (!starts_with(name, "lib") || !VG_(strcmp)(path, VG_(args_the_exename))) return CODE_PROGRAM;
  if (name - path == name_in(own) - own && !VG_(strncmp)(path, own, name - path)) return CODE_AISLINN;
  return starts_with(path, "/usr/lib") || starts_with(path, "/lib") ? CODE_SYSTEM : CODE_PROGRAM;
}

enum code_owner code_owner(Addr pc) {
  static Addr page;
  static enum code_owner owner;
  if (page != pc / PAGE) owner = owner_of(path_at(pc));
  page = pc / PAGE;
  return owner;
}
