// Names what keeps the states of an unfinished search apart. It compares local states of a rank that are in the same
// call after as many operations, and so might have merged.
#ifndef AISLINN_TACTICS_APART_H
#define AISLINN_TACTICS_APART_H

#include "findings/report.h"
#include "ranks/ranks.h"
#include "search/search.h"

// The member `kept_apart` of report.json.
json_t *apart_report(const struct search *search, struct ranks *ranks, struct report *report);

#endif
