// Rewrites each block of the guest's code before Valgrind compiles it.
#ifndef AISLINN_TOOL_INSTRUMENT_H
#define AISLINN_TOOL_INSTRUMENT_H

#include "instrument/ir.h"

IRSB *instrument(VgCallbackClosure *closure, IRSB *original, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word, IRType host_word);

#endif
