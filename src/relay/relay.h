// Passes packets between one explorer and the other relays, from the start of a check to its end.
#ifndef AISLINN_RELAY_RELAY_H
#define AISLINN_RELAY_RELAY_H

#include <stdbool.h>

#include "relay/child.h"

// Returns when the lead's child and this one have ended, and nothing is under way. Says whether this relay has met an
// interrupt. `signals` is from origin_open_signals.
bool relay_run(struct child *child, int explorer, int explorers, int signals);

#endif
