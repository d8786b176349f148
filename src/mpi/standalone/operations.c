#include "mpi/standalone/operations.h"

#include <stdlib.h>

#include "mpi/standalone/failure.h"
#include "support/invariant.h"

static struct operation **slots;
static size_t slot_count;
static struct operation *over, **end_of_over = &over;

static struct operation **slot_at(uint32_t slot) {
  assert(slot != NO_SLOT);
  if (slot >= slot_count) {
    size_t count = 2 * (size_t)slot + 2;
    slots = failure_unless_allocated(reallocarray(slots, count, sizeof *slots));
    while (slot_count < count) slots[slot_count++] = NULL;
  }
  return &slots[slot];
}

struct operation *operations_post(const struct record *record, uint32_t slot) {
  struct operation **link = slot_at(slot);
  while (*link) link = &(*link)->next;
  *link = failure_unless_allocated(malloc(sizeof **link));
  **link = (struct operation){.slot = slot, record->kind, record->function};
  return *link;
}

struct record *operations_data(struct operation *operation) {
  if (!operation->data) {
    operation->data = record_new(operation->kind, operation->function);
    record_add_field(operation->data);
  }
  return operation->data;
}

static void add_if_over(struct operation *operation) {
  if (!operation->freed || !operation->complete) return;
  operation->next = NULL;
  *end_of_over = operation;
  end_of_over = &operation->next;
}

void operations_complete(struct operation *operation) {
  assert(!operation->complete);
  operation->complete = true;
  add_if_over(operation);
}

struct operation *operations_in(uint32_t slot) {
  return slot == NO_SLOT ? NULL : *slot_at(slot);
}

const struct operation *operations_open_in(uint32_t slot) {
  const struct operation *operation = operations_in(slot);
  while (operation && operation->complete) operation = operation->next;
  return operation;
}

struct operation *operations_take(uint32_t slot) {
  struct operation *first = operations_in(slot);
  if (first) slots[slot] = NULL;
  return first;
}

void operations_abandon(struct operation *operation) {
  operation->freed = true;
  add_if_over(operation);
}

struct operation *operations_take_abandoned(void) {
  struct operation *first = over;
  over = NULL;
  end_of_over = &over;
  return first;
}

void operations_free(struct operation *operation) {
  assert(!operation->partner);
  record_free(operation->data);
  free(operation);
}
