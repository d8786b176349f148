// Decides whether the guest may load from or store to a range, and explains why not.
#ifndef AISLINN_TOOL_ACCESS_H
#define AISLINN_TOOL_ACCESS_H

#include "base/base.h"
#include "protocol/guest.h"
#include "world/world.h"

// guest_check.
bool access_check(Addr start, size_t size, bool store, struct guest_verdict *verdict);

// How many bytes from the start are mapped, and in one live block if they are on a heap. Their shadow may still object.
size_t access_room(Addr start, size_t size, bool store);

// An access that translated code couldn't settle, or that the tool does for the guest. These end the rank with a
// finding if it is bad, and otherwise note the touch, mark the pages of a store, and return the start. LOAD and
// STORE (world.h) call them.
const void *access_load(Addr start, size_t size);
void *access_store(Addr start, size_t size);

// The same for the program's own code, which also has to keep off the static data of Aislinn's libraries.
void *access_store_by_program(Addr start, size_t size);

// Finds that data. To be called after rank_boot.
void access_boot(void);

// A load of the bytes up to and with the first that is `stop` or `other_stop`, and of at most `limit`. Returns the
// number before that byte.
size_t access_scan(Addr start, size_t limit, uint8_t stop, uint8_t other_stop);

// Ends the rank with the finding for a bad access. `size` is 0 if it is unknown.
_Noreturn void access_report(Addr start, size_t size, bool store);
_Noreturn void access_report_overflow(void);

// Such as "4 bytes after a block of 12 bytes". Valid until the next call.
const char *access_describe(Addr address);

#endif
