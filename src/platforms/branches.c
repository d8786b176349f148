#include "platforms/branches.h"

#include <sys/mman.h>
#include <unistd.h>

static uint32_t find_branch(const struct run *run) {
  for (uint32_t i = 0; i < run->findings.all.count; i++)
    if (run->findings.all.items[i]->kind == FINDING_UNINITIALIZED && !run->findings.all.items[i]->ignored) return i;
  return NO_FINDING;
}

// The worker gets a watch of its own, so that the check goes on without the branch if the worker fails. It has what is
// left of the check's limits.
static struct finding *follow(const struct lab *lab, struct branch_log log, struct rules rules, json_t *stored) {
  const struct watch *shared = lab->watch;
  if (watch_look(lab->watch)) return NULL;
  struct watch watch = {.time_limit = shared->time_limit ? shared->time_limit - watch_spent(shared) : 0,
                        .memory_limit = shared->memory_limit,
                        .interrupted = shared->interrupted};
  watch_start(&watch);
  struct launch launch = *lab->ranks->pool.launch;
  launch.branches = log;
  struct ranks ranks;
  struct finding *finding = NULL;
  bool booted = ranks_init(&ranks, lab->ranks->store, &launch, &watch, 1, lab->ranks->decoder.streams);
  array_each(helper, &shared->helpers) array_push(&watch.helpers, *helper);
  if (booted) {
    struct lab own = {lab->first, &ranks, &watch, lab->findings};
    struct run run;
    run_open(&run, &own, rules);
    run_follow(&run, stored, (struct observer){0});
    uint32_t index = watch.reason ? NO_FINDING : find_branch(&run);
    if (index != NO_FINDING) finding = run_hand_over(&run, &own, index);
    run_close(&run);
  }
  ranks_free(&ranks);
  watch_free(&watch);
  return finding;
}

struct finding *branches_find(const struct lab *lab, struct rules shown, struct rules other, json_t *stored) {
  int file = memfd_create("branches", MFD_CLOEXEC);
  if (file < 0) return NULL;
  follow(lab, (struct branch_log){BRANCHES_KEEP, file}, other, stored);
  struct finding *finding = follow(lab, (struct branch_log){BRANCHES_COMPARE, file}, shown, stored);
  close(file);
  return finding;
}
