// Searches many scripts in one Valgrind process:
//
//     batch PREFIX PERFORM
//
// A request on standard input is a line "SIZE TWINS ARENAS STOP SETTINGS", with the explorer's settings as JSON, and
// then that many bytes of an encoded script. TWINS and ARENAS are 1 if the search is to have these however small it is.
// Unless STOP is 0, it is saved at so many states, and another check with one worker less goes on from there: for
// every third STOP with only the open work, as another build would. The answer is a line with the report.
#include "settings.h"

enum { SEARCHES_PER_CHECK = 1200 }; // the step cache grows until its check is closed

static _Noreturn void fail(const char *cause) {
  fprintf(stderr, "batch: %s\n", cause);
  exit(EXIT_FAILURE);
}

// The setup is that of the first request.
static struct check *open_check(struct check_setup setup, char **argv) {
  setup.launch.prefix = argv[1];
  setup.launch.executable = argv[2];
  setup.launch.arguments = argv + 3;
  char *error;
  struct check *check = check_open(&setup, &error);
  if (!check) fail(error);
  return check;
}

struct pieces {
  struct bytes frontier, open_work;
};

static void keep_piece(void *context, const char *name, struct bytes piece) {
  struct pieces *pieces = context;
  if (!strcmp(name, "inputs")) return; // scripts have none
  struct bytes *kept = strstr(name, "frontier") ? &pieces->frontier : &pieces->open_work;
  free((void *)kept->bytes);
  *kept = (struct bytes){memcpy(alloc_zeroed(piece.size, 1), piece.bytes, piece.size), piece.size};
}

static json_t *stop_and_resume(struct check **checks, struct settings *settings, uint64_t stop, char **argv) {
  struct pieces pieces = {0};
  struct check_options options = settings->options;
  options.search.max_states = stop;
  options.frontiers = (struct frontiers){.on_saved = keep_piece, .context = &pieces};
  json_decref(check_run(checks[0], &options));
  settings->setup.workers--;
  if (!checks[1]) checks[1] = open_check(settings->setup, argv);
  struct frontiers *frontiers = &settings->options.frontiers;
  frontiers->stored = (struct word_list){pieces.frontier.bytes, stop % 3 ? pieces.frontier.size / sizeof(uint32_t) : 0};
  frontiers->open_work = pieces.open_work;
  json_t *report = check_run(checks[1], &settings->options);
  json_object_set_new(report, "resumed", json_boolean(frontiers->stored.count));
  json_object_set_new(report, "guided", json_boolean(!frontiers->stored.count && pieces.open_work.size));
  free((void *)pieces.frontier.bytes);
  free((void *)pieces.open_work.bytes);
  return report;
}

// Returns false at the end of the requests.
static bool answer(struct check **checks, char **argv) {
  char line[1000], script[1 << 16], *text;
  if (!fgets(line, sizeof line, stdin)) return false;
  size_t size = strtoul(line, &text, 10);
  bool has_twins = strtoul(text, &text, 10), has_arenas = strtoul(text, &text, 10);
  uint64_t stop = strtoul(text, &text, 10);
  if (size > sizeof script || fread(script, 1, size, stdin) != size) fail("the script is too long, or cut short");
  struct settings settings;
  json_error_t error;
  if (!settings_read(&settings, text, &error)) fail(error.text);
  settings.options.all_platforms = false; // the reference knows only the first
  settings.options.model.restates_rules =
      true; // the tool takes them from the first reply, if anything follows the rank's identity
  settings.options.model.input = (struct bytes){script, size};
  settings.setup.launch.rules.arenas = has_arenas;
  if (has_twins) settings.options.search.twins_from = 1;
  if (!*checks) *checks = open_check(settings.setup, argv);
  json_t *report = stop ? stop_and_resume(checks, &settings, stop, argv) : check_run(*checks, &settings.options);
  if (json_dumpf(report, stdout, JSON_COMPACT) || puts("") == EOF || fflush(stdout)) fail("nobody takes the report");
  json_decref(report);
  settings_free(&settings);
  return true;
}

int main(int argc, char **argv) {
  if (argc != 3) fail("expected an installation and a program");
  for (bool more = true; more;) {
    struct check *checks[2] = {0};
    for (int i = 0; more && i < SEARCHES_PER_CHECK; i++) more = answer(checks, argv);
    for (int i = 0; i < 2 && checks[i]; i++) check_close(checks[i]);
  }
  return EXIT_SUCCESS;
}
