#include "findings/libraries.h"

#include "debuginfo/scripts.h"

static bool starts_with_any(const char *text, const char *const *starts) {
  for (; *starts; starts++)
    if (!strncmp(text, *starts, strlen(*starts))) return true;
  return false;
}

static const char *path_of(const struct place *frame) {
  return frame->in_script ? frame->file : frame->module;
}

// What these do, they do on their caller's behalf: a block from strdup, or a request from mpi4py, is the caller's.
static bool is_run_time(const char *path) {
  static const char *const names[] = {"ld-linux",  "libc.so",    "libm.so",   "libstdc++.so", "libc++",
                                      "libgcc_s.", "libgomp.so", "libomp.so", "libgfortran",  "libquadmath",
                                      "libffi.so", "libmpi_cxx", "libmpicxx", "libmpichcxx",  NULL};
  const char *package = scripts_package(path);
  if (package) return !strncmp(package, "mpi4py/", strlen("mpi4py/"));
  return scripts_is_installed(path) || starts_with_any(basename(path), names);
}

// The executable's frames are the user's own, whether or not it has sources.
static bool is_in_library(const struct place *frame) {
  if (!path_of(frame) || is_run_time(path_of(frame))) return false;
  return frame->in_script ? !frame->user : frame->in_library && !frame->file;
}

struct inside libraries_inside(const place_list *frames) {
  struct inside inside = {0};
  array_each(frame, frames) {
    if (is_in_library(frame))
      inside = (struct inside){frame, inside.innermost ? inside.innermost : frame};
    else if (frame->user)
      break;
  }
  return inside;
}

char *libraries_name(const struct place *frame) {
  const char *package = scripts_package(path_of(frame));
  if (package) return alloc_format("%.*s", (int)strcspn(package, "/."), package);
  return alloc_format("%s", basename(path_of(frame)));
}

char *libraries_sentence(struct inside inside) {
  char *called = libraries_name(inside.called), *innermost = libraries_name(inside.innermost);
  struct text text;
  fprintf(text_open(&text), "This is inside %s", innermost);
  if (strcmp(called, innermost) != 0) fprintf(text.out, ", reached through %s", called);
  if (inside.called->function) fprintf(text.out, ", in the call of %s", inside.called->function);
  fputc('.', text.out);
  free(called);
  free(innermost);
  return text_close(&text);
}
