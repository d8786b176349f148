// What a synchronisation call completes as it returns: accesses, epochs, and the order that it passes on.
#ifndef AISLINN_MODEL_WINDOWS_COMPLETION_H
#define AISLINN_MODEL_WINDOWS_COMPLETION_H

#include "model/windows/synchronisation.h"

void completion_of(struct cursor *cursor, struct synchronisation call);

#endif
