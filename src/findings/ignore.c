#include "findings/ignore.h"

#include <fnmatch.h>

#include "findings/libraries.h"

static bool names_kind(const char *pattern, const struct finding_type *type) {
  size_t length = strlen(pattern);
  if (length && pattern[length - 1] == '/') length--;
  return !strcmp(pattern, type->class) ||
         (!strncmp(pattern, type->key, length) && (type->key[length] == '\0' || type->key[length] == '/'));
}

// A C++ function is also known by its name without the parameters.
static bool names_function(const char *pattern, const char *function) {
  size_t length = strlen(pattern);
  return function && !strncmp(pattern, function, length) && (function[length] == '\0' || function[length] == '(');
}

static bool names_file(const char *pattern, const char *file) {
  for (const char *tail = file; tail;) {
    if (!strcmp(pattern, tail) || !fnmatch(pattern, tail, 0)) return true;
    tail = strchr(tail, '/');
    if (tail) tail++;
  }
  return false;
}

static bool names_library(const char *pattern, const struct place *frame) {
  char *library = frame ? libraries_name(frame) : NULL;
  bool names = names_file(pattern, library);
  free(library);
  return names;
}

static bool names_place(const char *pattern, const place_list *frames) {
  array_each(frame, frames) {
    if (names_function(pattern, frame->function)) return true;
  }
  struct inside inside = libraries_inside(frames);
  if (names_library(pattern, inside.innermost) || names_library(pattern, inside.called)) return true;
  const struct place *own = frames_own(frames);
  return own && (names_file(pattern, own->file) || names_file(pattern, own->module));
}

bool ignore_applies(const struct finding_policy *policy, enum finding_kind kind, const place_list *frames) {
  for (size_t i = 0; i < policy->ignore_count; i++)
    if (names_kind(policy->ignore[i], finding_type(kind)) || names_place(policy->ignore[i], frames)) return true;
  return false;
}

bool ignore_may_apply(const struct finding_policy *policy, enum finding_kind kind) {
  for (size_t i = 0; i < policy->ignore_count; i++) {
    bool names_a_kind = false;
    for (enum finding_kind other = 0; other < FINDING_KINDS; other++)
      names_a_kind |= names_kind(policy->ignore[i], finding_type(other));
    if (!names_a_kind || names_kind(policy->ignore[i], finding_type(kind))) return true;
  }
  return false;
}
