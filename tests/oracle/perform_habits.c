// What programs keep of the way that they came: a stale value, a list that grows as messages arrive, and a count.
#include <stdlib.h>

#include "perform.h"

static struct node {
  struct node *next;
  int value;
} * list;
static int stale, count;

static void append(int value) {
  struct node **end = &list;
  while (*end) end = &(*end)->next;
  *end = malloc(sizeof **end);
  **end = (struct node){NULL, value};
}

static int total(void) {
  int sum = 0;
  for (const struct node *node = list; node; node = node->next) sum += node->value;
  return sum;
}

bool perform_habit(struct machine *machine, const struct instruction *instruction) {
  const char *kind = instruction->kind;
  if (!is(instruction->name, "habit")) return false;
  if (is(kind, "keep")) stale = machine->seen;
  if (is(kind, "append")) append(machine->seen);
  if (is(kind, "count")) count += count < MOST_WORK;
  if (is(kind, "recall")) machine->seen = stale;
  if (is(kind, "first")) machine->seen = list ? list->value : 0;
  if (is(kind, "total")) machine->seen = total();
  if (is(kind, "counted")) machine->seen = count;
  return true;
}
