#include "settings.h"

#include "findings/ignore.h"
#include "findings/rules_json.h"
#include "protocol/threads.h"

enum { FEW_STATES = 1024 };  // a search with no more needs no twins
enum { MANY_STATES = 8192 }; // nor one with fewer than these other explorers
enum { MOST_RANKS = 1024, MOST_SAMPLES = 1000000 };

// Each setting is taken out of `left` as it is read, so what stays there is unknown. The first complaint is kept.
struct reader {
  json_t *left;
  json_error_t *error;
  bool failed;
};

static void complain(struct reader *reader, const char *problem, const char *name) {
  if (!reader->failed) snprintf(reader->error->text, sizeof reader->error->text, "the setting '%s' %s", name, problem);
  reader->failed = true;
}

static void expect(struct reader *reader, bool fits, const char *name) {
  if (!fits) complain(reader, "has a bad value", name);
}

static bool has(const struct reader *reader, const char *name) {
  return json_object_get(reader->left, name);
}

// The value lives on in the settings' source.
static json_t *take(struct reader *reader, const char *name) {
  json_t *value = json_object_get(reader->left, name);
  if (json_object_del(reader->left, name)) complain(reader, "is missing", name);
  return value;
}

static json_int_t take_integer(struct reader *reader, const char *name, json_int_t least, json_int_t greatest) {
  json_t *value = take(reader, name);
  json_int_t number = json_integer_value(value);
  expect(reader, json_is_integer(value) && number >= least && number <= greatest, name);
  return number;
}

static uint64_t take_limit(struct reader *reader, const char *name) {
  return has(reader, name) ? (uint64_t)take_integer(reader, name, 1, INT64_MAX) : 0;
}

static int take_descriptor(struct reader *reader, const char *name) {
  return has(reader, name) ? (int)take_integer(reader, name, 0, INT32_MAX) : -1;
}

static bool take_flag(struct reader *reader, const char *name) {
  json_t *value = take(reader, name);
  expect(reader, json_is_boolean(value), name);
  return json_is_true(value);
}

// The position of the value among the words, which end with NULL.
static int take_word(struct reader *reader, const char *name, const char *const *words) {
  const char *word = json_string_value(take(reader, name));
  for (int i = 0; word && words[i]; i++)
    if (!strcmp(word, words[i])) return i;
  expect(reader, false, name);
  return 0;
}

static void read_protocol(struct reader *reader, struct model_options *model) {
  enum { FULL, EAGER, RENDEZVOUS };
  model->leeway = REFUSABLE;
  if (json_is_array(json_object_get(reader->left, "protocol"))) {
    bool fits = !json_unpack(take(reader, "protocol"), "[II!]", &model->buffered_below, &model->synchronous_from);
    expect(reader, fits && model->buffered_below <= model->synchronous_from, "protocol");
    return;
  }
  int protocol = take_word(reader, "protocol",
                           (const char *[]){[FULL] = "full", [EAGER] = "eager", [RENDEZVOUS] = "rendezvous", NULL});
  model->buffered_below = protocol == EAGER ? UINT64_MAX : 0;
  model->synchronous_from = protocol == RENDEZVOUS ? 0 : UINT64_MAX;
  if (protocol != FULL) model->leeway = protocol == EAGER ? READY : BLOCKED;
}

static void read_stream(struct reader *reader, struct settings *settings, uint32_t stream, const char *samples) {
  enum { CAPTURE, PRINT, DROP, MERGE };
  const char *modes[] = {[CAPTURE] = "capture", [PRINT] = "print", [DROP] = "drop", [MERGE] = "stdout", NULL};
  if (stream == STREAM_OUT) modes[MERGE] = NULL;
  int mode = take_word(reader, stream_name(stream), modes);
  uint32_t *streams = settings->setup.streams;
  streams[stream] = mode == DROP ? STREAM_DROPPED : mode == MERGE ? streams[STREAM_OUT] : stream;
  settings->prints[stream] = mode == PRINT;
  json_int_t count = take_integer(reader, samples, -1, INT32_MAX); // -1 is all
  settings->options.samples[stream] = count < 0 || count > MOST_SAMPLES ? MOST_SAMPLES : (size_t)count;
}

static void read_setup(struct reader *reader, struct check_setup *setup) {
  setup->workers = (int)take_integer(reader, "workers", 1, INT32_MAX);
  if (has(reader, "time_limit")) {
    setup->time_limit = json_number_value(take(reader, "time_limit"));
    expect(reader, setup->time_limit > 0, "time_limit");
  }
  setup->memory_limit = take_limit(reader, "memory_limit");
  setup->cluster_fd = take_descriptor(reader, "cluster_fd");
  setup->explorers = setup->cluster_fd < 0 ? 0 : (uint32_t)take_integer(reader, "explorers", 2, INT32_MAX);
  setup->journal_fd = take_descriptor(reader, "journal_fd");
  setup->advances_known = setup->journal_fd < 0 ? 0 : (uint64_t)take_integer(reader, "advances_known", 0, INT64_MAX);
  setup->launch.heap_size = take_limit(reader, "heap_size");
  setup->launch.redzone_size = (uint32_t)take_integer(reader, "redzone_size", 0, INT32_MAX);
  setup->launch.is_python = has(reader, "python") && take_flag(reader, "python");
  setup->launch.profile = take_flag(reader, "profile");
  setup->launch.self_check = take_flag(reader, "self_check");
}

static void read_options(struct reader *reader, struct check_options *options) {
  options->model.size = (int)take_integer(reader, "ranks", 1, MOST_RANKS);
  options->model.max_polls = (uint32_t)take_integer(reader, "max_polls", 0, INT32_MAX);
  read_protocol(reader, &options->model);
  options->search.order = take_word(
      reader, "search", (const char *[]){[ORDER_DEPTH] = "dfs", [ORDER_BREADTH] = "bfs", [ORDER_HUNT] = "hunt", NULL});
  options->search.seed = has(reader, "seed") ? (uint64_t)take_integer(reader, "seed", 0, INT64_MAX) : 0;
  options->all_platforms = take_word(reader, "platforms", (const char *[]){"first", "all", NULL});
  options->search.reduction = take_flag(reader, "reduction");
  options->search.twins_from = options->search.reduction ? FEW_STATES : 0;
  options->search.scatters = has(reader, "scatters") && take_flag(reader, "scatters");
  options->search.large_from = options->search.scatters ? 1 : MANY_STATES;
  options->search.max_states = take_limit(reader, "max_states");
}

static void read_policy(struct reader *reader, struct settings *settings) {
  json_t *patterns = take(reader, "ignore");
  expect(reader, json_is_array(patterns), "ignore");
  for (size_t i = 0; i < json_array_size(patterns); i++) {
    expect(reader, json_is_string(json_array_get(patterns, i)), "ignore");
    array_push(&settings->ignore, json_string_value(json_array_get(patterns, i)));
  }
  struct finding_policy *policy = &settings->options.policy;
  *policy = (struct finding_policy){.ignore = settings->ignore.items, .ignore_count = settings->ignore.count};
  policy->memory_limit = settings->setup.memory_limit;
  policy->strict = take_flag(reader, "strict");
  policy->keep_going = take_flag(reader, "keep_going");
}

// A check is made under the latest rules, and a replay under those of its report.
static void read_replay(struct reader *reader, struct settings *settings) {
  struct rules *rules = &settings->setup.launch.rules;
  *rules = rules_of_edition(LATEST_EDITION);
  if (has(reader, "threads")) rules->threads = (uint64_t)take_integer(reader, "threads", 1, MOST_THREADS);
  rules->nodes = take_limit(reader, "nodes");
  expect(reader, rules->nodes <= (uint64_t)settings->options.model.size, "nodes");
  rules->keeps_contents = !reader->failed && ignore_may_apply(&settings->options.policy, FINDING_BUFFER_IN_USE);
  if (!has(reader, "replay")) return;
  settings->setup.launch.tells_handovers = true;
  json_t *stored = NULL;
  struct replay *replay = &settings->replay;
  bool fits = !json_unpack(take(reader, "replay"), "{so so ss si si!}", "rules", &stored, "schedule", &replay->schedule,
                           "key", &replay->key, "rank", &replay->rank, "fd", &settings->replay_fd);
  expect(reader, fits, "replay");
  const char *misfit = rules_from_json(stored, rules);
  if (misfit) complain(reader, "is a rule that this Aislinn doesn't know, or not with that value", misfit);
}

bool settings_read(struct settings *settings, const char *text, json_error_t *error) {
  *settings = (struct settings){.events_fd = -1, .source = json_loads(text, 0, error)};
  if (!settings->source) return false;
  struct reader reader = {json_copy(settings->source), error, false};
  settings->events_fd = take_descriptor(&reader, "events_fd");
  settings->report_fd = take_descriptor(&reader, "report_fd");
  settings->dot_fd = take_descriptor(&reader, "dot_fd");
  settings->frontiers_fd = take_descriptor(&reader, "frontiers_fd");
  settings->open_work_fd = take_descriptor(&reader, "open_work_fd");
  settings->saves = settings->frontiers_fd >= 0 && take_flag(&reader, "saves");
  read_setup(&reader, &settings->setup);
  read_options(&reader, &settings->options);
  settings->options.files_folder = take_descriptor(&reader, "files_fd");
  settings->options.search.self_check = settings->setup.launch.self_check;
  read_stream(&reader, settings, STREAM_OUT, "stdout_samples");
  read_stream(&reader, settings, STREAM_ERROR, "stderr_samples");
  read_policy(&reader, settings);
  read_replay(&reader, settings);
  if (json_object_size(reader.left))
    complain(&reader, "is unknown", json_object_iter_key(json_object_iter(reader.left)));
  json_decref(reader.left);
  return !reader.failed;
}

void settings_free(struct settings *settings) {
  json_decref(settings->source);
  free(settings->ignore.items);
}
