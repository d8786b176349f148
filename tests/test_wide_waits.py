"""MPI_Waitsome and MPI_Testsome over more requests than can be tried in all subsets."""
import pytest

GATHER = """
    enum { N = 20 };
    int in[N], indices[N], sum = 0, calls = 0, first = -1, last = -1;
    unsigned digest = 0;
    MPI_Request requests[N];
    MPI_Status statuses[N];
    for (int round = 0; round < %(rounds)d; round++) {
      for (int i = 0; rank && i < N; i++) MPI_Send(&i, 1, MPI_INT, 0, i, MPI_COMM_WORLD);
      for (int i = 0; !rank && i < N; i++) MPI_Irecv(&in[i], 1, MPI_INT, 1, i, MPI_COMM_WORLD, &requests[i]);
      for (int done = 0, count; !rank && done < N; done += count) {
        MPI_%(call)s(N, requests, &count, indices, statuses);
        for (int i = 0; i < count; i++) {
          int value = in[indices[i]];
          %(each)s;
        }
        %(after)s;
      }
      %(then)s;
    }
    if (!rank) printf("%%d", sum);"""
ACKNOWLEDGE = {"each": "MPI_Send(&value, 1, MPI_INT, 1, 77, MPI_COMM_WORLD)",
               "then": "for (int i = 0; rank && i < N; i++) MPI_Recv(in, 1, MPI_INT, 0, 77, MPI_COMM_WORLD, statuses)"}


def gather(**changes):
    return GATHER % ({"rounds": 1, "call": "Waitsome", "each": "sum += value", "after": "", "then": ""} | changes)


@pytest.mark.parametrize("changes", [{}, {"call": "Testsome"}, {"rounds": 3}, {"after": "calls++"}])
def test_an_order_that_makes_no_difference_is_a_bound(verify, build, changes):
    report = verify("-p=2", "--time-limit=60", build(gather(**changes)))
    assert report.ok and "model/wide-waits" in {bound.kind for bound in report.bounds}
    assert report.outputs[0].count == 1


@pytest.mark.parametrize("changes", [
    {"each": "digest = 31 * digest + value"}, {"each": "if (first < 0) first = value"},
    {"after": 'printf("%d ", count)'}, {"after": "MPI_Waitall(N, requests, statuses); break"}, ACKNOWLEDGE])
def test_an_order_that_leaves_a_trace_is_never_ok(verify, build, changes):
    report = verify("-p=2", "-S", "eager", "--max-states=1500", build(gather(**changes)))
    assert report.verdict == "incomplete"


@pytest.mark.parametrize("changes", [
    {"each": "assert(done != 1 || last != 17 || value != 3); last = value"}, {"after": "assert(count != 7)"},
    {"each": "last = value", "then": "assert(last != 11)"}, {"after": "calls++", "then": "assert(calls != 13)"},
    {"each": "digest = 31 * digest + value", "then": "assert(digest % 2003 != 77)"}])
def test_an_order_that_fails_is_found_and_replays(aislinn, build, changes):
    report = aislinn("-p=2", "--time-limit=60", "--report-type=json", build(gather(**changes))).report
    assert report["findings"][0]["key"] == "base/assertion"
    assert aislinn("--replay", "report.json").status == 134


def test_without_reduction_too_many_subsets_are_not_passed_over_in_silence(verify, build):
    report = verify("-p=1", "--reduction=none", "--max-states=2000", build("""
        MPI_Request requests[17];
        int count, indices[17];
        for (int i = 0; i < 17; i++) MPI_Isend(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[i]);
        MPI_Waitsome(17, requests, &count, indices, MPI_STATUSES_IGNORE);
        MPI_Waitall(17, requests, MPI_STATUSES_IGNORE);"""))
    assert report.verdict == "incomplete" and "MPI_Waitsome" in report.reason
