// Findings, traces and places as report.json has them. See docs/report-format.md.
#ifndef AISLINN_FINDINGS_REPORT_H
#define AISLINN_FINDINGS_REPORT_H

#include "findings/findings.h"

struct report {
  const struct findings *findings;
  json_t *document, *stacks;
  size_t unlisted;            // findings for which there is no room
  struct tuples stack_fields; // by index in `stacks`
};

// Starts the document with the verdict and the findings. `ended` says that the search covered every schedule.
// `stopped` is why a limit ended it early, or NULL; `where` says where the ranks were then.
void report_init(struct report *report, const struct findings *findings, bool ended, const char *stopped,
                 const locations *where);

json_t *report_location(struct report *report, struct location location);

// The entry of `bounds` for one kind. Its value is the count.
json_t *report_bound(struct report *report, const struct bounds *bounds, enum bound_kind kind);

// An array with a bound for each library whose warnings are summed up.
json_t *report_library_bounds(const struct report *report);

// Returns the document, and frees the rest.
json_t *report_finish(struct report *report);

// Whether a schedule was `followed`, else the `reason`; and the `key` and `locations` of the `findings` on it.
json_t *report_of_replay(const struct findings *findings, const char *reason);

// The table of all kinds of findings.
json_t *report_finding_types(void);

#endif
