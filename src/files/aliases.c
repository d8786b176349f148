#include "files/aliases.h"

void aliases_init(struct aliases *aliases) {
  *aliases = (struct aliases){0};
  tuples_init(&aliases->given, 1);
}

void aliases_free(struct aliases *aliases) {
  tuples_free(&aliases->given);
  free(aliases->owners.items);
  free(aliases->by_owner.items);
}

uint32_t aliases_give(struct aliases *aliases, uint32_t owner, struct name name) {
  assert(owner);
  array_extend(&aliases->by_owner, (size_t)owner + 1);
  if (aliases->by_owner.items[owner]) return aliases->by_owner.items[owner];
  uint32_t alias = (uint32_t)name.low;
  while (!alias || tuples_add(&aliases->given, &alias) < aliases->owners.count) alias++;
  array_push(&aliases->owners, owner);
  return aliases->by_owner.items[owner] = alias;
}

uint32_t aliases_owner(const struct aliases *aliases, uint32_t alias) {
  uint32_t index = tuples_find(&aliases->given, &alias);
  return index == NO_TUPLE ? 0 : aliases->owners.items[index];
}
