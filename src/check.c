#include "check.h"

#include "findings/report.h"
#include "platforms/passes.h"
#include "protocol/recording.h"
#include "search/stored.h"
#include "search/strategies/breadth_first.h"
#include "search/strategies/depth_first.h"
#include "summary.h"

struct check {
  struct check_setup setup;
  struct watch watch;
  struct store store;
  struct ranks ranks;
  const struct search *search; // while one runs
  double boot_seconds;
  bool has_run;
};

static void tell_progress(void *context) {
  const struct check *check = context;
  struct progress progress = {.steps_run = check->ranks.steps_run, .memory = check->watch.memory};
  progress.seconds = watch_seconds(&check->watch);
  if (check->search) {
    progress.states = graph_states(&check->search->expansion.graph);
    progress.depth = check->search->expansion.depth;
  }
  check->setup.on_progress(check->setup.context, progress);
}

static void tell_text(void *context, int rank, uint32_t record) {
  const struct check *check = context;
  check->setup.on_text(check->setup.context, rank, record_words(&check->store, record, 0).items[0],
                       record_bytes(&check->store, record, 1));
}

struct check *check_open(const struct check_setup *setup, char **error) {
  struct check *check = alloc_zeroed(1, sizeof *check);
  check->setup = *setup;
  check->watch = (struct watch){setup->time_limit, setup->memory_limit, setup->interrupted,
                                setup->on_progress ? tell_progress : NULL, .context = check};
  watch_start(&check->watch);
  store_init(&check->store);
  if (!ranks_init(&check->ranks, &check->store, &check->setup.launch, &check->watch, setup->workers, setup->streams)) {
    *error = alloc_format("%s", check->ranks.pool.failure);
    check_close(check);
    return NULL;
  }
  check->ranks.on_text = setup->on_text ? tell_text : NULL;
  check->ranks.context = check;
  check->boot_seconds = watch_seconds(&check->watch);
  return check;
}

void check_close(struct check *check) {
  ranks_free(&check->ranks);
  store_free(&check->store);
  watch_free(&check->watch);
  free(check);
}

static void refresh_places(void *ranks) {
  ranks_refresh_places(ranks);
}

static struct model *begin(struct check *check, const struct check_options *chosen, struct finding_policy policy,
                           struct findings *findings) {
  if (check->has_run) watch_start(&check->watch);
  check->has_run = true;
  findings_init(findings, policy, &check->store, check->ranks.places);
  findings->refresh_places = refresh_places;
  findings->context = &check->ranks;
  struct model_options options = chosen->model;
  options.reduces = chosen->search.reduction;
  options.rules = check->setup.launch.rules;
  options.self_check = chosen->search.self_check;
  return model_new(options, &check->store, &check->ranks, check->ranks.places);
}

// What the ranks print there is not the program's output.
static void try_platforms(struct check *check, const struct check_options *options, const struct search *search) {
  struct lab lab = {search->expansion.model, &check->ranks, &check->watch, search->expansion.findings};
  array_each(bound, &check->ranks.decoder.bounds.all) findings_take_bound(lab.findings, *bound);
  check->ranks.on_text = NULL;
  if (options->all_platforms)
    passes_run(&lab, search);
  else
    passes_skip(&lab);
  check->ranks.on_text = check->setup.on_text ? tell_text : NULL;
}

json_t *check_run(struct check *check, const struct check_options *options) {
  struct findings findings;
  struct model *model = begin(check, options, options->policy, &findings);
  struct search search;
  search_init(&search, options->search, model, &findings, &check->watch,
              options->breadth_first ? breadth_first_new() : depth_first_new(&check->ranks));
  check->search = &search;
  search_run(&search);
  struct first_search first = summary_note(&search, &check->ranks, check->boot_seconds);
  json_t *files = options->files_folder < 0 ? NULL : model_write_files(model, options->files_folder);
  try_platforms(check, options, &search);
  check->search = NULL;
  if (options->dot) graph_print(&search.expansion.graph, options->dot);
  json_t *report = summary_report(&search, &check->ranks, &options->model, options->samples, first);
  if (files) json_object_set_new(report, "written_files", files);
  search_free(&search);
  model_free(model);
  findings_free(&findings);
  return report;
}

struct recorder {
  const struct ranks *ranks;
  int rank;
  FILE *out;
  reply_pieces pieces;
};

static void record_reply(void *context, int rank, uint32_t call, uint32_t reply) {
  struct recorder *recorder = context;
  const struct store *store = recorder->ranks->store;
  if (rank != recorder->rank) return;
  reply_expand(store, intern_words(&recorder->ranks->replies, reply), &recorder->pieces);
  struct recorded_reply head = {.kind = record_kind(store, call)};
  struct bytes path = label("");
  if (head.kind == RECORD_FILE) {
    head.request = *(const struct file_request *)record_head(store, call);
    path = record_bytes(store, call, 1);
  }
  head.path_size = (uint32_t)path.size;
  array_each(piece, &recorder->pieces) head.size += piece->iov_len;
  fwrite(&head, sizeof head, 1, recorder->out);
  if (path.size) fwrite(path.bytes, 1, path.size, recorder->out);
  array_each(piece, &recorder->pieces) fwrite(piece->iov_base, 1, piece->iov_len, recorder->out);
}

// The clock only rises along a schedule, so a leap that doesn't is from a step that was run again.
static void record_leaps(struct decoder *decoder, int rank, FILE *out) {
  uint64_t count = 0, next = 0;
  array_each(leap, &decoder->leaps) {
    if (leap->rank != (uint64_t)rank || leap->from < next) continue;
    fwrite(leap, sizeof *leap, 1, out);
    next = leap->from + leap->length;
    count++;
  }
  fwrite(&count, sizeof count, 1, out);
  decoder->keeps_leaps = false;
}

static const char *replay_failure(const struct check *check, bool followed, FILE *out) {
  if (fflush(out) || ferror(out)) return "there is no room for its messages";
  if (check->watch.reason) return check->watch.reason;
  return followed ? NULL : "the program now takes another way; its input or its libraries may have changed";
}

json_t *check_replay(struct check *check, const struct check_options *options, const struct replay *replay, FILE *out) {
  struct findings findings;
  struct finding_policy policy = options->policy;
  policy.keep_going = true;
  struct model *model = begin(check, options, policy, &findings);
  struct recorder recorder = {&check->ranks, replay->rank, .out = out};
  fwrite(&check->setup.launch.rules, sizeof(struct rules), 1, out);
  struct follower follower = follower_new(model, &findings, &check->watch);
  cursor_observe(follower.cursor, (struct observer){.on_reply = record_reply, .context = &recorder});
  check->ranks.decoder.keeps_leaps = true;
  bool followed = stored_follow(model, &follower, replay->schedule);
  cursor_observe(follower.cursor, (struct observer){0});
  record_leaps(&check->ranks.decoder, replay->rank, out);
  if (followed && !strcmp(replay->key, finding_type(FINDING_LIVELOCK)->key) && follower.choices.transitions.count)
    cursor_raise_livelock(follower.cursor);
  if (followed)
    passes_repeat(&(struct lab){model, &check->ranks, &check->watch, &findings}, replay->schedule, replay->key);
  json_t *outcome = report_of_replay(&findings, replay_failure(check, followed, out));
  follower_free(&follower);
  free(recorder.pieces.items);
  model_free(model);
  findings_free(&findings);
  return outcome;
}
