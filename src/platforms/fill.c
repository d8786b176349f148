#include "platforms/fill.h"

#include <inttypes.h>

#include "findings/allowance.h"
#include "findings/wording.h"
#include "platforms/branches.h"
#include "platforms/transcript.h"

static void add_effect(void *transcript, int rank, uint32_t record, uint32_t event) {
  (void)event;
  transcript_add(transcript, rank, record);
}

static void compare_effect(void *transcript, int rank, uint32_t record, uint32_t event) {
  (void)event;
  transcript_compare(transcript, rank, record);
}

// It goes on after an error, to see how the rank ends.
static bool follow(const struct lab *lab, struct rules rules, json_t *stored, struct observer observer) {
  struct run run;
  run_open(&run, lab, rules);
  run.findings.policy.keep_going = true;
  bool followed = run_follow(&run, stored, observer);
  run_close(&run);
  return followed;
}

struct comparison {
  bool followed; // under the second rules
  bool call_fails;
  struct entry_in_transcript call, data;
  struct payload_difference payload;
};

// A step that the watch has cut short differs from any other, so then nothing is known.
static struct comparison compare(const struct lab *lab, struct rules first, struct rules second, json_t *stored) {
  struct transcript transcript = {.findings = lab->findings};
  follow(lab, first, stored, (struct observer){.on_effect = add_effect, .context = &transcript});
  bool followed = follow(lab, second, stored, (struct observer){.on_effect = compare_effect, .context = &transcript});
  struct comparison comparison = {followed, transcript.call_fails, transcript.call, transcript.data,
                                  transcript.payload};
  transcript_free(&transcript);
  return lab->watch->reason ? (struct comparison){.followed = true} : comparison;
}

// Never-written data spreads to all who compute with it, so only its first appearance is worth a warning.
static bool has_warned(const struct lab *lab) {
  array_each(finding, &lab->findings->all) {
    if ((*finding)->kind == FINDING_NEVER_WRITTEN) return true;
  }
  return false;
}

bool fill_is_suspect(const struct lab *lab, struct platform platform, json_t *stored) {
  struct rules first = lab_first_rules(lab);
  struct comparison comparison = compare(lab, first, platform_rules_of_pass(platform, first), stored);
  bool sends = platform_without(platform, DIFFERENCE_FILL).contrary ? comparison.payload.wild : comparison.data.record;
  return !comparison.followed || comparison.call.record || (sends && !has_warned(lab));
}

struct accusation {
  enum finding_kind kind;
  struct entry_in_transcript at;
  struct findings *findings;
  uint32_t index;
};

static void accuse(void *context, int rank, uint32_t record, uint32_t event) {
  struct accusation *accusation = context;
  struct findings *findings = accusation->findings;
  if (rank != accusation->at.rank || record != accusation->at.record || findings->stop) return;
  findings_draft(findings, accusation->kind, false);
  findings_locate(findings, (struct location){rank, record_stack(findings->store, record), event, .label = label("")});
  if (findings_admit(findings)) accusation->index = findings->latest;
  findings->stop = true;
}

// No rank raises this finding, so it is raised here, at the record. It keeps the whole schedule, since a replay has to
// make the comparison again. Takes the message.
static struct finding *raise_at(const struct lab *lab, struct rules rules, json_t *stored, enum finding_kind kind,
                                struct entry_in_transcript at, char *message) {
  struct run run;
  struct trace trace = {.brief = !finding_type(kind)->is_error};
  run_open(&run, lab, rules);
  struct accusation accusation = {kind, at, &run.findings, NO_FINDING};
  run_follow(&run, stored, (struct observer){&trace, .on_effect = accuse, .context = &accusation});
  struct finding *finding =
      accusation.index == NO_FINDING ? NULL : findings_adopt(lab->findings, &run.findings, accusation.index);
  run_close(&run);
  if (!finding) {
    trace_free(&trace);
    free(message);
    return NULL;
  }
  finding->message = message;
  finding->trace = trace;
  finding->schedule = json_incref(stored);
  allowance_fit(lab->findings, finding);
  return finding;
}

static const char *function_at(const struct lab *lab, struct entry_in_transcript at, const char *otherwise) {
  return wording_function(lab->findings->store, record_site(lab->findings->store, at.record), otherwise);
}

static struct finding *raise_call(const struct lab *lab, struct rules rules, json_t *stored,
                                  struct entry_in_transcript call) {
  return raise_at(
      lab, rules, stored, FINDING_UNINITIALIZED, call,
      alloc_format(
          "Rank %d's %s depends on memory that was never written: the rank does something else if that memory is zero.",
          call.rank, function_at(lab, call, "end")));
}

void fill_examine(const struct lab *lab, json_t *stored) {
  struct rules first = lab_first_rules(lab), zeroed = platform_zeroed(first);
  struct comparison found = compare(lab, first, zeroed, stored);
  if (found.call.record) {
    if (!branches_find(lab, first, zeroed, stored)) raise_call(lab, first, stored, found.call);
  } else if (found.data.record && !has_warned(lab)) {
    raise_at(lab, first, stored, FINDING_NEVER_WRITTEN, found.data,
             alloc_format("%s: element %" PRIu64 " of the data is computed from memory that was never written.",
                          function_at(lab, found.data, "A call"), found.payload.element));
  }
}

// If the first thing to differ is the rank's own error, such as an access through a never-written pointer, then that
// says more than the next call would.
struct finding *fill_blame(const struct lab *lab, struct rules rules, json_t *stored) {
  struct comparison found = compare(lab, rules, platform_zeroed(rules), stored);
  if (!found.call.record) return NULL;
  struct finding *branch = branches_find(lab, rules, platform_zeroed(rules), stored);
  return branch || found.call_fails ? branch : raise_call(lab, rules, stored, found.call);
}
