// A script's one-sided calls, and its loads and stores in the window.
#include "perform.h"

static MPI_Op operation_of(const char *kind) {
  return is(kind, "sum") ? MPI_SUM : is(kind, "max") ? MPI_MAX : is(kind, "replace") ? MPI_REPLACE : MPI_NO_OP;
}

static void access_window(struct machine *machine, const struct instruction *instruction) {
  const int *value = &instruction->value, target = instruction->peer, cell = instruction->cell;
  int *result = instruction->result == NONE ? NULL : &machine->results[instruction->result];
  MPI_Request *request = instruction->slot == NONE ? NULL : &machine->slots[instruction->slot].request;
  MPI_Op operation = operation_of(instruction->kind);
  MPI_Win window = machine->window;
  if (is(instruction->kind, "put"))
    request ? MPI_Rput(value, 1, MPI_INT, target, cell, 1, MPI_INT, window, request)
            : MPI_Put(value, 1, MPI_INT, target, cell, 1, MPI_INT, window);
  else if (is(instruction->kind, "get"))
    request ? MPI_Rget(result, 1, MPI_INT, target, cell, 1, MPI_INT, window, request)
            : MPI_Get(result, 1, MPI_INT, target, cell, 1, MPI_INT, window);
  else if (is(instruction->kind, "swap"))
    MPI_Compare_and_swap(value, &instruction->value2, result, MPI_INT, target, cell, window);
  else if (result)
    request ? MPI_Rget_accumulate(value, 1, MPI_INT, result, 1, MPI_INT, target, cell, 1, MPI_INT, operation, window,
                                  request)
            : MPI_Fetch_and_op(value, result, MPI_INT, target, cell, operation, window);
  else
    request ? MPI_Raccumulate(value, 1, MPI_INT, target, cell, 1, MPI_INT, operation, window, request)
            : MPI_Accumulate(value, 1, MPI_INT, target, cell, 1, MPI_INT, operation, window);
}

static void open_with_group(struct machine *machine, const struct instruction *instruction) {
  int ranks[MOST_RANKS], count = 0;
  for (int rank = 0; rank < machine->size; rank++)
    if (instruction->mask >> rank & 1) ranks[count++] = rank;
  MPI_Group all, group;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, count, ranks, &group);
  (is(instruction->name, "post") ? MPI_Win_post : MPI_Win_start)(group, 0, machine->window);
  MPI_Group_free(&group);
  MPI_Group_free(&all);
}

static void drain(struct machine *machine, bool poll) {
  int done = 1;
  poll ? MPI_Win_test(machine->window, &done) : MPI_Win_wait(machine->window);
  machine->seen = !!done;
}

bool perform_window(struct machine *machine, const struct instruction *instruction) {
  const char *name = instruction->name, *kind = instruction->kind;
  int peer = instruction->peer;
  MPI_Win window = machine->window;
  if (is(name, "access"))
    access_window(machine, instruction);
  else if (is(name, "show"))
    machine->seen = machine->results[instruction->result];
  else if (is(name, "load"))
    machine->seen = machine->cells[instruction->cell];
  else if (is(name, "store"))
    machine->cells[instruction->cell] = instruction->value;
  else if (is(name, "spin"))
    while (!machine->cells[instruction->cell]) MPI_Win_sync(window);
  else if (is(name, "fence"))
    MPI_Win_fence(is(kind, "noprecede") ? MPI_MODE_NOPRECEDE : is(kind, "nosucceed") ? MPI_MODE_NOSUCCEED : 0, window);
  else if (is(name, "lock"))
    peer == ANY ? MPI_Win_lock_all(0, window)
                : MPI_Win_lock(is(kind, "shared") ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, peer, 0, window);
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
    drain(machine, instruction->poll);
  else
    return false;
  return true;
}
