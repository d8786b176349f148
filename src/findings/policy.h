// What the user wants done with findings.
#ifndef AISLINN_FINDINGS_POLICY_H
#define AISLINN_FINDINGS_POLICY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct finding_policy {
  bool strict, keep_going;
  const char *const *ignore;
  size_t ignore_count;
  uint64_t memory_limit; // of the check, or 0
};

#endif
