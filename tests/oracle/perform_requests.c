// A script's calls on requests of all kinds.
#include "perform.h"

// Returns how many requests the call reports, with their indices, or NONE if a poll says no.
static int call_wait(const struct instruction *instruction, int count, MPI_Request *requests, int *indices,
                     MPI_Status *statuses) {
  int yes = 1, reported = count;
  if (is(instruction->kind, "status")) {
    MPI_Request_get_status(requests[0], &yes, statuses);
  } else if (is(instruction->kind, "all") && count == 1) {
    instruction->poll ? MPI_Test(requests, &yes, statuses) : MPI_Wait(requests, statuses);
  } else if (is(instruction->kind, "all")) {
    instruction->poll ? MPI_Testall(count, requests, &yes, statuses) : MPI_Waitall(count, requests, statuses);
  } else if (is(instruction->kind, "any")) {
    instruction->poll ? MPI_Testany(count, requests, indices, &yes, statuses)
                      : MPI_Waitany(count, requests, indices, statuses);
    reported = indices[0] != MPI_UNDEFINED;
  } else {
    (instruction->poll ? MPI_Testsome : MPI_Waitsome)(count, requests, &reported, indices, statuses);
    yes = reported != 0;
    if (reported == MPI_UNDEFINED) reported = 0;
  }
  return yes ? reported : NONE;
}

static void complete(struct machine *machine, const struct instruction *instruction) {
  struct slot *slots[SLOTS];
  MPI_Request requests[SLOTS] = {0};
  MPI_Status statuses[SLOTS];
  int count = 0, indices[SLOTS] = {0};
  for (int i = 0; i < SLOTS; i++)
    if (instruction->mask >> i & 1) {
      slots[count] = &machine->slots[i];
      requests[count] = slots[count]->request;
      indices[count] = count;
      count++;
    }
  int reported = call_wait(instruction, count, requests, indices, statuses);
  machine->seen = 0;
  for (int i = 0, weight = 1; i < count; i++, weight *= 7) {
    for (int j = 0; j < reported; j++) {
      if (indices[j] != i || slots[i]->request == MPI_REQUEST_NULL || slots[i]->is_inactive) continue;
      machine->seen += weight * result_of(machine, slots[i], &statuses[j]);
      slots[i]->is_inactive = slots[i]->persistent && !is(instruction->kind, "status");
    }
    slots[i]->request = requests[i];
  }
  if (reported != NONE && !machine->seen) machine->seen = DONE;
}

static void launch(struct machine *machine, const struct instruction *instruction) {
  MPI_Request requests[SLOTS];
  int count = 0;
  for (int i = 0; i < SLOTS; i++) {
    struct slot *slot = &machine->slots[i];
    if (!(instruction->mask >> i & 1)) continue;
    if (slot->is_inactive && slot->holds == SLOT_RECEIVE) prepare_receive(machine, slot);
    if (slot->is_inactive && slot->holds == SLOT_COLLECTIVE) prepare_collective(machine, slot->persistent, slot);
    slot->is_inactive = false;
    requests[count++] = slot->request;
  }
  count == 1 ? MPI_Start(requests) : MPI_Startall(count, requests);
}

static void ask_for_partition(struct machine *machine, MPI_Request request, int partition) {
  int arrived;
  MPI_Parrived(request, partition, &arrived);
  machine->seen = arrived ? DONE : 0;
}

bool perform_request(struct machine *machine, const struct instruction *instruction) {
  const char *name = instruction->name;
  MPI_Request *request = &slot_of(machine, instruction)->request;
  if (is(name, "wait"))
    complete(machine, instruction);
  else if (is(name, "launch"))
    launch(machine, instruction);
  else if (is(name, "ready"))
    MPI_Pready(instruction->values[0], *request);
  else if (is(name, "arrived"))
    ask_for_partition(machine, *request, instruction->values[0]);
  else if (is(name, "reuse"))
    slot_of(machine, instruction)->out[0] = 0;
  else if (is(name, "free"))
    MPI_Request_free(request);
  else if (!is(name, "cancel"))
    return false;
  else if (*request != MPI_REQUEST_NULL)
    MPI_Cancel(request);
  return true;
}
