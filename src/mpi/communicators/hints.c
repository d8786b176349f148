#include "mpi/communicators/hints.h"

#include "mpi/calls/edition.h"
#include "mpi/calls/report.h"
#include "mpi/objects/info.h"

static bool asserts(const struct comm *comm, const char *key) {
  return comm->base.hints && edition_checks_hints() && info_is_true(comm->base.hints, key);
}

static void forbid(const struct comm *comm, const char *key, const char *wildcard) {
  if (asserts(comm, key)) report(FINDING_FALSE_HINT, "%s is used on a communicator with the hint %s", wildcard, key);
}

void hints_check_pattern(const struct comm *comm, int source, int tag) {
  if (source == MPI_ANY_SOURCE) forbid(comm, "mpi_assert_no_any_source", "MPI_ANY_SOURCE");
  if (tag == MPI_ANY_TAG) forbid(comm, "mpi_assert_no_any_tag", "MPI_ANY_TAG");
}

bool hints_promise_exact_length(const struct comm *comm) {
  return asserts(comm, "mpi_assert_exact_length");
}

static const char OVERTAKING[] = "mpi_assert_allow_overtaking";

bool hints_allow_overtaking(const struct comm *comm) {
  if (!asserts(comm, OVERTAKING) || comm->probed) return false;
  report_bound(BOUND_HINTS, OVERTAKING);
  return guest_rules()->overtaking;
}

void hints_note_probe(struct comm *comm, bool claims) {
  if (!asserts(comm, OVERTAKING)) return;
  report_bound(BOUND_UNCHECKED_HINT, OVERTAKING);
  comm->probed |= !claims;
}

void hints_note_persistent_collective(const struct comm *comm) {
  static const char key[] = "mpi_assert_strict_persistent_collective_ordering";
  if (asserts(comm, key)) report_bound(BOUND_UNCHECKED_HINT, key);
}
