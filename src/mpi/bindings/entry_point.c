#include "mpi/bindings/entry_point.h"

#include "mpi/calls/handler.h"
#include "mpi/calls/threads.h"

int entry_point_leave(struct entry *entry) {
  if (entry->thread.has_entered) threads_leave(entry);
  temporaries_free(entry->temporaries);
  current = NULL;
  if (entry->code != MPI_SUCCESS && !entry->bypasses_handlers) handler_notify(entry->subject, entry->code);
  return entry->code;
}
