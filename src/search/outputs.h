// The distinct texts that each rank can print over all complete runs.
#ifndef AISLINN_SEARCH_OUTPUTS_H
#define AISLINN_SEARCH_OUTPUTS_H

#include "search/search.h"

// The report's `outputs`, with so many samples of each stream.
json_t *outputs_report(const struct search *search, int size, const size_t samples[STREAMS]);

#endif
