#include "causes/scene.h"

#include "findings/rules_json.h"

static struct rules rules_of(const struct lab *lab, const struct finding *finding) {
  struct rules rules = lab_first_rules(lab);
  const char *unknown = finding->platform ? rules_from_json(json_object_get(finding->platform, "rules"), &rules) : NULL;
  assert(!unknown);
  return rules;
}

// The ranks of a livelock may be anywhere in its cycle. Equal events show that the two traces number theirs alike.
static bool has_recurred(const struct scene *scene) {
  const struct finding *finding = scene->finding;
  if (finding->kind == FINDING_LIVELOCK) return true;
  uint32_t index = run_find_error(&scene->run, finding);
  return index != NO_FINDING && finding->locations.count &&
         scene->run.findings.all.items[index]->locations.items[0].event == finding->locations.items[0].event;
}

static void add_debt(struct scene *scene, uint32_t event, uint32_t record) {
  const struct entry *call = chronicle_find(&scene->chronicle, event);
  if (call && record) array_push(&scene->debts, {call, record, envelope_of(scene->store, record)});
}

static void add_misfit(struct scene *scene, const struct location *location, enum role role) {
  const struct entry *call = chronicle_find(&scene->chronicle, location->event);
  if (call) add_debt(scene, call->event, call->records[role]);
}

// Elsewhere, such as at a crash, operations are open because the schedule was cut there.
static bool is_at_rest(const struct finding *finding) {
  return finding->stuck.count || finding->kind == FINDING_PENDING_MESSAGE || finding->kind == FINDING_PENDING_RECEIVE ||
         finding->kind == FINDING_COLLECTIVE_MISSING;
}

static void list_debts(struct scene *scene) {
  const struct finding *finding = scene->finding;
  if (finding->sides.count) {
    array_each(location, &finding->locations) add_misfit(scene, location, ROLE_JOIN);
  } else if (finding->kind == FINDING_TRUNCATED || finding->kind == FINDING_TYPE_MISMATCH) {
    array_each(end, &finding->locations)
        add_misfit(scene, end, end == finding->locations.items ? ROLE_RECEIVE : ROLE_SEND);
  } else if (is_at_rest(finding)) {
    loose_ends ends = {0};
    loose_ends_list(scene->run.follower.cursor, &ends);
    array_each(end, &ends) add_debt(scene, end->event, end->record);
    free(ends.items);
  }
}

bool scene_open(struct scene *scene, const struct lab *lab, const struct finding *finding) {
  *scene = (struct scene){lab, lab->findings->store, finding, .size = (int)model_width(lab->first) - 1};
  run_open(&scene->run, lab, rules_of(lab, finding));
  scene->run.findings.policy.keep_going = true;
  struct observer observer = chronicle_begin(&scene->chronicle, &scene->run.findings);
  if (!run_follow(&scene->run, finding->schedule, observer) || !has_recurred(scene)) return false;
  list_debts(scene);
  return true;
}

void scene_close(struct scene *scene) {
  free(scene->debts.items);
  chronicle_free(&scene->chronicle);
  run_close(&scene->run);
}

bool scene_is_open(const struct scene *scene, const struct entry *call) {
  array_each(debt, &scene->debts) {
    if (debt->call == call) return true;
  }
  return false;
}

bool scene_has_one_error(const struct scene *scene) {
  size_t errors = scene->finding->kind == FINDING_LIVELOCK;
  array_each(finding, &scene->run.findings.all) errors += (*finding)->is_error && !(*finding)->ignored;
  return errors == 1;
}
