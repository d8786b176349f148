// A platform is the first one with the contrary of some differences. See docs/platforms.md.
#ifndef AISLINN_PLATFORMS_PLATFORM_H
#define AISLINN_PLATFORMS_PLATFORM_H

#include <jansson.h>

#include "findings/bounds.h"
#include "protocol/rules.h"

enum difference {
#define DIFFERENCE(id, name, bound, text) DIFFERENCE_##id,
#include "platforms/differences.def"
#undef DIFFERENCE
  DIFFERENCES
};

struct platform {
  uint32_t contrary;     // a bit for each difference
  uint32_t failed_polls; // in a row, with DIFFERENCE_POLLS or DIFFERENCE_TIMEOUTS
  uint64_t drift;        // with DIFFERENCE_SPEEDS
};

static inline bool platform_has(struct platform platform, enum difference difference) {
  return platform.contrary >> difference & 1;
}

static inline struct platform platform_without(struct platform platform, enum difference difference) {
  platform.contrary &= ~(1U << difference);
  return platform;
}

static inline struct platform platform_with_reductions(struct platform platform) {
  platform.contrary |= 1U << DIFFERENCE_PIECES | 1U << DIFFERENCE_REGROUP;
  return platform;
}

// Whether time can run out on it sooner than on the first.
static inline bool platform_hurries(struct platform platform) {
  return platform_has(platform, DIFFERENCE_TIMEOUTS) || platform_has(platform, DIFFERENCE_SPEEDS);
}

enum bound_kind difference_bound(enum difference difference);
const char *difference_name(enum difference difference);

// The contrary of each difference that these bounds show to be touched.
struct platform platform_touched(const struct bounds *bounds);

struct rules platform_rules(struct platform platform, struct rules first);
struct rules platform_zeroed(struct rules rules); // the same with DIFFERENCE_FILL

// Many programs reduce only at their end. So that its rules can be foreseen, a pass has those contraries in any case.
static inline struct rules platform_rules_of_pass(struct platform platform, struct rules first) {
  return platform_rules(platform_with_reductions(platform), first);
}

// What completes "a platform on which". The caller frees it.
char *platform_text(struct platform platform);

// The member `platform` of a finding.
json_t *platform_json(struct platform platform, struct rules first);

#endif
