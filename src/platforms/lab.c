#include "platforms/lab.h"

#include "search/explaining.h"
#include "search/stored.h"

void lab_add_sentence(struct finding *finding, char *sentence) {
  char *message = finding->message;
  bool has_stop = *message && message[strlen(message) - 1] == '.';
  finding->message = alloc_format("%s%s %s", message, has_stop ? "" : ".", sentence);
  free(message);
  free(sentence);
}

// Warnings are not taken from other platforms, so --strict doesn't apply there.
void run_open(struct run *run, const struct lab *lab, struct rules rules) {
  struct finding_policy policy = lab->findings->policy;
  policy.strict = false;
  findings_init_beside(&run->findings, policy, lab->findings);
  run->model = model_new_beside(lab->first, rules, lab->ranks);
  run->follower = follower_new(run->model, &run->findings, lab->watch);
}

void run_close(struct run *run) {
  follower_free(&run->follower);
  model_free(run->model);
  findings_free(&run->findings);
}

bool run_follow(struct run *run, json_t *stored, struct observer observer) {
  cursor_observe(run->follower.cursor, observer);
  return stored_follow(run->model, &run->follower, stored);
}

uint32_t run_find_error(const struct run *run, const struct finding *like) {
  for (uint32_t i = 0; i < run->findings.all.count; i++) {
    const struct finding *finding = run->findings.all.items[i];
    if (finding->is_error && !finding->ignored && (!like || finding_is_like(finding, like))) return i;
  }
  return NO_FINDING;
}

struct finding *run_hand_over(struct run *run, const struct lab *lab, uint32_t index) {
  for (uint32_t i = 0; i < run->findings.all.count; i++) run->findings.all.items[i]->ignored |= i != index;
  explaining_findings(run->model, &run->findings, lab->watch, &run->follower.done, index);
  return findings_adopt(lab->findings, &run->findings, index);
}
