#include "platforms/platform.h"

#include "findings/rules_json.h"
#include "support/invariant.h"

static const uint64_t SKEW = 1000000000000; // nanoseconds: far more than a message takes

static const struct {
  const char *name;
  enum bound_kind bound;
  const char *text;
} TABLE[] = {
#define DIFFERENCE(id, name, bound, text) {name, bound, text},
#include "platforms/differences.def"
#undef DIFFERENCE
};

enum bound_kind difference_bound(enum difference difference) {
  return TABLE[difference].bound;
}

const char *difference_name(enum difference difference) {
  return TABLE[difference].name;
}

struct platform platform_touched(const struct bounds *bounds) {
  struct platform platform = {0};
  for (enum difference difference = 0; difference < DIFFERENCES; difference++)
    if (bounds_have(bounds, difference_bound(difference))) platform.contrary |= 1U << difference;
  return platform;
}

static void turn(struct rules *rules, struct platform platform, enum difference difference) {
  switch (difference) {
  case DIFFERENCE_TIMEOUTS: rules->timed_polls = platform.failed_polls; return;
  case DIFFERENCE_POLLS: rules->failed_polls = platform.failed_polls; return;
  case DIFFERENCE_SPEEDS: rules->clock_drift = platform.drift; return;
  case DIFFERENCE_STARTS: rules->clock_skew = SKEW; return;
  case DIFFERENCE_REORDER: rules->reorder = 1; return;
  case DIFFERENCE_HINTS: rules->overtaking = 1; return;
  case DIFFERENCE_THREADS: rules->slow_threads = 1; return;
  case DIFFERENCE_PIECES: rules->pieces = 1; return;
  case DIFFERENCE_REGROUP: rules->regroup = 1; return;
  case DIFFERENCE_FILL: rules->fill = 0; return;
  case DIFFERENCES: break;
  }
  UNREACHABLE();
}

struct rules platform_rules(struct platform platform, struct rules first) {
  for (enum difference difference = 0; difference < DIFFERENCES; difference++)
    if (platform_has(platform, difference)) turn(&first, platform, difference);
  first.still_clock &= !first.clock_drift && !first.clock_skew && !first.timed_polls;
  return first;
}

struct rules platform_zeroed(struct rules rules) {
  turn(&rules, (struct platform){0}, DIFFERENCE_FILL);
  return rules;
}

char *platform_text(struct platform platform) {
  struct text text;
  text_open(&text);
  const char *joint = "";
  for (enum difference difference = 0; difference < DIFFERENCES; difference++) {
    if (!platform_has(platform, difference)) continue;
    fprintf(text.out, "%s%s", joint, TABLE[difference].text);
    joint = ", and ";
  }
  return text_close(&text);
}

json_t *platform_json(struct platform platform, struct rules first) {
  json_t *names = json_array();
  for (enum difference difference = 0; difference < DIFFERENCES; difference++)
    if (platform_has(platform, difference)) json_array_append_new(names, json_string(difference_name(difference)));
  struct rules rules = platform_rules(platform, first);
  return json_pack("{soso}", "differences", names, "rules", rules_to_json(&rules));
}
