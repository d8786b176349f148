// Whether what a rank does depends on never-written memory: one schedule is followed with the first platform's fill
// byte and with zero, and the two are compared.
#ifndef AISLINN_PLATFORMS_FILL_H
#define AISLINN_PLATFORMS_FILL_H

#include "platforms/lab.h"
#include "platforms/platform.h"

// Whether the ranks make other calls on this platform than on the first, or send data that looks never written. That is
// no proof, since any of its differences may be the cause; but after a pass on it, it costs few new steps.
bool fill_is_suspect(const struct lab *lab, struct platform platform, json_t *stored);

// Gives the check an error if a rank's calls or its end depend on the fill byte, and else a warning if its data does.
// The schedule has no error on the first platform.
void fill_examine(const struct lab *lab, json_t *stored);

// For a schedule with an error: if that depends on the fill byte, gives the check the first branch or call that does,
// and returns that finding. The rules have the first platform's fill byte.
struct finding *fill_blame(const struct lab *lab, struct rules rules, json_t *stored);

#endif
