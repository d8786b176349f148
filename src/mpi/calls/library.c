#include "mpi/calls/library.h"

#include <string.h>

#include "mpi/calls/report.h"

struct library library;

// The ranks share their steps until they ask who they are, and mpi4py makes these calls when it is imported.
SIDE_PATH static bool is_alike_on_all_ranks(void) {
  static const char *const names[] = {"MPI_Query_thread", "MPI_Is_thread_main", "MPI_Comm_set_errhandler",
                                      "MPI_Comm_get_errhandler"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (!strcmp(entry_name(), names[i])) return true;
  return false;
}

void library_require_world(void) {
  if (library.identify && !is_alike_on_all_ranks()) library.identify();
  if (library.phase == BEFORE_INIT) report_fatal(FINDING_INIT_MISSING, "the call comes before MPI_Init");
  if (library.phase == FINALIZED) report_fatal(FINDING_AFTER_FINALIZE, "the call comes after MPI_Finalize");
}

int library_ask_node(int rank) {
  if (rank == library.rank && library.size > 1) report_bound(BOUND_NODES, NULL);
  return rules_node_of(guest_rules(), rank, library.size);
}

void library_require_communication(void) {
  if (library.reducing)
    report_fatal(FINDING_COMMUNICATION_IN_CALLBACK, "the function of a user operation must not communicate");
}
