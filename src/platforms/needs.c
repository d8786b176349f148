#include "platforms/needs.h"

#include "platforms/fill.h"

static uint32_t follow_to(struct run *run, const struct lab *lab, struct platform platform,
                          const struct finding *error) {
  run_open(run, lab, platform_rules(platform, lab_first_rules(lab)));
  if (run_follow(run, error->schedule, (struct observer){0}) && error->kind == FINDING_LIVELOCK)
    cursor_raise_livelock(run->follower.cursor);
  return lab->watch->reason ? NO_FINDING : run_find_error(run, error);
}

// Leaves out each difference without which the same schedule leads to the same error. Following a livelock's schedule
// doesn't prove that it is one, so that keeps all.
static struct platform least_platform(const struct lab *lab, struct platform platform, const struct finding *error) {
  for (enum difference difference = 0; difference < DIFFERENCES && error->kind != FINDING_LIVELOCK; difference++) {
    if (!platform_has(platform, difference)) continue;
    struct run run;
    if (follow_to(&run, lab, platform_without(platform, difference), error) != NO_FINDING)
      platform = platform_without(platform, difference);
    run_close(&run);
  }
  return platform;
}

static bool gives_up(const struct finding *error) {
  return !strcmp(finding_type(error->kind)->class, "crash") || error->kind == FINDING_FINALIZE_MISSING;
}

static void say_platform(const struct lab *lab, struct finding *finding, struct platform platform) {
  if (!finding || !platform.contrary) return;
  char *text = platform_text(platform);
  lab_add_sentence(finding, alloc_format("This needs a platform on which %s.", text));
  finding->platform = platform_json(platform, lab_first_rules(lab));
  free(text);
}

// The trace and the output are those on the platform that the finding names, and that a replay takes.
static void hand_over(const struct lab *lab, struct platform platform, const struct finding *error) {
  struct run run;
  uint32_t index = follow_to(&run, lab, platform, error);
  if (index != NO_FINDING) say_platform(lab, run_hand_over(&run, lab, index), platform);
  run_close(&run);
}

bool needs_settle(const struct lab *lab, struct platform platform, struct run *pass, uint32_t index) {
  const struct finding *error = pass->findings.all.items[index];
  struct platform least = least_platform(lab, platform, error), filled = platform_without(least, DIFFERENCE_FILL);
  if (gives_up(error) && platform_hurries(least)) return false;
  if (platform_has(least, DIFFERENCE_FILL)) {
    struct finding *branch = fill_blame(lab, platform_rules(filled, lab_first_rules(lab)), error->schedule);
    say_platform(lab, branch, filled);
    if (branch) return true;
  }
  size_t known = lab->findings->all.count;
  if (least.contrary != platform.contrary) hand_over(lab, least, error);
  if (lab->findings->all.count == known)
    say_platform(lab, findings_adopt(lab->findings, &pass->findings, index), platform);
  return true;
}
