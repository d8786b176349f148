#include "linux/proc.h"

#include <limits.h>

#include <pub_tool_xarray.h>

#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

#include "linux/descriptors.h"
#include "rank/frames.h"
#include "rank/rank.h"
#include "world/identity.h"

enum { MOST_SEGMENTS = 16384, BASE_BYTES = 8 << 20, LAST_STAT_FIELD = 52 };

static const char nowhere[] = "/proc/self/fd/none";
static XArray *text;

#define PRINT(...) VG_(xaprintf)(text, __VA_ARGS__)

const char *proc_working_folder(void) {
  return rank->folder ? rank->folder : VG_(get_startup_wd)() ? VG_(get_startup_wd)() : "/";
}

// What follows the parts at the start of a path, or NULL if it starts otherwise. Accepts NULL.
static const char *after(const char *path, const char *parts) {
  for (; path && *parts; parts++, path++) {
    while (*parts == '/' && (starts_with(path, "//") || starts_with(path, "/./"))) path += path[1] == '/' ? 1 : 2;
    if (*path != *parts) return NULL;
  }
  return path && (!*path || *path == '/') ? path : NULL;
}

static bool is_all(const char *rest) {
  return rest && !rest[VG_(strspn)(rest, "/")];
}

static const char *after_number(const char *path, long *number) {
  while (path && starts_with(path, "//")) path++;
  if (!path || *path != '/' || !VG_(isdigit)(path[1])) return NULL;
  char *end;
  *number = VG_(strtoll10)(path + 1, &end);
  return after(end, "");
}

static const char *after_own_id(const char *path) {
  long id;
  const char *rest = after_number(path, &id);
  return rest && id == identity_process() ? rest : NULL;
}

// The rank has one thread, whose folder is much like that of its process.
static const char *after_own_folder(const char *path) {
  const char *top = after(path, "/proc"), *own = after(top, "/self");
  if (!own) own = after(top, "/thread-self");
  if (!own) own = after_own_id(top);
  const char *thread = after_own_id(after(own, "/task"));
  return thread ? thread : own;
}

static const char *path_of(long descriptor) {
  static const char *const devices[] = {
      [OPEN_INPUT] = "/dev/stdin", [OPEN_OUTPUT] = "/dev/stdout", [OPEN_ERROR] = "/dev/stderr",
      [OPEN_NULL] = "/dev/null",   [OPEN_ZERO] = "/dev/zero",     [OPEN_RANDOM] = "/dev/urandom"};
  const struct open_file *file = descriptor < MOST_DESCRIPTORS ? descriptors_find((int)descriptor) : NULL;
  return !file ? nowhere : file->path ? file->path : devices[file->kind];
}

// Of a link at the start of the path, or NULL.
static const char *target_of(const char *path, const char **rest) {
  const char *own = after_own_folder(path);
  long descriptor;
  if ((*rest = after(own, "/exe"))) return VG_(args_the_exename);
  if ((*rest = after(own, "/cwd"))) return proc_working_folder();
  *rest = after_number(own ? after(own, "/fd") : after(path, "/dev/fd"), &descriptor);
  return *rest ? path_of(descriptor) : NULL;
}

void proc_follow(char *path, size_t room) {
  const char *rest, *target = rank_is_of_first_edition() ? NULL : target_of(path, &rest);
  if (!target || VG_(strlen)(target) + VG_(strlen)(rest) >= room) return;
  VG_(memmove)(path + VG_(strlen)(target), rest, VG_(strlen)(rest) + 1);
  VG_(memcpy)(path, target, VG_(strlen)(target));
}

const char *proc_name(void) {
  static char name[PROC_NAME_SIZE];
  return VG_(strncpy)(name, VG_(basename)(VG_(args_the_exename)), sizeof name - 1);
}

// All of it counts as resident.
static unsigned long pages_in_use(void) {
  return (BASE_BYTES + rank->heap_bytes) / PAGE;
}

static void print_ids(const char *name, long call) {
  long id = base_syscall(call, 0, 0, 0, 0, 0, 0);
  PRINT("%s:\t%ld\t%ld\t%ld\t%ld\n", name, id, id, id, id);
}

static void print_status(void) {
  static const char *const sizes[] = {"VmPeak", "VmSize", "VmHWM", "VmRSS", "RssAnon", "VmData"};
  static const char *const naughts[] = {"VmLck", "VmStk", "VmExe", "VmLib", "VmPTE", "VmSwap"};
  PRINT("Name:\t%s\n", proc_name());
  PRINT("State:\tR (running)\nTgid:\t%ld\nPid:\t%ld\nPPid:\t%d\nTracerPid:\t0\n", identity_process(),
        identity_process(), PARENT_PROCESS_ID);
  print_ids("Uid", SYS_getuid);
  print_ids("Gid", SYS_getgid);
  for (size_t i = 0; i < COUNT(sizes); i++) PRINT("%s:\t%8lu kB\n", sizes[i], pages_in_use() * PAGE >> 10);
  for (size_t i = 0; i < COUNT(naughts); i++) PRINT("%s:\t%8d kB\n", naughts[i], 0);
  PRINT("Threads:\t1\nCpus_allowed:\t1\nCpus_allowed_list:\t0\nMems_allowed:\t1\nMems_allowed_list:\t0\n");
}

// The fields of proc(5), up to the 24th, and zeros for the others.
static void print_stat(void) {
  PRINT("%ld (%s)", identity_process(), proc_name());
  PRINT(" R %d %d %d 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 0 %lu %lu", PARENT_PROCESS_ID, PARENT_PROCESS_ID,
        PARENT_PROCESS_ID, pages_in_use() * PAGE, pages_in_use());
  for (int field = 25; field <= LAST_STAT_FIELD; field++) PRINT(" 0");
  PRINT("\n");
}

static void print_statm(void) {
  PRINT("%lu %lu 0 0 0 %lu 0\n", pages_in_use(), pages_in_use(), pages_in_use());
}

static void print_comm(void) {
  PRINT("%s\n", proc_name());
}

static void print_word(const char *word) {
  VG_(addBytesToXA)(text, word, VG_(strlen)(word) + 1);
}

static void print_cmdline(void) {
  print_word(VG_(args_the_exename));
  for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++)
    print_word(*(const char **)VG_(indexXA)(VG_(args_for_client), i));
}

static void print_segment(const NSegment *segment) {
  const char *file = VG_(am_get_filename)(segment);
  PRINT("%08lx-%08lx %c%c%cp %08llx 00:00 %llu %s\n", segment->start, segment->end + 1, segment->hasR ? 'r' : '-',
        segment->hasW ? 'w' : '-', segment->hasX ? 'x' : '-', (ULong)segment->offset, segment->ino, file ? file : "");
}

// Without the libraries from dlopen, of which a worker also has those of other states.
static void print_maps(void) {
  static Addr starts[MOST_SEGMENTS];
  int count = VG_(am_get_segment_starts)(SkFileC | SkAnonC, starts, MOST_SEGMENTS);
  for (int i = 0; i < count && starts[i] < STATE_ZONE; i++) print_segment(VG_(am_find_nsegment)(starts[i]));
  PRINT("%08lx-%08lx rw-p 00000000 00:00 0 [heap]\n", HEAP_ZONE, HEAP_ZONE + round_up(rank->heap_bytes + 1, PAGE));
  PRINT("%08lx-%08lx rw-p 00000000 00:00 0 [stack]\n", frames_of_first_thread().bottom, frames_of_first_thread().top);
}

static void print_host_name(void) {
  PRINT("node%d\n", host_world()->identity.rank);
}

// From the network that is set aside for benchmarks (RFC 2544).
static void print_hosts(void) {
  PRINT("127.0.0.1 localhost\n::1 localhost\n");
  for (int node = 0; node < host_world()->identity.size; node++)
    PRINT("198.18.%d.%d node%d\n", node / 128, node % 128 + 1, node);
}

static void print_uuid(void) {
  PRINT("a1511000-0000-4000-8000-%012lx\n", (unsigned long)identity_process());
}

static void print_file(const char *path) {
  static const struct {
    bool is_own;
    const char *path;
    void (*print)(void);
  } files[] = {{true, "/status", print_status},
               {true, "/stat", print_stat},
               {true, "/statm", print_statm},
               {true, "/comm", print_comm},
               {true, "/cmdline", print_cmdline},
               {true, "/maps", print_maps},
               {false, "/proc/sys/kernel/hostname", print_host_name},
               {false, "/proc/sys/kernel/random/uuid", print_uuid},
               {false, "/etc/hostname", print_host_name},
               {false, "/etc/hosts", print_hosts}};
  const char *own = after_own_folder(path);
  for (size_t i = 0; i < COUNT(files); i++)
    if (is_all(after(files[i].is_own ? own : path, files[i].path))) files[i].print();
}

static void print_link(const char *path) {
  const char *rest, *target = target_of(path, &rest);
  if (target && target != nowhere && !*rest) PRINT("%s", target);
  if (is_all(after(path, "/proc/self"))) PRINT("%ld", identity_process());
}

static void print_number(long number) {
  PRINT("%ld", number);
  print_word("");
}

static void print_entries(const char *path) {
  const char *own = after_own_folder(path);
  if (is_all(after(own, "/task"))) print_number(identity_process());
  if (!is_all(own ? after(own, "/fd") : after(path, "/dev/fd"))) return;
  for (int descriptor = 0; descriptor < MOST_DESCRIPTORS; descriptor++)
    if (descriptors_find(descriptor)) print_number(descriptor);
}

struct iovec proc_supply(enum file_operation operation, const char *path) {
  if (rank_is_of_first_edition()) return (struct iovec){0};
  if (!text) text = VG_(newXA)(VG_(malloc), "aislinn.proc", VG_(free), sizeof(char));
  VG_(dropTailXA)(text, VG_(sizeXA)(text));
  if (operation == FILE_OPEN) print_file(path);
  if (operation == FILE_READ_LINK) print_link(path);
  if (operation == FILE_LIST) print_entries(path);
  return (struct iovec){VG_(sizeXA)(text) ? VG_(indexXA)(text, 0) : NULL, VG_(sizeXA)(text)};
}
