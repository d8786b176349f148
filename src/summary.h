// Puts the results of a search together as the explorer's members of report.json.
#ifndef AISLINN_SUMMARY_H
#define AISLINN_SUMMARY_H

#include "check.h"

json_t *summary_report(const struct search *search, struct ranks *ranks, const struct check_options *options,
                       double boot_seconds);

#endif
