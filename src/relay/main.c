// The relay, which `aislinn --cluster-explorer` builds with the user's MPI, and which that MPI's launcher starts:
//
//     mpiexec -n K aislinn-relay [options] PROGRAM [ARGS...]
//
// Rank 0 runs the command line with these arguments, and has its exit status. Each other rank runs an assistant. So no
// explorer, and no checked program, ever shares a process with the real MPI library.
#include <mpi.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "protocol/packets.h"
#include "relay/relay.h"

enum { MILLISECOND = 1000, MOST_WAITS = 2000 };
enum { SETTLING_TIME = 50 * MILLISECOND, MOST_SECONDS_TO_FINALIZE = 120 };

static void wait_until_read(int pipe) {
  int unread;
  for (int i = 0; i < MOST_WAITS && !ioctl(pipe, FIONREAD, &unread) && unread; i++) usleep(MILLISECOND);
}

static bool is_under_hydra(void) {
  return getenv("HYDI_CONTROL_FD");
}

// Once MPICH's launcher has passed a signal on, it takes most exit statuses for 0, which would say that there are no
// errors. It does heed an abort, but then reads no more output.
static void insist_on(int status) {
  wait_until_read(STDOUT_FILENO);
  wait_until_read(STDERR_FILENO);
  close(STDERR_FILENO); // the library would announce the abort
  MPI_Abort(MPI_COMM_WORLD, status);
}

// MPICH 4.0 over UCX's TCP can hang here, if one rank answers another's farewell from a call before this one: the other
// then stops answering. So all leave their last call first. Should it hang anyway, the job doesn't keep its nodes.
static void finalize(int explorers) {
  if (explorers > 1) usleep(SETTLING_TIME);
  alarm(MOST_SECONDS_TO_FINALIZE);
  MPI_Finalize();
}

int main(int argc, char **argv) {
  (void)argc;
  setenv("OMPI_MCA_mpi_yield_when_idle", "0", false); // or each test could cost a whole time slice
  MPI_Init(NULL, NULL);
  int explorer, explorers;
  MPI_Comm_rank(MPI_COMM_WORLD, &explorer);
  MPI_Comm_size(MPI_COMM_WORLD, &explorers);

  struct origin *origin = origin_get();
  int signals = origin_open_signals(origin);
  struct child child = explorer == LEAD ? child_start_lead(origin, explorers, argv + 1)
                                        : child_start_assistant(origin, explorer, explorers);
  bool interrupted = relay_run(&child, explorer, explorers, signals);
  int status = explorer == LEAD ? child.status : EXIT_SUCCESS;
  if (status && interrupted && is_under_hydra()) insist_on(status);
  finalize(explorers);
  return status;
}
