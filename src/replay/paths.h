// System calls on paths get the answers of the check. One that the check didn't see may read the disk, and only
// seems to change it.
#ifndef AISLINN_REPLAY_PATHS_H
#define AISLINN_REPLAY_PATHS_H

#include "replay/linux.h"

extern const struct trap paths_traps[];

#endif
