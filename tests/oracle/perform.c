// Reads a script and performs this rank's part. The script is the file that the argument names; without an argument,
// it follows the explorer's first reply, so that one worker can serve many scripts.
#include "perform.h"

#include <stdio.h>
#include <stdlib.h>

#include "protocol/guest.h"

enum { MOST_INSTRUCTIONS = 1000 };

struct script {
  struct {
    int room, shared, comms, windows, has_file, is_atomic, has_shared, level, lengths[MOST_RANKS];
  } head;
  struct instruction code[MOST_INSTRUCTIONS];
};

static struct script given;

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
  static struct slot slots[SLOTS];
  machine->slots = slots;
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
  if (script->head.has_shared) open_shared(machine);
  int bytes = script->head.room * (sizeof(int) + MPI_BSEND_OVERHEAD);
  if (bytes) MPI_Buffer_attach(malloc(bytes), bytes);
}

// Script.ending in scripts.py tells the interpreter of these calls.
static void tear_down(struct machine *machine, const struct script *script) {
  for (int i = 0; i < SLOTS; i++)
    if (machine->slots[i].persistent) MPI_Request_free(&machine->slots[i].request);
  if (script->head.has_file) MPI_File_close(&machine->file);
  for (int i = 0; i < script->head.windows; i++) MPI_Win_free(&machine->windows[i]);
  if (script->head.has_shared) MPI_Win_free(&machine->shared_window);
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
  if (is(name, "print") && machine->text)
    snprintf(strchr(machine->text, 0), LONGEST_TEXT / 10, "%d ", machine->seen);
  else if (is(name, "print"))
    printf("%d ", machine->seen);
  else if (is(name, "work"))
    machine->work += machine->work < MOST_WORK;
  else if (is(name, "abort") || !(perform_habit(machine, instruction) || perform_hybrid(machine, instruction) ||
                                  perform_file(machine, instruction) || perform_message(machine, instruction) ||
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

static const struct instruction *code_of(int rank) {
  const struct instruction *code = given.code;
  while (rank--) code += given.head.lengths[rank];
  return code;
}

void perform_code(struct machine *machine, const struct instruction *instruction) {
  const struct instruction *code = code_of(machine->rank);
  for (int pc = (int)(instruction - code); pc < given.head.lengths[machine->rank] && !is(code[pc].name, "end");)
    pc += perform_at(machine, &code[pc], given.head.shared ? 0 : pc * MOST_RANKS + machine->rank);
}

int main(int argc, char **argv) {
  static const int levels[] = {MPI_THREAD_MULTIPLE, MPI_THREAD_SERIALIZED, MPI_THREAD_FUNNELED};
  static struct machine machine;
  if (argc > 1)
    read_script(&given, argv[1]);
  else
    take_script(&given);
  MPI_Init_thread(&argc, &argv, levels[given.head.level], &(int){0});
  set_up(&machine, &given);
  perform_code(&machine, code_of(machine.rank));
  tear_down(&machine, &given);
  MPI_Finalize();
  return 0;
}
