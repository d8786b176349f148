// A script's point-to-point calls, and the completion of requests of all kinds.
#include "perform.h"

static struct slot *slot_of(struct machine *machine, const struct instruction *instruction) {
  return &machine->slots[instruction->slot == NONE ? BLOCKING : instruction->slot];
}

static int peer_of(const struct machine *machine, int comm, int peer) {
  if (peer == ANY) return MPI_ANY_SOURCE;
  if (peer == NOBODY) return MPI_PROC_NULL;
  return translate(machine, comm, peer == LAST_SOURCE ? machine->source : peer);
}

static int tag_of(const struct instruction *instruction) {
  return instruction->tag == ANY ? MPI_ANY_TAG : instruction->tag;
}

// What a complete operation reports.
static int result_of(struct machine *machine, const struct slot *slot, const MPI_Status *status) {
  if (slot->holds == SLOT_COLLECTIVE) return collective_result(slot);
  int cancelled;
  MPI_Test_cancelled(status, &cancelled);
  if (cancelled) return CANCELLED;
  if (slot->holds != SLOT_RECEIVE || status->MPI_SOURCE == MPI_PROC_NULL) return DONE;
  machine->source = translate(machine, slot->comm, status->MPI_SOURCE);
  return slot->in[0];
}

static void prepare_receive(const struct machine *machine, struct slot *slot) {
  slot->holds = SLOT_RECEIVE;
  slot->in[0] = FORMER + machine->seen % 3;
}

static void send(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  static const struct {
    const char *kind;
    int (*blocking)(const void *, int, MPI_Datatype, int, int, MPI_Comm);
    int (*nonblocking)(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
  } modes[] = {{"standard", MPI_Send, MPI_Isend},
               {"synchronous", MPI_Ssend, MPI_Issend},
               {"buffered", MPI_Bsend, MPI_Ibsend},
               {"ready", MPI_Rsend, MPI_Irsend}};
  int mode = 0, peer = peer_of(machine, instruction->comm, instruction->peer);
  while (!is(modes[mode].kind, instruction->kind)) mode++;
  MPI_Comm comm = machine->comms[instruction->comm];
  int count = instruction->value != EMPTY;
  if (instruction->slot != NONE) {
    modes[mode].nonblocking(&instruction->value, count, MPI_INT, peer, instruction->tag, comm, &slot->request);
    return;
  }
  modes[mode].blocking(&instruction->value, count, MPI_INT, peer, instruction->tag, comm);
  machine->seen = DONE;
}

static void receive(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  int peer = peer_of(machine, instruction->comm, instruction->peer);
  MPI_Comm comm = machine->comms[instruction->comm];
  prepare_receive(machine, slot);
  slot->comm = instruction->comm;
  if (instruction->slot != NONE) {
    MPI_Irecv(slot->in, 1, MPI_INT, peer, tag_of(instruction), comm, &slot->request);
    return;
  }
  MPI_Status status;
  MPI_Recv(slot->in, 1, MPI_INT, peer, tag_of(instruction), comm, &status);
  machine->seen = result_of(machine, slot, &status);
}

static void exchange(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  MPI_Status status;
  prepare_receive(machine, slot);
  slot->comm = WORLD;
  MPI_Sendrecv(&instruction->value, 1, MPI_INT, instruction->peer, instruction->tag, slot->in, 1, MPI_INT,
               peer_of(machine, WORLD, instruction->value2), instruction->tag, MPI_COMM_WORLD, &status);
  machine->seen = result_of(machine, slot, &status) + 7 * DONE;
}

static void probe(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  int peer = peer_of(machine, instruction->comm, instruction->peer), tag = tag_of(instruction), found = 1;
  MPI_Comm comm = machine->comms[instruction->comm];
  MPI_Status status;
  bool matched = instruction->slot != NONE;
  if (!matched && !instruction->poll) MPI_Probe(peer, tag, comm, &status);
  if (!matched && instruction->poll) MPI_Iprobe(peer, tag, comm, &found, &status);
  if (matched && !instruction->poll) MPI_Mprobe(peer, tag, comm, &slot->message, &status);
  if (matched && instruction->poll) MPI_Improbe(peer, tag, comm, &found, &slot->message, &status);
  machine->seen = 0;
  if (!found) return;
  slot->comm = instruction->comm;
  machine->source = translate(machine, instruction->comm, status.MPI_SOURCE);
  machine->seen = 1 + 10 * machine->source + status.MPI_TAG;
}

static void receive_claimed(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  if (slot->message == MPI_MESSAGE_NULL) return;
  prepare_receive(machine, slot);
  if (instruction->value) {
    MPI_Imrecv(slot->in, 1, MPI_INT, &slot->message, &slot->request);
    return;
  }
  MPI_Status status;
  MPI_Mrecv(slot->in, 1, MPI_INT, &slot->message, &status);
  machine->seen = result_of(machine, slot, &status);
}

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
    for (int j = 0; j < reported; j++)
      if (indices[j] == i && slots[i]->request != MPI_REQUEST_NULL)
        machine->seen += weight * result_of(machine, slots[i], &statuses[j]);
    slots[i]->request = requests[i];
  }
  if (reported != NONE && !machine->seen) machine->seen = DONE;
}

bool perform_message(struct machine *machine, const struct instruction *instruction) {
  const char *name = instruction->name;
  struct slot *slot = slot_of(machine, instruction);
  if (is(name, "send"))
    send(machine, instruction, slot);
  else if (is(name, "recv"))
    receive(machine, instruction, slot);
  else if (is(name, "sendrecv"))
    exchange(machine, instruction, slot);
  else if (is(name, "probe"))
    probe(machine, instruction, slot);
  else if (is(name, "mrecv"))
    receive_claimed(machine, instruction, slot);
  else if (is(name, "wait"))
    complete(machine, instruction);
  else if (is(name, "collective"))
    perform_collective(machine, instruction, slot);
  else if (is(name, "free"))
    MPI_Request_free(&slot->request);
  else if (!is(name, "cancel"))
    return false;
  else if (slot->request != MPI_REQUEST_NULL)
    MPI_Cancel(&slot->request);
  return true;
}
