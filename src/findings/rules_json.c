#include "findings/rules_json.h"

#include <stdbool.h>
#include <string.h>

json_t *rules_to_json(const struct rules *rules) {
  json_t *stored = json_object();
#define RULE(name, least, greatest) json_object_set_new(stored, #name, json_integer((json_int_t)rules->name));
  RULES(RULE)
#undef RULE
  return stored;
}

static bool set_within(uint64_t *rule, const json_t *value, uint64_t least, uint64_t greatest) {
  *rule = (uint64_t)json_integer_value(value);
  return json_is_integer(value) && *rule >= least && *rule <= greatest;
}

static bool set(struct rules *rules, const char *wanted, const json_t *value) {
#define RULE(name, least, greatest)                                                                                    \
  if (!strcmp(wanted, #name)) return set_within(&rules->name, value, least, greatest);
  RULES(RULE)
#undef RULE
  return false;
}

const char *rules_from_json(json_t *stored, struct rules *rules) {
  json_t *value = json_object_get(stored, "edition");
  rules->edition = FIRST_EDITION;
  if (value && !set(rules, "edition", value)) return "edition";
  *rules = rules_of_edition(rules->edition);
  const char *name;
  json_object_foreach(stored, name, value) {
    if (!set(rules, name, value)) return name;
  }
  return NULL;
}
