#include "mpi/calls/library.h"

#include "mpi/calls/report.h"

struct library library;

void library_require_world(void) {
  if (library.phase == BEFORE_INIT) report_fatal(FINDING_INIT_MISSING, "the call comes before MPI_Init");
  if (library.phase == FINALIZED) report_fatal(FINDING_AFTER_FINALIZE, "the call comes after MPI_Finalize");
}

void library_require_communication(void) {
  if (library.reducing)
    report_fatal(FINDING_COMMUNICATION_IN_CALLBACK, "the function of a user operation must not communicate");
}
