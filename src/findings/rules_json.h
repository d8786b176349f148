// The rules of a check, as a report records them.
#ifndef AISLINN_FINDINGS_RULES_JSON_H
#define AISLINN_FINDINGS_RULES_JSON_H

#include <jansson.h>

#include "protocol/rules.h"

json_t *rules_to_json(const struct rules *rules);

// A rule that isn't stored has the value of the edition, and without an edition that is the first. Returns NULL, or
// the name of a rule that is unknown or out of its range.
const char *rules_from_json(json_t *stored, struct rules *rules);

#endif
