#include "settings.h"

enum { MOST_RANKS = 1024, MOST_SAMPLES = 1000000 };

static bool refuse(json_error_t *error, const char *name) {
  snprintf(error->text, sizeof error->text, "bad value of '%s'", name);
  return false;
}

static bool read_protocol(json_t *protocol, struct model_options *model) {
  const char *name = json_string_value(protocol);
  if (!protocol || (name && !strcmp(name, "full"))) return true;
  if (!name) return !json_unpack(protocol, "[II!]", &model->buffered_below, &model->synchronous_from);
  bool eager = !strcmp(name, "eager");
  model->buffered_below = model->synchronous_from = eager ? UINT64_MAX : 0;
  model->leeway = eager ? READY : BLOCKED;
  return eager || !strcmp(name, "rendezvous");
}

static bool read_stream(struct settings *settings, uint32_t stream) {
  const char *mode = json_string_value(json_object_get(settings->source, stream_name(stream)));
  if (!mode || !strcmp(mode, "capture")) return true;
  if (!strcmp(mode, "print"))
    settings->prints[stream] = true;
  else if (!strcmp(mode, "drop"))
    settings->setup.streams[stream] = STREAM_DROPPED;
  else if (!strcmp(mode, "stdout"))
    settings->setup.streams[stream] = settings->setup.streams[STREAM_OUT];
  else
    return false;
  return true;
}

static bool read_setup(struct settings *settings, json_error_t *error) {
  struct check_setup *setup = &settings->setup;
  int profile = 0, self_check = 0;
  if (json_unpack_ex(settings->source, error, 0, "{s?i s?F s?I s?I s?i s?b s?b}", "workers", &setup->workers,
                     "time_limit", &setup->time_limit, "memory_limit", &setup->memory_limit, "heap_size",
                     &setup->launch.heap_size, "redzone_size", &setup->launch.redzone_size, "profile", &profile,
                     "self_check", &self_check))
    return false;
  setup->launch.profile = profile;
  setup->launch.self_check = self_check;
  for (uint32_t stream = STREAM_OUT; stream < STREAMS; stream++)
    if (!read_stream(settings, stream)) return refuse(error, stream_name(stream));
  return setup->workers >= 1 || refuse(error, "workers");
}

static bool read_options(struct settings *settings, json_error_t *error) {
  struct check_options *options = &settings->options;
  const char *search = "dfs";
  int reduction = 1;
  json_t *protocol = NULL;
  if (json_unpack_ex(settings->source, error, 0, "{si s?o s?i s?s s?b s?I s?I s?I}", "ranks", &options->model.size,
                     "protocol", &protocol, "max_polls", &options->model.max_polls, "search", &search, "reduction",
                     &reduction, "max_states", &options->search.max_states, "stdout_samples",
                     &options->samples[STREAM_OUT], "stderr_samples", &options->samples[STREAM_ERROR]))
    return false;
  options->search.breadth_first = !strcmp(search, "bfs");
  options->search.reduction = reduction;
  options->search.self_check = settings->setup.launch.self_check;
  for (uint32_t stream = STREAM_OUT; stream < STREAMS; stream++)
    if (options->samples[stream] > MOST_SAMPLES) options->samples[stream] = MOST_SAMPLES;
  if (options->model.size < 1 || options->model.size > MOST_RANKS) return refuse(error, "ranks");
  return read_protocol(protocol, &options->model) || refuse(error, "protocol");
}

static bool read_policy(struct settings *settings, json_error_t *error) {
  int strict = 0, keep_going = 0;
  json_t *patterns = NULL;
  if (json_unpack_ex(settings->source, error, 0, "{s?b s?b s?o}", "strict", &strict, "keep_going", &keep_going,
                     "ignore", &patterns))
    return false;
  for (size_t i = 0; i < json_array_size(patterns); i++) {
    if (!json_is_string(json_array_get(patterns, i))) return refuse(error, "ignore");
    array_push(&settings->ignore, json_string_value(json_array_get(patterns, i)));
  }
  settings->options.policy =
      (struct finding_policy){strict, keep_going, settings->ignore.items, settings->ignore.count};
  return true;
}

bool settings_read(struct settings *settings, const char *text, json_error_t *error) {
  *settings = (struct settings){
      check_default_setup(), check_default_options(), -1, -1, -1, .source = json_loads(text, 0, error)};
  return settings->source &&
         !json_unpack_ex(settings->source, error, 0, "{s?i si s?i s?{so si si}}", "events_fd", &settings->events_fd,
                         "report_fd", &settings->report_fd, "dot_fd", &settings->dot_fd, "replay", "schedule",
                         &settings->schedule, "rank", &settings->replay_rank, "fd", &settings->replay_fd) &&
         read_setup(settings, error) && read_options(settings, error) && read_policy(settings, error);
}

void settings_free(struct settings *settings) {
  json_decref(settings->source);
  free(settings->ignore.items);
}
