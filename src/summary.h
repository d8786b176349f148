// Puts the results of a search together as the explorer's members of report.json.
#ifndef AISLINN_SUMMARY_H
#define AISLINN_SUMMARY_H

#include "ranks/ranks.h"
#include "search/search.h"

// What the report says of the first platform alone, noted before others are tried.
struct first_search {
  json_t *stats;
  const char *stopped; // why a limit has ended it, or NULL
};

struct first_search summary_note(const struct search *search, const struct ranks *ranks, double boot_seconds);

// `samples` says how many distinct texts of each rank it holds. Takes `first`.
json_t *summary_report(const struct search *search, struct ranks *ranks, const struct model_options *model,
                       const size_t samples[STREAMS], struct first_search first);

#endif
