// The tool interface of a library that has no variables, categories, events or sources. Its functions return their
// errors, and call no error handler.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"

static int initializations;

static noreturn void answer(int code) {
  current->bypasses_handlers = true;
  entry_fail(code);
}

static void require_initialized(void) {
  if (!initializations) answer(MPI_T_ERR_NOT_INITIALIZED);
}

static void require_pointer(const void *pointer) {
  require_initialized();
  if (!pointer) answer(MPI_T_ERR_INVALID);
}

void mpi_t_init_thread(int required, int *provided) {
  initializations++;
  *provided = required;
}

void mpi_t_finalize(void) {
  require_initialized();
  initializations--;
}

void mpi_t_none(int *count) {
  require_pointer(count);
  *count = 0;
}

void mpi_t_no_such_name(void) {
  require_initialized();
  answer(MPI_T_ERR_INVALID_NAME);
}

void mpi_t_no_such_index(void) {
  require_initialized();
  answer(MPI_T_ERR_INVALID_INDEX);
}

// A session can hold nothing, so one serves for all.
void mpi_t_pvar_session_create(MPI_T_pvar_session *session) {
  require_pointer(session);
  *session = (MPI_T_pvar_session)&initializations;
}

void mpi_t_pvar_session_free(MPI_T_pvar_session *session) {
  require_pointer(session);
  if (*session != (MPI_T_pvar_session)&initializations) answer(MPI_T_ERR_INVALID_SESSION);
  *session = MPI_T_PVAR_SESSION_NULL;
}
