// --ignore: a pattern is a key, the beginning of keys up to a slash, a class, a function on the stack of the finding's
// first location, or that location's file, as the end of its path or as a glob.
#ifndef AISLINN_FINDINGS_IGNORE_H
#define AISLINN_FINDINGS_IGNORE_H

#include "findings/frames.h"
#include "findings/kinds.h"
#include "findings/policy.h"

// The frames are those of the finding's first location.
bool ignore_applies(const struct finding_policy *policy, enum finding_kind kind, const place_list *frames);

// Whether some finding of this kind could be ignored, by its kind or by its place.
bool ignore_may_apply(const struct finding_policy *policy, enum finding_kind kind);

#endif
