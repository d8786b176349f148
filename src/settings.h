// The explorer's configuration, which the command line hands over as one JSON object. Defaults are the command line's
// business (python/aislinn/options.py): only limits, descriptors, `scatters` and the replay may be left out, and
// nothing added.
#ifndef AISLINN_SETTINGS_H
#define AISLINN_SETTINGS_H

#include "check.h"

struct settings {
  struct check_setup setup;
  struct check_options options;
  int report_fd, events_fd, dot_fd, frontiers_fd, open_work_fd; // -1 if not given
  bool saves;                                                   // frontiers, as events
  bool prints[STREAMS];

  struct replay replay; // without a schedule, the program is checked
  int replay_fd;

  json_t *source; // owns the strings
  ARRAY(const char *) ignore;
};

// On failure, `error->text` says why. settings_free is due either way.
bool settings_read(struct settings *settings, const char *text, json_error_t *error);
void settings_free(struct settings *settings);

#endif
