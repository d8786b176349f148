// Values with names, as the report has them: a JSON object of strings, in the order in which they were given.
#ifndef AISLINN_FINDINGS_DETAILS_H
#define AISLINN_FINDINGS_DETAILS_H

#include "findings/findings.h"

// Of a field in the form of protocol/details.h. The caller owns the result.
json_t *details_read(struct bytes field);

void finding_detail(struct finding *finding, const char *name, int64_t value);
void finding_take_details(struct finding *finding, struct bytes field);

#endif
