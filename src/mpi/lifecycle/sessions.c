// The calls on sessions, with the two process sets that the standard requires.
#include <string.h>
#include <strings.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/context.h"
#include "mpi/communicators/session.h"
#include "mpi/lifecycle/init.h"
#include "mpi/messages/pool.h"
#include "mpi/objects/annotated.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"
#include "mpi/requests/reply.h"

static const struct {
  const char *name;
  const struct comm *comm;
} process_sets[] = {{"mpi://WORLD", &comm_world}, {"mpi://SELF", &comm_self}};

enum { PROCESS_SETS = sizeof process_sets / sizeof *process_sets };

static void clear_session(void *session) {
  annotated_clear(session);
}

static const char *default_level(void) {
  bool inherits = edition_has_threads() && library.phase == INITIALIZED && library.thread_level == MPI_THREAD_MULTIPLE;
  return inherits ? "MPI_THREAD_MULTIPLE" : "MPI_THREAD_SINGLE";
}

void mpi_session_init(struct info *info, struct errhandler *errhandler, MPI_Session *handle) {
  errhandler_require_kind(errhandler, HANDLE_SESSION);
  init_start();
  library.sessions++;
  struct session *session = object_new(HANDLE_SESSION, sizeof *session, clear_session);
  session->base.errhandler = object_retain(errhandler);
  session->base.hints = info_copy(info);
  const char *level = info_look_up(info, "thread_level");
  if (!level) info_put(session->base.hints, "thread_level", level = default_level());
  library.has_multiple_session |= !strcmp(level, "MPI_THREAD_MULTIPLE");
  *handle = object_hand_out(session);
}

static struct request *join_farewell(struct comm *comm) {
  struct join *join = join_new(comm, 0);
  join->head.context = context_derive(comm->context, PURPOSE_FINALIZE);
  MPI_Request handle;
  join_run(join, NONBLOCKING(&handle));
  return object_find(HANDLE_REQUEST, handle);
}

// It may synchronise on every communicator that wasn't disconnected, on all of them at once (MPI 4.1, 11.3.1).
static void leave_connections(struct session *session) {
  size_t count = 0;
  for (const struct connection *each = session->connections; each; each = each->next) count++;
  if (!count) return;
  struct request **requests = allocate(count, sizeof *requests), **next = requests;
  for (const struct connection *each = session->connections; each; each = each->next)
    *next++ = join_farewell(each->comm);
  reply_await(requests, count, WAIT_ALL, false);
  while (next > requests) request_retire(*--next);
  guest_free(requests);
  while (session->connections) comm_disconnect(session->connections->comm);
}

void mpi_session_finalize(MPI_Session *handle) {
  struct session *session = check_handle(HANDLE_SESSION, *handle, "session");
  pool_close(&session->pool);
  leave_connections(session);
  object_withdraw(session);
  *handle = MPI_SESSION_NULL;
  if (!--library.sessions) library.has_multiple_session = false;
  init_stop();
}

void mpi_session_get_info(struct session *session, MPI_Info *info) {
  *info = info_hand_out_hints(&session->base);
}

void mpi_session_get_num_psets(struct session *session, struct info *info, int *count) {
  (void)session, (void)info;
  *count = PROCESS_SETS;
}

void mpi_session_get_nth_pset(struct session *session, struct info *info, int n, int *size, char *name) {
  (void)session, (void)info;
  const char *text = process_sets[check_range(n, 0, PROCESS_SETS - 1, "n")].name;
  if (check_length(*size, "pset_len")) give_string(name, text, *size, "pset_name");
  *size = (int)strlen(text) + 1;
}

static const struct group *process_set(const char *name) {
  for (int i = 0; i < PROCESS_SETS; i++)
    if (!strcasecmp(name, process_sets[i].name)) return process_sets[i].comm->group;
  reject(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "there is no process set '%.100s'", name);
}

void mpi_session_get_pset_info(struct session *session, const char *name, MPI_Info *handle) {
  (void)session;
  int size = process_set(name)->size;
  struct info *info = info_copy(NULL);
  info_put_number(info, "mpi_size", size);
  *handle = object_hand_out(info);
}

void mpi_group_from_session_pset(struct session *session, const char *name, MPI_Group *handle) {
  const struct group *set = process_set(name);
  *handle = object_hand_out(group_new(set->ranks, set->size, session));
}

ERRHANDLER_CALLS(session, session, HANDLE_SESSION, MPI_Session_errhandler_function)
