#include "debuginfo/scripts.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "support/alloc.h"

static void free_line(void *item) {
  struct script_line *line = item;
  free((char *)line->file);
  free((char *)line->function);
  free(line);
}

void scripts_free(struct scripts *scripts) {
  tdestroy(scripts->lines, free_line);
  free(scripts->all.items);
}

static int compare_lines(const void *left, const void *right) {
  const struct script_line *a = left, *b = right;
  return (a->address > b->address) - (a->address < b->address);
}

const struct script_line *scripts_find(const struct scripts *scripts, uint64_t address) {
  struct script_line **found = tfind(&(struct script_line){.address = address}, &scripts->lines, compare_lines);
  return found ? *found : NULL;
}

void scripts_add(struct scripts *scripts, struct script_line line) {
  if (scripts_find(scripts, line.address)) return;
  struct script_line *copy = alloc_zeroed(1, sizeof *copy);
  *copy =
      (struct script_line){line.address, alloc_format("%s", line.file), alloc_format("%s", line.function), line.line};
  alloc_checked(tsearch(copy, &scripts->lines, compare_lines));
  array_push(&scripts->all, copy);
}

const char *scripts_package(const char *path) {
  static const char *const folders[] = {"/site-packages/", "/dist-packages/"};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
    const char *folder = strstr(path, folders[i]);
    if (folder) return folder + strlen(folders[i]);
  }
  return NULL;
}

bool scripts_is_installed(const char *path) {
  return *path == '<' || strstr(path, "/lib/python3") || strstr(path, "/lib64/python3") || scripts_package(path);
}
