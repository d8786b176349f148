#include "causes/causes.h"

#include "causes/decisive.h"
#include "causes/leeway.h"
#include "causes/near_miss.h"
#include "causes/parting.h"

static const double LEAST_SECONDS = 4, SHARE_OF_CHECK = 0.5, SECONDS_PAST_LIMIT = 1;

enum { MOST_ERRORS = 20 };

// Takes the other.
static void unless_found(struct cause *cause, struct cause other) {
  if (cause->kind)
    cause_free(&other);
  else
    *cause = other;
}

// The strongest evidence comes first. What only reads the scene is done before the detours, which may use up the time.
static struct cause weigh_evidence(const struct scene *scene) {
  bool breaks_routine;
  struct cause parting = parting_find(scene, &breaks_routine), near_miss = near_miss_find(scene);
  struct cause choice = {0}, cause = {0};
  if (!breaks_routine) cause = leeway_find(scene);
  if (!cause.kind) choice = decisive_find(scene);
  if (breaks_routine && choice.kind != CAUSE_STOLEN) {
    cause = parting;
    parting = (struct cause){0};
  }
  unless_found(&cause, choice);
  unless_found(&cause, near_miss);
  unless_found(&cause, parting);
  return cause;
}

static void forget_unless_traced(const struct trace *trace, uint32_t *event) {
  if (!trace_find(trace, *event)) *event = 0;
}

static void find_cause(const struct lab *lab, struct finding *finding) {
  struct scene scene;
  struct cause *cause = &finding->cause;
  if (scene_open(&scene, lab, finding)) *cause = weigh_evidence(&scene);
  scene_close(&scene);
  uint32_t *events[] = {&cause->event, &cause->call.event, &cause->instead.event, &cause->send.event,
                        &cause->receive.event};
  for (size_t i = 0; i < sizeof events / sizeof *events; i++) forget_unless_traced(&finding->trace, events[i]);
  array_each(sequel, &cause->sequels) sequel->call.event = sequel->send.event = 0;
}

static double deadline_of(const struct watch *watch) {
  double now = watch_spent(watch), deadline = now + LEAST_SECONDS + SHARE_OF_CHECK * now;
  double latest = (watch->time_limit > now ? watch->time_limit : now) + SECONDS_PAST_LIMIT;
  return watch->time_limit > 0 && latest < deadline ? latest : deadline;
}

// The check's own watch is borrowed, since only that can end a step which never does.
void causes_find(const struct lab *lab) {
  ARRAY(struct finding *) errors = {0};
  array_each(finding, &lab->findings->all) {
    if ((*finding)->is_error && !(*finding)->ignored && json_is_object((*finding)->schedule) &&
        errors.count < MOST_ERRORS)
      array_push(&errors, *finding);
  }
  struct watch *watch = lab->watch;
  double time_limit = watch->time_limit, deadline = deadline_of(watch);
  char *reason = watch->reason;
  for (size_t i = 0; i < errors.count; i++) {
    watch->time_limit = i + 1 < errors.count ? (watch_spent(watch) + deadline) / 2 : deadline;
    watch->reason = NULL;
    if (!watch_look(watch)) find_cause(lab, errors.items[i]);
    free(watch->reason);
  }
  watch->time_limit = time_limit;
  watch->reason = reason;
  free(errors.items);
}
