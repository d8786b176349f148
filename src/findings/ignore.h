// --ignore: a pattern is a key, the beginning of keys up to a slash, a class, a function on the stack of the finding's
// first location, or that location's file, as the end of its path or as a glob.
#ifndef AISLINN_FINDINGS_IGNORE_H
#define AISLINN_FINDINGS_IGNORE_H

#include "findings/findings.h"

bool ignore_applies(const struct findings *findings, const struct finding *finding);

// Whether some finding of this kind could be ignored, by its kind or by its place.
bool ignore_may_apply(const struct finding_policy *policy, enum finding_kind kind);

#endif
