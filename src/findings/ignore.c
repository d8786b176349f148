#include "findings/ignore.h"

#include <fnmatch.h>

#include "findings/wording.h"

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

static bool names_place(const char *pattern, const place_list *frames) {
  array_each(frame, frames) {
    if (names_function(pattern, frame->function)) return true;
  }
  const struct place *own = wording_own_frame(frames);
  return own && (names_file(pattern, own->file) || names_file(pattern, own->module));
}

bool ignore_applies(const struct findings *findings, const struct finding *finding) {
  place_list frames = {0};
  if (findings->policy.ignore_count && finding->locations.count)
    frames = wording_frames(findings, finding->locations.items[0].stack);
  bool applies = false;
  for (size_t i = 0; i < findings->policy.ignore_count && !applies; i++)
    applies = names_kind(findings->policy.ignore[i], finding_type(finding->kind)) ||
              names_place(findings->policy.ignore[i], &frames);
  free(frames.items);
  return applies;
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
