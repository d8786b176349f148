#include "mpi/bindings/fortran_mistakes.h"

#include "mpi/calls/report.h"

void fortran_check_call(const struct binding *binding, const struct argument *arguments, MPI_Fint **ierror) {
  (void)arguments;
  struct guest_verdict verdict;
  if (current->language == LANGUAGE_FORTRAN && binding->has_ierror &&
      !guest_check(*ierror, sizeof **ierror, true, &verdict))
    report_fatal(FINDING_BAD_POINTER, "the last argument, ierror, is missing");
}
