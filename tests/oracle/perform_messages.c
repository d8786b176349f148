// A script's point-to-point calls.
#include "perform.h"

static int peer_of(const struct machine *machine, int comm, int peer) {
  if (peer == ANY) return MPI_ANY_SOURCE;
  if (peer == NOBODY) return MPI_PROC_NULL;
  return rank_in(machine, comm, peer == LAST_SOURCE ? machine->source : peer);
}

static int tag_of(const struct instruction *instruction) {
  return instruction->tag == ANY ? MPI_ANY_TAG : instruction->tag;
}

int result_of(struct machine *machine, const struct slot *slot, const MPI_Status *status) {
  if (slot->holds == SLOT_COLLECTIVE) return collective_result(slot);
  if (slot->holds == SLOT_FILE_READ) return file_result(slot, status);
  int cancelled;
  MPI_Test_cancelled(status, &cancelled);
  if (cancelled) return CANCELLED;
  if (slot->holds != SLOT_RECEIVE || status->MPI_SOURCE == MPI_PROC_NULL) return DONE;
  machine->source = world_rank_of(machine, slot->comm, status->MPI_SOURCE);
  return *slot->received;
}

// A buffer in a window may hold 0, which as `seen` would mean that a poll has said no.
static void report_received(struct machine *machine, const struct slot *slot, const MPI_Status *status) {
  int result = result_of(machine, slot, status);
  machine->seen = result ? result : DONE;
}

void prepare_receive(const struct machine *machine, struct slot *slot) {
  slot->holds = SLOT_RECEIVE;
  slot->received = slot->in;
  slot->in[0] = FORMER + machine->seen % 3;
}

static MPI_Datatype type_of(const struct instruction *instruction) {
  return is(instruction->type, "byte") ? MPI_BYTE : is(instruction->type, "unsigned") ? MPI_UNSIGNED : MPI_INT;
}

static int count_of(const struct instruction *instruction) {
  return instruction->count * (is(instruction->type, "byte") ? (int)sizeof(int) : 1);
}

static const void *send_buffer(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  if (instruction->exposed) return &machine->cells[instruction->window][instruction->cell];
  if (is(instruction->type, "unsigned"))
    return memcpy(slot->unsigned_out, instruction->values, sizeof instruction->values);
  if (instruction->slot == NONE) return instruction->values;
  return memcpy(slot->out, instruction->values, sizeof instruction->values);
}

static void send(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  typedef int with_request(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
  static const struct {
    const char *kind;
    int (*blocking)(const void *, int, MPI_Datatype, int, int, MPI_Comm);
    with_request *nonblocking, *persistent;
  } modes[] = {{"standard", MPI_Send, MPI_Isend, MPI_Send_init},
               {"synchronous", MPI_Ssend, MPI_Issend, MPI_Ssend_init},
               {"buffered", MPI_Bsend, MPI_Ibsend, MPI_Bsend_init},
               {"ready", MPI_Rsend, MPI_Irsend, MPI_Rsend_init}};
  int mode = 0, peer = peer_of(machine, instruction->comm, instruction->peer);
  while (!is(modes[mode].kind, instruction->kind)) mode++;
  MPI_Comm comm = machine->comms[instruction->comm];
  int count = instruction->values[0] == EMPTY ? 0 : count_of(instruction);
  const void *buffer = send_buffer(machine, instruction, slot);
  if (instruction->slot != NONE) {
    (instruction->persistent ? modes[mode].persistent : modes[mode].nonblocking)(
        buffer, count, type_of(instruction), peer, instruction->tag, comm, &slot->request);
    return;
  }
  modes[mode].blocking(buffer, count, type_of(instruction), peer, instruction->tag, comm);
  machine->seen = DONE;
}

static void receive(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  int peer = peer_of(machine, instruction->comm, instruction->peer);
  MPI_Comm comm = machine->comms[instruction->comm];
  prepare_receive(machine, slot);
  slot->comm = instruction->comm;
  int *buffer = instruction->exposed ? &machine->cells[instruction->window][instruction->cell] : slot->in;
  slot->received = buffer;
  if (instruction->slot != NONE) {
    (instruction->persistent ? MPI_Recv_init : MPI_Irecv)(buffer, count_of(instruction), type_of(instruction), peer,
                                                          tag_of(instruction), comm, &slot->request);
    return;
  }
  MPI_Status status;
  MPI_Recv(buffer, count_of(instruction), type_of(instruction), peer, tag_of(instruction), comm, &status);
  report_received(machine, slot, &status);
}

static void make_partitioned(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  int peer = peer_of(machine, instruction->comm, instruction->peer);
  MPI_Comm comm = machine->comms[instruction->comm];
  slot->comm = instruction->comm;
  if (is(instruction->name, "send")) {
    MPI_Psend_init(instruction->values, PARTITIONS, 1, MPI_INT, peer, instruction->tag, comm, MPI_INFO_NULL,
                   &slot->request);
    return;
  }
  prepare_receive(machine, slot);
  MPI_Precv_init(slot->in, PARTITIONS, 1, MPI_INT, peer, instruction->tag, comm, MPI_INFO_NULL, &slot->request);
}

static void exchange(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  MPI_Status status;
  prepare_receive(machine, slot);
  slot->comm = WORLD;
  MPI_Sendrecv(instruction->values, 1, MPI_INT, instruction->peer, instruction->tag, slot->in, 1, MPI_INT,
               peer_of(machine, WORLD, instruction->values[1]), instruction->tag, MPI_COMM_WORLD, &status);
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
  machine->source = world_rank_of(machine, instruction->comm, status.MPI_SOURCE);
  machine->seen = 1 + 10 * machine->source + status.MPI_TAG;
}

static void receive_claimed(struct machine *machine, const struct instruction *instruction, struct slot *slot) {
  if (slot->message == MPI_MESSAGE_NULL) return;
  prepare_receive(machine, slot);
  if (instruction->values[0]) {
    MPI_Imrecv(slot->in, 1, MPI_INT, &slot->message, &slot->request);
    return;
  }
  MPI_Status status;
  MPI_Mrecv(slot->in, 1, MPI_INT, &slot->message, &status);
  report_received(machine, slot, &status);
}

bool perform_message(struct machine *machine, const struct instruction *instruction) {
  const char *name = instruction->name;
  struct slot *slot = slot_of(machine, instruction);
  if (is(instruction->kind, "partitioned"))
    make_partitioned(machine, instruction, slot);
  else if (is(name, "send"))
    send(machine, instruction, slot);
  else if (is(name, "recv"))
    receive(machine, instruction, slot);
  else if (is(name, "sendrecv"))
    exchange(machine, instruction, slot);
  else if (is(name, "probe"))
    probe(machine, instruction, slot);
  else if (is(name, "mrecv"))
    receive_claimed(machine, instruction, slot);
  else if (is(name, "collective"))
    perform_collective(machine, instruction, slot);
  else
    return false;
  if (instruction->persistent) slot->persistent = instruction;
  slot->is_inactive |= instruction->persistent;
  return true;
}
