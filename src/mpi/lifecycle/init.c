#include "mpi/lifecycle/init.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/handler.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/calls/threads.h"
#include "mpi/communicators/comm.h"
#include "mpi/lifecycle/leftovers.h"
#include "mpi/messages/pool.h"
#include "mpi/objects/attribute.h"

static void report_unfinalised(uint64_t stop, const char *words) {
  const char *missing = library.phase == INITIALIZED ? "MPI_Finalize" : "MPI_Session_finalize";
  if (stop)
    report_remark(
        &(struct remark){FINDING_FINALIZE_MISSING, .place = stop, .label = "initialised", .stack = library.started},
        "The program stops without calling %s%s%s", missing, *words ? ": " : "", words);
  else
    report_remark(&(struct remark){FINDING_FINALIZE_MISSING, .place = library.started},
                  "The program initialises MPI here, and ends without calling %s", missing);
}

static void check_exit(uint64_t stop, const char *words) {
  current = NULL;
  if (library.reducing)
    report_remark(&(struct remark){FINDING_EXIT_IN_CALLBACK, .place = library.reducing},
                  "The program exits in the function of the user operation that this call applies");
  else if (!library.started)
    report_remark(&(struct remark){FINDING_NO_MPI_CALL, .place = stop},
                  "The program ends without having initialised MPI%s%s", *words ? ": " : "", words);
  else if (library.phase == INITIALIZED || library.sessions)
    report_unfinalised(stop, words);
  else
    leftovers_report_handles();
}

__attribute__((constructor)) static void watch_exit(void) {
  guest_at_exit(check_exit);
}

static void identify(void) {
  library.identify = NULL;
  struct start_reply identity = guest_identity();
  library.rank = identity.rank;
  library.size = identity.size;
  comm_start();
}

static void start_anonymously(void) {
  if (library.started) return;
  library.started = entry_stack();
  library.identify = identify;
  handler_set_fallbacks(&comm_self.base, &comm_world.base);
}

void init_start(void) {
  start_anonymously();
  if (library.identify) identify();
}

void init_stop(void) {
  if (library.sessions || library.phase == INITIALIZED) return;
  pool_drop(&process_pool);
  leftovers_report_operations();
}

void mpi_init(const int *argc, char ***argv) {
  (void)argc, (void)argv;
  if (library.phase != BEFORE_INIT) {
    report_remark(&(struct remark){FINDING_DOUBLE_INIT, true, .label = "first initialised", .stack = library.started},
                  "MPI has been initialised before");
  }
  start_anonymously();
  if (library.is_alone) init_start(); // before its threads can race for that
  library.phase = INITIALIZED;
  threads_start();
  if (library.sessions && library.size > 1) report_bound(BOUND_WORLD_AMID_SESSIONS, NULL);
}

// In a check any level is granted. The library has no locks, which threads that really run side by side would need.
void mpi_init_thread(const int *argc, char ***argv, int required, int *provided) {
  if (required != MPI_THREAD_SINGLE && required != MPI_THREAD_FUNNELED && required != MPI_THREAD_SERIALIZED &&
      required != MPI_THREAD_MULTIPLE)
    reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "required", SHOW_NUMBER, required,
                 "it must be an MPI_THREAD_ level");
  mpi_init(argc, argv);
  library.thread_level = library.is_alone && required == MPI_THREAD_MULTIPLE ? MPI_THREAD_SERIALIZED : required;
  *provided = library.thread_level;
}

void mpi_finalize(void) {
  if (library.phase == FINALIZED) report_fatal(FINDING_DOUBLE_FINALIZE, "MPI has been finalised before");
  library_require_world();
  attributes_delete_all(&comm_self.base);
  attributes_delete_all(&comm_world.base);
  pool_drop(&comm_self.pool);
  pool_drop(&comm_world.pool);
  library.phase = FINALIZED;
  if (library.sessions && library.size > 1) report_bound(BOUND_WORLD_AMID_SESSIONS, NULL);
  init_stop();
}

void mpi_initialized(int *flag) {
  *flag = library.phase != BEFORE_INIT;
}

void mpi_finalized(int *flag) {
  *flag = library.phase == FINALIZED;
}

void mpi_abort(MPI_Comm comm, int code) {
  (void)comm;
  report_fatal(FINDING_MPI_ABORT, "the program gives up with error code %d", code);
}

void mpi_query_thread(int *provided) {
  *provided = library.thread_level;
}

void mpi_is_thread_main(int *flag) {
  *flag = threads_is_main() || library.phase == BEFORE_INIT;
}
