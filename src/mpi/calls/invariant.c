// What a failed assertion of the library does.
#include "support/invariant.h"
#include "protocol/guest.h"

// Assertions come here, and not to the C library, where they would count as the program's.
// NOLINTNEXTLINE(*-reserved-identifier)
void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  (void)function;
  guest_fail(condition, file, (int)line);
}
