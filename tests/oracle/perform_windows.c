// A script's one-sided calls, and its loads and stores in the window.
#include "perform.h"

static MPI_Op operation_of(const char *kind) {
  return is(kind, "sum") ? MPI_SUM : is(kind, "max") ? MPI_MAX : is(kind, "replace") ? MPI_REPLACE : MPI_NO_OP;
}

static int assertion_of(const struct instruction *instruction) {
  static const struct {
    const char *word;
    int mode;
  } modes[] = {{"nocheck", MPI_MODE_NOCHECK},
               {"nostore", MPI_MODE_NOSTORE},
               {"noput", MPI_MODE_NOPUT},
               {"noprecede", MPI_MODE_NOPRECEDE},
               {"nosucceed", MPI_MODE_NOSUCCEED}};
  int assertion = 0;
  for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
    if (strstr(instruction->asserts, modes[i].word)) assertion |= modes[i].mode;
  return assertion;
}

static void access_window(struct machine *machine, const struct instruction *instruction) {
  const int *value = instruction->values, target = instruction->peer, cell = instruction->cell,
            count = instruction->count;
  int *result = instruction->result == NONE ? NULL : &machine->results[instruction->result];
  MPI_Request *request = instruction->slot == NONE ? NULL : &machine->slots[instruction->slot].request;
  MPI_Op operation = operation_of(instruction->kind);
  MPI_Win window = machine->windows[instruction->window];
  if (is(instruction->kind, "put"))
    request ? MPI_Rput(value, count, MPI_INT, target, cell, count, MPI_INT, window, request)
            : MPI_Put(value, count, MPI_INT, target, cell, count, MPI_INT, window);
  else if (is(instruction->kind, "get"))
    request ? MPI_Rget(result, count, MPI_INT, target, cell, count, MPI_INT, window, request)
            : MPI_Get(result, count, MPI_INT, target, cell, count, MPI_INT, window);
  else if (is(instruction->kind, "swap"))
    MPI_Compare_and_swap(value, value + 1, result, MPI_INT, target, cell, window);
  else if (result && !request && count > 1)
    MPI_Get_accumulate(value, count, MPI_INT, result, count, MPI_INT, target, cell, count, MPI_INT, operation, window);
  else if (result)
    request ? MPI_Rget_accumulate(value, count, MPI_INT, result, count, MPI_INT, target, cell, count, MPI_INT,
                                  operation, window, request)
            : MPI_Fetch_and_op(value, result, MPI_INT, target, cell, operation, window);
  else
    request ? MPI_Raccumulate(value, count, MPI_INT, target, cell, count, MPI_INT, operation, window, request)
            : MPI_Accumulate(value, count, MPI_INT, target, cell, count, MPI_INT, operation, window);
}

static void open_with_group(struct machine *machine, const struct instruction *instruction) {
  int ranks[MOST_RANKS], count = 0;
  for (int rank = 0; rank < machine->size; rank++)
    if (instruction->mask >> rank & 1) ranks[count++] = rank;
  MPI_Group all, group;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, count, ranks, &group);
  (is(instruction->name, "post") ? MPI_Win_post : MPI_Win_start)(group, assertion_of(instruction),
                                                                 machine->windows[instruction->window]);
  MPI_Group_free(&group);
  MPI_Group_free(&all);
}

static void drain(struct machine *machine, const struct instruction *instruction) {
  int done = 1;
  instruction->poll ? MPI_Win_test(machine->windows[instruction->window], &done)
                    : MPI_Win_wait(machine->windows[instruction->window]);
  machine->seen = !!done;
}

static void make_progress(const char *kind, MPI_Win window) {
  int found;
  if (is(kind, "probe"))
    MPI_Iprobe(MPI_ANY_SOURCE, UNUSED_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  else if (is(kind, "flush"))
    MPI_Win_flush_all(window);
  else
    MPI_Win_sync(window);
}

bool perform_window(struct machine *machine, const struct instruction *instruction) {
  const char *name = instruction->name, *kind = instruction->kind;
  int peer = instruction->peer;
  MPI_Win window = machine->windows[instruction->window];
  if (is(name, "access"))
    access_window(machine, instruction);
  else if (is(name, "show"))
    machine->seen = machine->results[instruction->result];
  else if (is(name, "load"))
    machine->seen = machine->cells[instruction->window][instruction->cell];
  else if (is(name, "store"))
    machine->cells[instruction->window][instruction->cell] = instruction->values[0];
  else if (is(name, "spin"))
    while (!machine->cells[instruction->window][instruction->cell]) make_progress(kind, window);
  else if (is(name, "fence"))
    MPI_Win_fence(assertion_of(instruction), window);
  else if (is(name, "lock"))
    peer == ANY ? MPI_Win_lock_all(assertion_of(instruction), window)
                : MPI_Win_lock(is(kind, "shared") ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, peer,
                               assertion_of(instruction), window);
  else if (is(name, "unlock"))
    peer == ANY ? MPI_Win_unlock_all(window) : MPI_Win_unlock(peer, window);
  else if (is(name, "flush") && is(kind, "local"))
    peer == ANY ? MPI_Win_flush_local_all(window) : MPI_Win_flush_local(peer, window);
  else if (is(name, "flush"))
    peer == ANY ? MPI_Win_flush_all(window) : MPI_Win_flush(peer, window);
  else if (is(name, "post") || is(name, "start"))
    open_with_group(machine, instruction);
  else if (is(name, "complete"))
    MPI_Win_complete(window);
  else if (is(name, "drain"))
    drain(machine, instruction);
  else
    return false;
  return true;
}
