// Searches many scripts in one Valgrind process:
//
//     batch PREFIX PERFORM
//
// A request on standard input is a line "SIZE TWINS ARENAS SETTINGS", with the explorer's settings as JSON, and then
// that many bytes of an encoded script. The two between are 1 if the search is to have these however small it is. The
// answer is a line with the report.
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

// Returns false at the end of the requests.
static bool answer(struct check **check, char **argv) {
  char line[1000], script[1 << 16], *text;
  if (!fgets(line, sizeof line, stdin)) return false;
  size_t size = strtoul(line, &text, 10);
  bool has_twins = strtoul(text, &text, 10), has_arenas = strtoul(text, &text, 10);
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
  if (!*check) *check = open_check(settings.setup, argv);
  json_t *report = check_run(*check, &settings.options);
  if (json_dumpf(report, stdout, JSON_COMPACT) || puts("") == EOF || fflush(stdout)) fail("nobody takes the report");
  json_decref(report);
  settings_free(&settings);
  return true;
}

int main(int argc, char **argv) {
  if (argc != 3) fail("expected an installation and a program");
  for (bool more = true; more;) {
    struct check *check = NULL;
    for (int i = 0; more && i < SEARCHES_PER_CHECK; i++) more = answer(&check, argv);
    if (check) check_close(check);
  }
  return EXIT_SUCCESS;
}
