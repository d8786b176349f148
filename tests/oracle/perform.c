// Reads a script and performs this rank's part. The script is the file that the argument names; without an argument,
// it follows the explorer's first reply, so that one worker can serve many scripts.
#include "perform.h"

#include <stdio.h>
#include <stdlib.h>

#include "protocol/guest.h"

enum { MOST_INSTRUCTIONS = 1000 };

struct script {
  struct {
    int room, shared, comms, windows, has_file, is_atomic, lengths[MOST_RANKS];
  } head;
  struct instruction code[MOST_INSTRUCTIONS];
};

static void take_script(struct script *script) {
  guest_take(&script->head, sizeof script->head);
  size_t length = 0;
  for (int rank = 0; rank < MOST_RANKS; rank++) length += script->head.lengths[rank];
  if (length > MOST_INSTRUCTIONS) abort();
  guest_take(script->code, length * sizeof *script->code);
}

static void read_script(struct script *script, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file || fread(script, 1, sizeof *script, file) < sizeof script->head) abort();
  fclose(file);
}

static void join_even_with_odd(struct machine *machine) {
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, machine->rank % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - machine->rank % 2, 0, &machine->comms[INTER]);
  MPI_Comm_free(&half);
}

static void set_up(struct machine *machine, const struct script *script) {
  MPI_Comm_rank(MPI_COMM_WORLD, &machine->rank);
  MPI_Comm_size(MPI_COMM_WORLD, &machine->size);
  for (int i = 0; i < SLOTS; i++)
    machine->slots[i] = (struct slot){.request = MPI_REQUEST_NULL, .message = MPI_MESSAGE_NULL};
  machine->comms[WORLD] = MPI_COMM_WORLD;
  if (script->head.comms & 1 << LINE)
    MPI_Cart_create(MPI_COMM_WORLD, 1, &machine->size, &(int){0}, 0, &machine->comms[LINE]);
  if (script->head.comms & 1 << OTHERS)
    MPI_Comm_split(MPI_COMM_WORLD, machine->rank > 0, -machine->rank, &machine->comms[OTHERS]);
  if (script->head.comms & 1 << INTER) join_even_with_odd(machine);
  for (int i = 0; i < script->head.windows; i++)
    MPI_Win_create(machine->cells[i], sizeof machine->cells[i], sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD,
                   &machine->windows[i]);
  if (script->head.has_file) open_file(machine, script->head.is_atomic);
  int bytes = script->head.room * (sizeof(int) + MPI_BSEND_OVERHEAD);
  if (bytes) MPI_Buffer_attach(malloc(bytes), bytes);
}

// Script.ending in scripts.py tells the interpreter of these calls.
static void tear_down(struct machine *machine, const struct script *script) {
  for (int i = 0; i < SLOTS; i++)
    if (machine->slots[i].persistent) MPI_Request_free(&machine->slots[i].request);
  if (script->head.has_file) MPI_File_close(&machine->file);
  for (int i = 0; i < script->head.windows; i++) MPI_Win_free(&machine->windows[i]);
  for (int comm = LINE; comm < COMMS; comm++)
    if (script->head.comms & 1 << comm) MPI_Comm_free(&machine->comms[comm]);
  if (!script->head.room) return;
  void *buffer;
  MPI_Buffer_detach(&buffer, &(int){0});
  free(buffer);
}

// Returns the distance to the next instruction.
static int perform(struct machine *machine, const struct instruction *instruction) {
  const char *name = instruction->name;
  if (is(name, "goto")) return instruction->jump;
  if (is(name, "if")) return machine->seen == instruction->values[0] ? instruction->jump : 1;
  if (is(name, "unless")) return machine->seen != instruction->values[0] ? instruction->jump : 1;
  if (is(name, "print"))
    printf("%d ", machine->seen);
  else if (is(name, "work"))
    machine->work += machine->work < MOST_WORK;
  else if (is(name, "abort") || !(perform_file(machine, instruction) || perform_message(machine, instruction) ||
                                  perform_request(machine, instruction) || perform_window(machine, instruction)))
    abort();
  return 1;
}

// The explorer learns about calls by their stacks, so each number gets a stack of its own.
static int perform_at(struct machine *machine, const struct instruction *instruction, int place) {
  if (!place) return perform(machine, instruction);
  if (place % 2) return perform_at(machine, instruction, place / 2);
  return perform_at(machine, instruction, place / 2);
}

int main(int argc, char **argv) {
  static struct script script;
  static struct machine machine;
  if (argc > 1)
    read_script(&script, argv[1]);
  else
    take_script(&script);
  MPI_Init(&argc, &argv);
  set_up(&machine, &script);
  const struct instruction *code = script.code;
  for (int rank = 0; rank < machine.rank; rank++) code += script.head.lengths[rank];
  for (int pc = 0; pc < script.head.lengths[machine.rank];)
    pc += perform_at(&machine, &code[pc], script.head.shared ? 0 : pc * MOST_RANKS + machine.rank);
  tear_down(&machine, &script);
  MPI_Finalize();
  return 0;
}
