// Takes deviations out of a schedule for as long as it leads to the same finding, and gives that to the check.
#ifndef AISLINN_TACTICS_SHRINKING_H
#define AISLINN_TACTICS_SHRINKING_H

#include "platforms/walk.h"

// For a finding that the walk has just come to. Returns it as the check has it, or NULL if that has one like it.
struct finding *shrinking_report(const struct lab *lab, const struct walk *walk, const struct finding *finding);

#endif
