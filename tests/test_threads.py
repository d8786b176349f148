"""What tests/cases can't show of threads, shared windows and nodes: states, bounds, reports and replays."""
import pytest
from driving import CASES

THREADS, SHARED = CASES / "threads", CASES / "shared-memory"
OPENMP = pytest.mark.parametrize("compiler", ["gcc", "clang"])
FARM = """
    int value = 0;
    MPI_Status status;
    for (int job = 0; !rank && job < 4 + size - 1; job++) {
      MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
      MPI_Send(&(int){job < 4 ? job : -1}, 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
    while (rank) {
      MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (value < 0) break;
    #pragma omp parallel for reduction(+ : value)
      for (int i = 0; i < 100; i++) value += i;
    }"""


def kinds(report):
    return {bound.kind for bound in report.bounds}


def test_parallel_loops_between_calls_add_no_states(verify, build):
    program = build(FARM, "-fopenmp")
    reports = [verify("-p=4", f"--threads={threads}", program) for threads in (1, 2, 4)]
    assert {(report.verdict, report.stats.states) for report in reports} == {("ok", reports[0].stats.states)}
    assert reports[0].stats.states > 20
    assert "process/one-thread" in kinds(reports[0]) and "threads/races" not in kinds(reports[0])
    assert {"threads/races", "threads/orders"} <= kinds(reports[1]) and "process/one-thread" not in kinds(reports[1])


@pytest.mark.parametrize("mode, count", [("single", 3), ("critical", 6), ("ordered", 1), ("flag", 6)])
def test_the_orders_are_the_same_with_libomp(aislinn, build, monkeypatch, mode, count):
    monkeypatch.setenv("AISLINN_CC", "clang")
    result = aislinn("-p=2", "--threads=3", "--report-type=json", build(THREADS / "orders.c", "-fopenmp"), mode)
    assert result.status == 0, result.stderr
    assert [output["count"] for output in result.report["outputs"] if output["stream"] == "stdout"] == [1, count]


def test_a_deadlock_says_which_thread_waits_for_which(aislinn, build):
    result = aislinn("-p=2", "--report-type=json", build(THREADS / "stuck.c", "-fopenmp"), "join")
    waits = {(wait["rank"], wait["thread"]): (wait["on"], wait.get("on_threads", []))
             for wait in result.report["findings"][0]["waits"]}
    assert waits == {(0, 0): ([], [1]), (0, 1): ([1], []), (1, 0): ([], [1]), (1, 1): ([0], [])}


@OPENMP
@pytest.mark.parametrize("wait", ["", "if (!thread) flag = 1; while (!flag) continue;"])
def test_the_replay_follows_the_order_of_threads(aislinn, build, monkeypatch, compiler, wait):
    monkeypatch.setenv("AISLINN_CC", compiler)
    program = build("""
        volatile int flag = 0, order = 0;
        #pragma omp parallel num_threads(3)
        {
          int thread = omp_get_thread_num();
          %s
          #pragma omp critical
          {
            MPI_Barrier(MPI_COMM_SELF);
            order = 10 * order + thread + 1;
          }
        }
        printf("%%d", order);
        fflush(stdout);
        assert(order != 321);""" % wait, "-fopenmp", "-includeomp.h")
    assert aislinn("--report-type=json", "--ignore=thread-level", program).status == 1
    replayed = aislinn("--replay", "report.json")
    assert (replayed.status, replayed.stdout) == (134, "321"), replayed.stderr


def test_the_replay_has_the_layout_and_the_order_of_atomics(aislinn, build):
    program = build("""
        int *counter;
        MPI_Comm node;
        MPI_Win win;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        MPI_Win_allocate_shared(sizeof *counter, 1, MPI_INFO_NULL, node, &counter, &win);
        *counter = 0;
        MPI_Win_shared_query(win, 0, &(MPI_Aint){0}, &(int){0}, &counter);
        MPI_Win_fence(0, win);
        int first = __atomic_fetch_add(counter, 1, __ATOMIC_SEQ_CST), last = __atomic_load_n(counter, __ATOMIC_ACQUIRE);
        printf("%d %d", first, last);
        fflush(stdout);
        assert(rank || first != 1 || last != 3);
        MPI_Win_free(&win);
        MPI_Comm_free(&node);""")
    [finding] = aislinn("-p=3", "--report-type=json", program).report["findings"]
    assert finding["platform"]["differences"] == ["nodes"] and "all ranks on one node" in finding["message"]
    replayed = aislinn("--replay", "report.json")
    assert (replayed.status, replayed.stdout) == (134, "1 3"), replayed.stderr


def test_layouts_that_are_left_out_are_named(verify, build):
    program = build(SHARED / "nodes.c")
    assert kinds(verify("-p=4", program, "even")) == set()
    assert kinds(verify("-p=4", "--nodes=2", program, "even")) == {"platform/nodes"}
    assert kinds(verify("-p=4", program, "whole")) == {"platform/unfit-layout"}


def test_more_nodes_than_ranks_are_refused(aislinn):
    aislinn("-p=2", "--nodes=3", "program").assert_refused("--nodes=3", "-p is 2")
