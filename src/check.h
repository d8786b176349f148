// One program under the checker. Its searches share the workers and the step cache, which grows until it is closed.
#ifndef AISLINN_CHECK_H
#define AISLINN_CHECK_H

#include "explorers/lead/frontiers.h"
#include "ranks/ranks.h"
#include "search/search.h"

struct progress {
  uint64_t states, steps_run, depth, memory;
  uint64_t advances; // see struct watch
  bool catches_up;
  double seconds;
};

struct check_setup {
  struct launch launch;
  int workers;
  uint32_t streams[STREAMS]; // where the text of each stream goes
  double time_limit;         // of each search, in seconds; or 0
  uint64_t memory_limit;     // or 0

  int cluster_fd;     // a socket to the relay; or -1
  uint32_t explorers; // behind that, and this one

  int journal_fd;          // see ranks/journal.h; or -1
  uint64_t advances_known; // when that was written

  // Each may be NULL.
  const volatile sig_atomic_t *interrupted;
  void (*on_progress)(void *context, struct progress progress);
  void (*on_text)(void *context, int rank, uint32_t stream, struct bytes text); // when a step first prints it
  void *context;
};

struct check_options {
  struct model_options model;
  struct search_options search;
  bool all_platforms;
  struct finding_policy policy;
  size_t samples[STREAMS]; // how many distinct texts of each rank the report holds
  struct frontiers frontiers;
  FILE *dot;        // gets the graph of states, unless NULL
  int files_folder; // gets the files of one complete schedule, unless -1
};

// Boots the program. If that fails for a reason that no report could tell, returns NULL and sets *error, which the
// caller frees.
struct check *check_open(const struct check_setup *setup, char **error);
void check_close(struct check *check);

// Returns the explorer's members of report.json.
json_t *check_run(struct check *check, const struct check_options *options);

// Why the journal turned out to be of another check, which makes the report worthless; or NULL.
const char *check_refusal(const struct check *check);

struct replay {
  json_t *schedule;
  const char *key; // of the finding that it leads to
  int rank;
};

// Follows a finding's schedule, and writes each reply of the rank (protocol/recording.h). Returns what
// report_of_replay makes of it.
json_t *check_replay(struct check *check, const struct check_options *options, const struct replay *replay, FILE *out);

#endif
