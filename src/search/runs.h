// What holds over all complete runs of a search that has finished.
#ifndef AISLINN_SEARCH_RUNS_H
#define AISLINN_SEARCH_RUNS_H

#include "search/search.h"

// How many paths lead through the graph; JSON's null if there is no end to them.
json_t *runs_count(const struct search *search);

// The report's `profile`. A cycle counts as if it were never run.
json_t *runs_profile(const struct search *search, int size);

// Turns each leak that some complete run avoids into a nondeterministic one.
void runs_classify_leaks(const struct search *search);

#endif
