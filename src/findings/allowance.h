// Keeps the report within the memory limit, however many findings there are and however long their schedules. Sizes
// here are what a thing costs at the peak, which is while it is JSON, in the explorer or in the renderers.
//
// Errors and warnings each have a pool for schedules and one for traces and output. A finding may take half of what is
// left in its pool, so the first ones are whole, and all together never take more than the pool and a little for each.
#ifndef AISLINN_FINDINGS_ALLOWANCE_H
#define AISLINN_FINDINGS_ALLOWANCE_H

#include "findings/findings.h"

// Shortens a finding that has just been explained. A schedule that doesn't fit becomes null.
void allowance_fit(struct findings *findings, struct finding *finding);

// How many findings the report can list.
size_t allowance_findings(const struct findings *findings);

#endif
