// Has the dynamic linker load Aislinn's library for an ABI wherever a file asks for a library of that ABI.
//
// It is an auditor (rtld-audit(7)), since nothing else comes before an RPATH and before a path given to dlopen. An
// auditor would get a C library of its own, which takes long to load under Valgrind, so this one uses none.
#include <link.h>
#include <linux/limits.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

enum { MOST_LINKS = 8 };

static const struct replacement {
  const char *soname, *ours;
  bool is_cxx; // MPI-2's C++ bindings, which only call the C functions; we have just what every C++ program links
} replacements[] = {
#define REPLACE(soname, ours, is_cxx) {soname, ours, is_cxx},
#include "loader/replacements.def"
};

static bool has_started, needs_cxx_bindings;
static const char *own_path; // of any of our libraries

// The rest of the text, or NULL if it begins otherwise.
static const char *after(const char *text, const char *start) {
  for (; *start; start++)
    if (*text++ != *start) return NULL;
  return text;
}

static const char *file_name(const char *path) {
  const char *name = path;
  for (; *path; path++)
    if (*path == '/') name = path + 1;
  return name;
}

// Puts a name in the place of the path's last part, or of all of it if the name is absolute.
static bool rename_path(char path[PATH_MAX], const char *name) {
  char *end = *name == '/' ? path : (char *)file_name(path);
  while (end < path + PATH_MAX)
    if (!(*end++ = *name++)) return true;
  return false;
}

static long system_call(long number, const char *path, long second, long third) {
  __asm__ volatile("syscall" : "+a"(number) : "D"(path), "S"(second), "d"(third) : "rcx", "r11", "memory");
  return number;
}

// The name of a library's file is its soname, perhaps with further numbers.
static const struct replacement *by_name(const char *path) {
  for (size_t i = 0; i < sizeof replacements / sizeof *replacements; i++) {
    const char *rest = after(file_name(path), replacements[i].soname);
    if (rest && (!*rest || *rest == '.')) return &replacements[i];
  }
  return NULL;
}

// A name such as libmpi.so says nothing of the ABI, but leads to one that does.
static const struct replacement *by_links(const char *start) {
  char path[PATH_MAX], target[PATH_MAX];
  path[0] = '\0';
  if (!after(file_name(start), "libmpi") || !rename_path(path, start)) return NULL;
  for (int links = 0; links < MOST_LINKS && !by_name(path); links++) {
    long length = system_call(SYS_readlink, path, (long)target, sizeof target - 1);
    if (length <= 0) return NULL;
    target[length] = '\0';
    if (!rename_path(path, target)) return NULL;
  }
  return by_name(path);
}

static char *path_of_ours(const struct replacement *replacement) {
  static char path[PATH_MAX];
  path[0] = '\0';
  return own_path && rename_path(path, own_path) && rename_path(path, replacement->ours) ? path : NULL;
}

// What a library from dlopen needs of the C++ bindings isn't known, so it gets the real ones if they can be found.
static bool is_wanted(const struct replacement *replacement, const char *name, unsigned stage) {
  if (!replacement->is_cxx || !(has_started || needs_cxx_bindings)) return true;
  return has_started && stage == LA_SER_DEFAULT && system_call(SYS_access, name, R_OK, 0) < 0;
}

__attribute__((constructor)) static void read_environment(int count, char **arguments, char **environment) {
  (void)count, (void)arguments;
  for (; *environment; environment++) needs_cxx_bindings |= after(*environment, "AISLINN_CXX_BINDINGS=1") != NULL;
}

EXPORTED unsigned la_version(unsigned version) {
  return version < LAV_CURRENT ? version : LAV_CURRENT;
}

// Is called with the name that was asked for, and then with each path at which the linker looks for it.
EXPORTED char *la_objsearch(const char *name, uintptr_t *cookie, unsigned stage) {
  (void)cookie;
  bool is_path = file_name(name) != name;
  const struct replacement *replacement = is_path ? by_links(name) : NULL;
  if (!replacement) replacement = by_name(name);
  if (!replacement || !is_wanted(replacement, name, stage)) return (char *)name;
  return stage == LA_SER_ORIG ? (char *)replacement->ours : path_of_ours(replacement);
}

EXPORTED unsigned la_objopen(struct link_map *map, Lmid_t namespace, uintptr_t *cookie) {
  (void)namespace, (void)cookie;
  if (!own_path && after(file_name(map->l_name), "libaislinn-")) own_path = map->l_name;
  return 0;
}

EXPORTED void la_activity(uintptr_t *cookie, unsigned activity) {
  (void)cookie;
  has_started |= activity == LA_ACT_CONSISTENT;
}
