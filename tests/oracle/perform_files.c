// The instructions on the file, whose cells are ints.
#include "perform.h"

void open_file(struct machine *machine, bool is_atomic) {
  MPI_File_open(MPI_COMM_WORLD, "cells of a script", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &machine->file);
  MPI_File_set_atomicity(machine->file, is_atomic);
}

int file_result(const struct slot *slot, const MPI_Status *status) {
  int count, result = 2;
  MPI_Get_count(status, MPI_INT, &count);
  for (int i = 0; i < count; i++) result += 1 + 3 * slot->in[i];
  return result;
}

static void access_blocking(MPI_File file, const struct instruction *call, struct slot *slot, MPI_Status *status) {
  MPI_Offset offset = call->cell * (MPI_Offset)sizeof(int);
  if (is(call->kind, "read"))
    MPI_File_read_at(file, offset, slot->in, call->count, MPI_INT, status);
  else if (is(call->kind, "write"))
    MPI_File_write_at(file, offset, slot->out, call->count, MPI_INT, status);
  else if (is(call->kind, "read_shared"))
    MPI_File_read_shared(file, slot->in, call->count, MPI_INT, status);
  else
    MPI_File_write_shared(file, slot->out, call->count, MPI_INT, status);
}

bool perform_file(struct machine *machine, const struct instruction *call) {
  if (is(call->kind, "file_sync")) {
    MPI_File_sync(machine->file);
    machine->seen = 2;
    return true;
  }
  if (!is(call->name, "file")) return false;
  struct slot *slot = slot_of(machine, call);
  slot->holds = call->values[0] ? SLOT_OTHER : SLOT_FILE_READ;
  slot->out[0] = slot->out[1] = call->values[0];
  MPI_Offset offset = call->cell * (MPI_Offset)sizeof(int);
  if (call->slot == NONE) {
    MPI_Status status;
    access_blocking(machine->file, call, slot, &status);
    machine->seen = call->values[0] ? DONE : file_result(slot, &status);
  } else if (call->values[0]) {
    MPI_File_iwrite_at(machine->file, offset, slot->out, call->count, MPI_INT, &slot->request);
  } else {
    MPI_File_iread_at(machine->file, offset, slot->in, call->count, MPI_INT, &slot->request);
  }
  return true;
}
