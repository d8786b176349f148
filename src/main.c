// The explorer, which the command line starts:
//
//     aislinn-explore SETTINGS EXECUTABLE [ARGUMENT...]
//     aislinn-explore --findings
//     aislinn-explore --assist ...    (assisting.h)
//
// It writes its members of report.json to the settings' report_fd, and events as lines of JSON to their events_fd. Its
// exit status is 0 if there is a report. SIGINT, SIGTERM and a SIGHUP that isn't ignored end the search early, with a
// report.
#include <fcntl.h>
#include <libgen.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "assisting.h"
#include "explorers/assistant/assistant.h"
#include "findings/report.h"
#include "settings.h"
#include "support/invariant.h"
#include "support/text_json.h"

enum { EXIT_NO_REPORT = 2 };

static volatile sig_atomic_t interrupted;
static int events_fd = STDERR_FILENO;
static struct links to_lead; // of an assistant

static void interrupt(int signal_number) {
  interrupted = signal_number;
}

static void handle_signals(void) {
  struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  struct sigaction hangup;
  if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL);
  signal(SIGPIPE, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

// If nobody reads the events any more, nobody will read the report.
static void send_event(json_t *event) {
  char *line = json_dumps(event, JSON_COMPACT);
  if (dprintf(events_fd, "%s\n", line) < 0) interrupted = SIGPIPE;
  free(line);
  json_decref(event);
}

// Takes the place of the C library's, so that the command line can put a failed assertion into the report.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __assert_fail(const char *assertion, const char *file, unsigned line, const char *function) {
  if (to_lead.count)
    assistant_give_up(&to_lead, alloc_format("internal error of explorer %u at %s:%u, in %s: '%s' does not hold. This "
                                             "is a fault in Aislinn, and says nothing about the program",
                                             to_lead.own, file, line, function, assertion));
  else
    send_event(json_pack("{sssssIssss}", "event", "assertion", "file", file, "line", (json_int_t)line, "function",
                         function, "condition", assertion));
  _exit(EXIT_NO_REPORT);
}

static void send_progress(void *context, struct progress progress) {
  (void)context;
  send_event(json_pack("{sssIsIsIsIsfsIsb}", "event", "progress", "states", (json_int_t)progress.states, "steps_run",
                       (json_int_t)progress.steps_run, "depth", (json_int_t)progress.depth, "memory",
                       (json_int_t)progress.memory, "seconds", progress.seconds, "advances",
                       (json_int_t)progress.advances, "catches_up", progress.catches_up));
}

static void send_text(void *context, int rank, uint32_t stream, struct bytes text) {
  const struct settings *settings = context;
  if (settings->prints[stream])
    send_event(json_pack("{sssissso}", "event", "output", "rank", rank, "stream", stream_name(stream), "text",
                         text_json(text.bytes, text.size)));
}

// Its bytes follow the event.
static void send_piece(void *context, const char *name, struct bytes piece) {
  (void)context;
  send_event(json_pack("{sssssI}", "event", "piece", "name", name, "size", (json_int_t)piece.size));
  for (size_t sent = 0; sent < piece.size && interrupted != SIGPIPE;) {
    ssize_t size = write(events_fd, (const char *)piece.bytes + sent, piece.size - sent);
    if (size < 0) interrupted = SIGPIPE;
    sent += (size_t)size;
  }
}

static int fail(const char *message) {
  send_event(json_pack("{ssso}", "event", "failure", "message", string_json(message)));
  return EXIT_NO_REPORT;
}

static json_t *unfinished_report(const char *reason) {
  return json_pack("{sisssos[]}", "format", 1, "verdict", "incomplete", "reason", string_json(reason), "findings");
}

static int write_report(const struct settings *settings, json_t *report) {
  FILE *out = fdopen(settings->report_fd, "w");
  bool written = out && !json_dumpf(report, out, JSON_COMPACT);
  if (out && fclose(out)) written = false;
  json_decref(report);
  return written ? EXIT_SUCCESS : fail("the explorer could not write its report");
}

static int replay(struct check *check, const struct settings *settings) {
  FILE *out = fdopen(settings->replay_fd, "w");
  if (!out) return fail("there is nowhere to write the rank's messages");
  json_t *outcome = check_replay(check, &settings->options, &settings->replay, out);
  if (!fclose(out)) return write_report(settings, outcome);
  json_decref(outcome);
  return fail("there is no room for the rank's messages");
}

// It stays mapped until the process ends.
static bool map_file(int file, struct bytes *stored) {
  off_t size = file < 0 ? 0 : lseek(file, 0, SEEK_END);
  void *mapped = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
  *stored = (struct bytes){mapped, (size_t)size};
  return size >= 0 && mapped != MAP_FAILED;
}

static int search(struct check *check, struct settings *settings) {
  struct frontiers *frontiers = &settings->options.frontiers;
  struct bytes stored;
  if (!map_file(settings->frontiers_fd, &stored) || !map_file(settings->open_work_fd, &frontiers->open_work))
    return fail("there is no room for the checkpoint");
  frontiers->stored = (struct word_list){stored.bytes, stored.size / sizeof(uint32_t)};
  frontiers->on_saved = settings->saves ? send_piece : NULL;
  FILE *dot = settings->options.dot = settings->dot_fd < 0 ? NULL : fdopen(settings->dot_fd, "w");
  json_t *report = check_run(check, &settings->options);
  if (check_refusal(check)) json_object_set_new(report, "refusal", string_json(check_refusal(check)));
  if (settings->dot_fd < 0 || (dot && !(ferror(dot) | fclose(dot)))) return write_report(settings, report);
  json_decref(report);
  return fail("there is no room for the graph of states");
}

static int run(struct settings *settings, const char *prefix, char **command) {
  struct check_setup *setup = &settings->setup;
  setup->launch.prefix = prefix;
  setup->launch.executable = command[0];
  setup->launch.arguments = command + 1;
  setup->interrupted = &interrupted;
  setup->on_progress = settings->events_fd < 0 ? NULL : send_progress;
  setup->on_text = send_text;
  setup->context = settings;
  const int own[] = {settings->report_fd,
                     settings->events_fd,
                     settings->dot_fd,
                     settings->options.files_folder,
                     setup->journal_fd,
                     setup->cluster_fd,
                     settings->frontiers_fd,
                     settings->open_work_fd,
                     settings->replay.schedule ? settings->replay_fd : -1};
  for (size_t i = 0; i < sizeof own / sizeof *own; i++)
    if (own[i] > STDERR_FILENO) fcntl(own[i], F_SETFD, FD_CLOEXEC);

  char *error;
  struct check *check = check_open(setup, &error);
  if (!check) {
    int status = interrupted ? write_report(settings, unfinished_report(error)) : fail(error);
    free(error);
    return status;
  }
  int status = settings->replay.schedule ? replay(check, settings) : search(check, settings);
  check_close(check);
  return status;
}

static int print_findings(void) {
  json_t *types = report_finding_types();
  int failed = json_dumpf(types, stdout, JSON_INDENT(1));
  json_decref(types);
  return failed ? EXIT_NO_REPORT : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  if (argc == 2 && !strcmp(argv[1], "--findings")) return print_findings();
  if (argc < 3) {
    fputs("This is a part of aislinn, which starts it.\n", stderr);
    return EXIT_NO_REPORT;
  }
  handle_signals();
  mallopt(M_MMAP_THRESHOLD, 1 << 20); // or the tables that have been outgrown would stay in the heap
  if (!strcmp(argv[1], "--assist")) return assisting_run(&to_lead, argc - 2, argv + 2);
  struct settings settings;
  json_error_t error;
  char *own_path = realpath("/proc/self/exe", NULL);
  int status;
  bool understood = settings_read(&settings, argv[1], &error);
  if (settings.events_fd >= 0) events_fd = settings.events_fd;
  if (!understood)
    status = fail(error.text);
  else
    status = own_path ? run(&settings, dirname(dirname(own_path)), argv + 2) : fail("/proc is not mounted");
  free(own_path);
  settings_free(&settings);
  return status;
}
