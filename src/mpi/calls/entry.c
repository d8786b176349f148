#include "mpi/calls/entry.h"

#include <stdio.h>
#include <string.h>

#include "protocol/function_table.h"
#include "protocol/functions.h"

struct temporary {
  struct temporary *next;
  max_align_t bytes[];
};

_Thread_local struct entry *current;

void entry_choose_subject(struct object *subject, struct comm *comm) {
  if (current->subject) return;
  current->subject = subject;
  current->comm = comm;
}

void entry_fail(int code) {
  current->code = code;
  __builtin_longjmp(current->exit, 1);
}

SIDE_PATH void entry_undecided(const char *reason) {
  entry_record(RECORD_UNDECIDED, reason, strlen(reason));
  guest_wait();
  __builtin_trap();
}

void entry_refuse(int64_t function) {
  char reason[160];
  snprintf(reason, sizeof reason, "%s is not supported; the manual lists the functions that are",
           function_name(function));
  entry_undecided(reason);
}

const char *entry_name(void) {
  return function_name(current->call[0]);
}

uint32_t entry_base_function(void) {
  return function_rows[current->call[0]].base;
}

bool entry_is_large(void) {
  return function_rows[current->call[0]].large;
}

int entry_position(const char *name) {
  const struct parameter_row *parameters = function_rows[current->call[0]].parameters;
  for (int i = 0; parameters[i].name; i++)
    if (!strcmp(parameters[i].name, name)) return i + 1;
  return 0;
}

uint64_t entry_stack(void) {
  if (!current->stack) current->stack = guest_stack();
  return current->stack;
}

void entry_site(void) {
  if (!current) {
    guest_site(NULL, 0);
  } else if (!current->has_site) {
    if (current->had_site)
      guest_site_again(current->call, current->call_size);
    else
      guest_site(current->call, current->call_size);
    current->has_site = current->had_site = true;
  }
}

void entry_record(enum record_kind kind, const void *head, size_t size) {
  entry_site();
  guest_record(kind, &(struct guest_field){head, size}, head != NULL);
}

struct numbers entry_original(struct numbers array) {
  for (const struct stand_in *each = current->stand_ins; each; each = each->next)
    if (each->ours == array.items) return each->unchecked;
  return array;
}

void entry_give_results(void) {
  for (const struct stand_in *each = current->stand_ins; each; each = each->next)
    if (each->give) each->give(each);
}

void entry_wait(void) {
  if (current) {
    entry_give_results();
    current->has_site = false;
    current->thread.has_waited = true;
  }
  guest_wait();
}

struct entry *entry_suspend(void) {
  struct entry *entry = current;
  current = NULL;
  return entry;
}

void entry_resume(struct entry *entry) {
  current = entry;
  entry->has_site = false;
}

static void *allocate_with_header(size_t header, size_t count, size_t size) {
  size_t bytes;
  bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX;
  void *block = fits ? guest_allocate(header + bytes ? header + bytes : 1) : NULL;
  if (!block) entry_undecided("the MPI library ran out of memory; try smaller counts, or a larger --heap-size");
  return block;
}

SIDE_PATH void *allocate(size_t count, size_t size) {
  return allocate_with_header(0, count, size);
}

SIDE_PATH void *temporary(size_t count, size_t size) {
  struct temporary *block = allocate_with_header(sizeof *block, count, size);
  block->next = current->temporaries;
  current->temporaries = block;
  return block->bytes;
}

char *copy_string(const char *text) {
  size_t size = strlen(text) + 1;
  return memcpy(allocate(size, 1), text, size);
}

struct temporary *temporaries_keep(void) {
  struct temporary *list = current->temporaries;
  current->temporaries = NULL;
  return list;
}

void temporaries_free(struct temporary *list) {
  while (list) {
    struct temporary *next = list->next;
    guest_free(list);
    list = next;
  }
}
