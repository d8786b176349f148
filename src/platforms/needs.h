// Which of a platform's differences an error needs, and whether it is then an error at all.
#ifndef AISLINN_PLATFORMS_NEEDS_H
#define AISLINN_PLATFORMS_NEEDS_H

#include "platforms/lab.h"
#include "platforms/platform.h"

// For an error that a pass on the platform has found and explained. Gives it to the check, with the platform that it
// needs; or returns false, if it is a watchdog: a rank that gave up only because time ran out.
bool needs_settle(const struct lab *lab, struct platform platform, struct run *pass, uint32_t index);

#endif
